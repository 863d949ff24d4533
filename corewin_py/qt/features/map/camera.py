"""Zoom and pan: which tiles are on screen, and where. All lengths are in device pixels."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from corewin_py.qt.features.map.tile_layout import TileLayout, ceil_div, flowed, folded, layered
from corewin_py.qt.widgets.raster import N, Numbers, Raster

# These two bound the cost of a frame, whatever the core's size.
MAX_SINGLE_CELLS = 65536
MAX_SHARED_TILES = 32768
# The first is in device pixels; the others grow with the screen's pixel ratio.
SMALLEST_CELL = 2
SMALLEST_SHARED_TILE = 4
LARGEST_CELL = 64
HEADING = 14


class Level(NamedTuple):
    """One zoom level. `pitch` is a tile's size. If it `flows`, its rows are as long as the view is wide."""

    layout: TileLayout
    pitch: int
    flows: bool = False


@dataclass(frozen=True, eq=False)
class Frame:
    """The tiles on screen, as a rectangular grid.

    `origin` is the top left of the whole layout, and `corner` that of the grid. `filled` says which places in
    the grid have a tile, and `addresses` lists those tiles in reading order.
    """

    layout: TileLayout
    pitch: int
    ratio: float
    origin: tuple[int, int]
    corner: tuple[int, int]
    filled: np.ndarray
    addresses: Numbers

    def pixel(self, address: N) -> tuple[N, N]:
        """The top left of an address's tile, which may be off screen."""
        x, y = self.layout.place(address)
        return self.origin[0] + x * self.pitch, self.origin[1] + y * self.pitch

    def centre(self, address: int) -> tuple[int, int]:
        x, y = self.pixel(address)
        return x + self.pitch // 2, y + self.pitch // 2

    def address_at(self, x: int, y: int) -> int | None:
        column, row = (
            np.array([(at - start) // self.pitch]) for at, start in zip((x, y), self.origin, strict=True)
        )
        address = int(self.layout.addresses(column, row)[0])
        return None if address < 0 else address

    def nearest(self, x: int, y: int) -> int | None:
        if not len(self.addresses):
            return None
        left, top = self.pixel(self.addresses)
        half = (self.pitch - 1) / 2
        return int(self.addresses[np.argmin(np.hypot(left + half - x, top + half - y))])

    def tile_indexes(self, addresses: Numbers) -> Numbers:
        """The indexes in `self.addresses` of the given cells, leaving out those that are off screen."""
        x, y = self.pixel(addresses)
        column, row = (x - self.corner[0]) // self.pitch, (y - self.corner[1]) // self.pitch
        rows, columns = self.filled.shape
        inside = (column >= 0) & (column < columns) & (row >= 0) & (row < rows)
        return np.asarray(np.searchsorted(np.flatnonzero(self.filled), (row * columns + column)[inside]))


@dataclass(frozen=True)
class Camera:
    """The view's size, zoom and position.

    At `zoom` 0 the whole core shows. Further in, the cell `anchor` is drawn at the pixel `at`. A `row_width`
    of 0 lets the map choose the length of its rows.
    """

    width: int = 1
    height: int = 1
    ratio: float = 1.0
    row_width: int = 0
    zoom: int = 0
    anchor: int = 0
    at: tuple[int, int] = (0, 0)

    def levels(self, raster: Raster) -> tuple[Level, ...]:
        return _levels(raster, self.width, self.height, self.ratio, self.row_width)

    def frame(self, raster: Raster) -> Frame:
        return _frame(self, raster)

    def zoomed(self, raster: Raster, steps: int) -> "Camera":
        deepest = len(self.levels(raster)) - 1
        return replace(self, zoom=max(0, min(min(self.zoom, deepest) + steps, deepest)))

    def centred_on(self, address: int) -> "Camera":
        return replace(self, anchor=address, at=(self.width // 2, self.height // 2))

    def showing_rows(self, raster: Raster) -> "Camera":
        """Zoomed in just far enough for the row width to apply."""
        fixed = [zoom for zoom, level in enumerate(self.levels(raster)) if not level.flows]
        return replace(self, zoom=max(self.zoom, fixed[0])) if fixed else self


@lru_cache(maxsize=8)
def _levels(raster: Raster, width: int, height: int, ratio: float, row_width: int) -> tuple[Level, ...]:
    """All zoom levels, from the whole core to the largest cells."""
    largest = round(LARGEST_CELL * ratio)
    if raster.shape is not None:
        cells = layered(raster, width, height, round(HEADING * ratio))
    elif row_width:
        cells = folded(raster, row_width, width, height)
    else:
        cells = _fit(raster.size, 1, width, height, largest).layout
    pitch = min(int(cells.room(width, height)), largest)
    # A set row width or a volume's shape is worth keeping even at one pixel per cell.
    flows = raster.shape is None and not row_width
    if pitch >= (SMALLEST_CELL if flows else 1) and raster.size <= MAX_SINGLE_CELLS:
        return tuple(Level(cells, each) for each in _pitches(pitch, largest))

    whole = _overview(raster.size, width, height, round(SMALLEST_SHARED_TILE * ratio), largest)
    spans = [whole.layout.span >> halvings for halvings in range(1, whole.layout.span.bit_length() - 1)]
    shared = [Level(replace(whole.layout, span=span), whole.pitch, flows=True) for span in spans]
    return (whole, *shared, *(Level(cells, each, flows) for each in _pitches(whole.pitch, largest)))


def _pitches(pitch: int, largest: int) -> list[int]:
    pitches = []
    while pitch * 1.2 < largest:
        pitches.append(pitch)
        pitch = ceil_div(pitch * 3, 2)
    return [*pitches, largest] if pitches else [pitch]


def _fit(size: int, span: int, width: int, height: int, largest: int) -> Level:
    """The level with the largest tiles at which the whole core fits."""
    tiles = ceil_div(size, span)
    pitch = next((each for each in range(largest, 0, -1) if (width // each) * (height // each) >= tiles), 1)
    return Level(flowed(size, span, width // pitch, height // pitch), pitch, flows=True)


def _overview(size: int, width: int, height: int, smallest: int, largest: int) -> Level:
    """The whole core in blocks of as few cells as will fit."""
    room = max(1, min((width // smallest) * (height // smallest), MAX_SHARED_TILES))
    span = next(1 << power for power in count() if ceil_div(size, 1 << power) <= room)
    return _fit(size, span, width, height, largest)


@lru_cache(maxsize=8)
def _frame(camera: Camera, raster: Raster) -> Frame:
    levels = camera.levels(raster)
    zoom = min(camera.zoom, len(levels) - 1)
    layout, pitch, flows = levels[zoom]
    screen = (camera.width, camera.height)
    if zoom == 0:
        left, top = ((room - tiles * pitch) // 2 for room, tiles in zip(screen, layout.extent, strict=True))
    elif flows:
        layout, left, top = _flow_around_anchor(camera, layout, pitch)
    else:
        x, y = layout.place(camera.anchor % raster.size)
        left = _keep_in_view(camera.at[0] - x * pitch - pitch // 2, layout.extent[0] * pitch, camera.width)
        top = _keep_in_view(camera.at[1] - y * pitch - pitch // 2, layout.extent[1] * pitch, camera.height)
    columns, rows = (
        np.arange(max(0, -start // pitch), min(tiles, ceil_div(room - start, pitch)))
        for start, tiles, room in zip((left, top), layout.extent, screen, strict=True)
    )
    grid = layout.addresses(columns[None, :], rows[:, None])
    corner = (left + max(0, -left // pitch) * pitch, top + max(0, -top // pitch) * pitch)
    return Frame(layout, pitch, camera.ratio, (left, top), corner, grid >= 0, grid[grid >= 0])


def _flow_around_anchor(camera: Camera, layout: TileLayout, pitch: int) -> tuple[TileLayout, int, int]:
    """Shift the rows so that the anchor stays in its column. Also returns the layout's left and top."""
    columns = max(1, camera.width // pitch)
    left = (camera.width - columns * pitch) // 2
    row_start = camera.anchor % layout.raster.size // layout.span - (camera.at[0] - left) // pitch
    layout = TileLayout.plain(layout.raster, columns, layout.span, shift=-row_start % columns)
    top = camera.at[1] - (row_start + layout.shift) // columns * pitch - pitch // 2
    return layout, left, _keep_in_view(top, layout.extent[1] * pitch, camera.height)


def _keep_in_view(start: int, length: int, room: int) -> int:
    """Limit panning, so that the layout covers half of the view or shows whole."""
    kept = min(length, room // 2)
    return max(kept - length, min(start, room - kept))
