"""Where each tile lies on the map, counted in tiles. A tile is `span` consecutive cells."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from corewin_py.qt.widgets.raster import N, Numbers, Raster

# Folding is left alone unless it makes the cells this much larger.
WORTH_FOLDING = 1.5
MAX_FOLDS = 512
GAP = 2


def ceil_div(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


@dataclass(frozen=True)
class TileLayout:
    """Rows of `row` tiles, cut into panels of `panel` tiles (width, height).

    The panels are a volume's layers, or the pieces of a ring whose rows make it too tall or too wide. There
    are `panels_across` side by side, each below `heading_rows` blank rows. `shift` blank tiles come before
    the first tile.
    """

    raster: Raster
    row: int
    panel: tuple[int, int]
    panels_across: int = 1
    heading_rows: int = 0
    span: int = 1
    shift: int = 0

    @classmethod
    def plain(cls, raster: Raster, row: int, span: int = 1, shift: int = 0) -> "TileLayout":
        rows = ceil_div(ceil_div(raster.size, span) + shift, row)
        return cls(raster, row, (row, rows), span=span, shift=shift)

    @property
    def tiles(self) -> int:
        return ceil_div(self.raster.size, self.span)

    @property
    def panels(self) -> int:
        rows = ceil_div(self.tiles + self.shift, self.row)
        return ceil_div(self.row, self.panel[0]) * ceil_div(rows, self.panel[1])

    @property
    def stride(self) -> tuple[int, int]:
        """The distance from one panel to the next. A heading serves as the gap above its panel."""
        return self.panel[0] + GAP, self.panel[1] + (self.heading_rows or GAP)

    @property
    def extent(self) -> tuple[int, int]:
        down = ceil_div(self.panels, self.panels_across)
        return self.panels_across * self.stride[0] - GAP, (down - 1) * self.stride[
            1
        ] + self.heading_rows + self.panel[1]

    def room(self, width: int, height: int) -> float:
        """The largest tile size, in pixels, at which the whole layout fits."""
        return min(width / self.extent[0], height / self.extent[1])

    def place(self, address: N) -> tuple[N, N]:
        """The column and row of an address's tile."""
        tile = self.raster.index(address) // self.span + self.shift
        column, row = tile % self.row, tile // self.row
        panel = column // self.panel[0] + row // self.panel[1]
        return (
            panel % self.panels_across * self.stride[0] + column % self.panel[0],
            panel // self.panels_across * self.stride[1] + row % self.panel[1] + self.heading_rows,
        )

    def addresses(self, x: Numbers, y: Numbers) -> Numbers:
        """The first address of the tile at each place, or -1 where there is none."""
        right, column = np.divmod(x, self.stride[0])
        down, row = np.divmod(y - self.heading_rows, self.stride[1])
        inside = (x >= 0) & (right < self.panels_across) & (column < self.panel[0])
        inside = inside & ((down >= 0) & (row < self.panel[1]))
        panel = down * self.panels_across + right
        if self.panel[0] < self.row:
            column = column + panel * self.panel[0]
        else:
            row = row + panel * self.panel[1]
        tile = row * self.row + column - self.shift
        inside &= (column < self.row) & (tile >= 0) & (tile < self.tiles)
        return np.where(inside, self.raster.address(tile * self.span), -1)


def flowed(size: int, span: int, columns: int, rows: int) -> TileLayout:
    """A layout with rows as long as fit, preferring a length that fills the last row."""
    tiles = ceil_div(size, span)
    lengths = range(columns, ceil_div(tiles, max(1, rows)) - 1, -1)
    return TileLayout.plain(Raster(size), next((row for row in lengths if tiles % row == 0), columns), span)


def folded(raster: Raster, row: int, width: int, height: int) -> TileLayout:
    """A layout with rows of a set length, cut into as many panels as fill the space best."""
    whole = TileLayout.plain(raster, min(row, raster.size))
    best = max(_folds(whole), key=lambda layout: layout.room(width, height))
    return best if best.room(width, height) > WORTH_FOLDING * whole.room(width, height) else whole


def layered(raster: Raster, width: int, height: int, heading: int) -> TileLayout:
    """A layout of a volume's layers side by side, each with `heading` pixels above it for its name."""
    assert raster.shape is not None
    x, y, layers = raster.shape
    if layers == 1:
        return folded(raster, x, width, height)
    layouts = []
    for panels_across in range(1, min(layers, MAX_FOLDS) + 1):
        layout = TileLayout(raster, x, (x, y), panels_across, heading_rows=1)
        pitch = max(1, int(layout.room(width, height)))
        choices = (replace(layout, heading_rows=ceil_div(heading, each)) for each in range(pitch, 0, -1))
        fitting = (each for each in choices if int(each.room(width, height)) * each.heading_rows >= heading)
        layouts.append(next(fitting, replace(layout, heading_rows=ceil_div(heading, pitch))))
    return max(layouts, key=lambda each: (int(each.room(width, height)), each.room(width, height)))


def _folds(whole: TileLayout) -> Iterator[TileLayout]:
    row, rows = whole.panel
    for count in range(1, min(rows, MAX_FOLDS) + 1):
        tall = replace(whole, panel=(row, ceil_div(rows, count)))
        yield replace(tall, panels_across=tall.panels)
    for count in range(2, min(row, MAX_FOLDS) + 1):
        yield replace(whole, panel=(ceil_div(row, count), rows))
