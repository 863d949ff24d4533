"""Where each tile lies on the map, counted in tiles. A tile is `span` consecutive cells."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from corewin_py.qt.widgets.raster import N, Numbers, Raster

# Folding is left alone unless it makes the cells this much larger.
WORTH_FOLDING = 1.5
MAX_FOLDS = 512
GAP = 2


def ceiling(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


@dataclass(frozen=True)
class Sheet:
    """Rows of `row` tiles, cut into panels that stand `across` abreast, each under `head` blank rows.

    The panels are a volume's layers, or the pieces of a ring whose rows make it too tall or too wide.
    `shift` blank tiles come before the first.
    """

    raster: Raster
    row: int
    panel: tuple[int, int]
    across: int = 1
    head: int = 0
    span: int = 1
    shift: int = 0

    @classmethod
    def plain(cls, raster: Raster, row: int, span: int = 1, shift: int = 0) -> "Sheet":
        rows = ceiling(ceiling(raster.size, span) + shift, row)
        return cls(raster, row, (row, rows), span=span, shift=shift)

    @property
    def tiles(self) -> int:
        return ceiling(self.raster.size, self.span)

    @property
    def panels(self) -> int:
        rows = ceiling(self.tiles + self.shift, self.row)
        return ceiling(self.row, self.panel[0]) * ceiling(rows, self.panel[1])

    @property
    def stride(self) -> tuple[int, int]:
        """From one panel to the next. A heading serves as the gap above its panel."""
        return self.panel[0] + GAP, self.panel[1] + (self.head or GAP)

    @property
    def extent(self) -> tuple[int, int]:
        down = ceiling(self.panels, self.across)
        return self.across * self.stride[0] - GAP, (down - 1) * self.stride[1] + self.head + self.panel[1]

    def room(self, width: int, height: int) -> float:
        """The pixels a tile can have if the whole sheet is to fit."""
        return min(width / self.extent[0], height / self.extent[1])

    def place(self, address: N) -> tuple[N, N]:
        tile = self.raster.index(address) // self.span + self.shift
        column, row = tile % self.row, tile // self.row
        panel = column // self.panel[0] + row // self.panel[1]
        return (
            panel % self.across * self.stride[0] + column % self.panel[0],
            panel // self.across * self.stride[1] + row % self.panel[1] + self.head,
        )

    def addresses(self, x: Numbers, y: Numbers) -> Numbers:
        """The first address of the tile at each place, or -1 where there is none."""
        right, column = np.divmod(x, self.stride[0])
        down, row = np.divmod(y - self.head, self.stride[1])
        inside = (x >= 0) & (right < self.across) & (column < self.panel[0])
        inside = inside & ((down >= 0) & (row < self.panel[1]))
        panel = down * self.across + right
        if self.panel[0] < self.row:
            column = column + panel * self.panel[0]
        else:
            row = row + panel * self.panel[1]
        tile = row * self.row + column - self.shift
        inside &= (column < self.row) & (tile >= 0) & (tile < self.tiles)
        return np.where(inside, self.raster.address(tile * self.span), -1)


def flowed(size: int, span: int, columns: int, rows: int) -> Sheet:
    """Rows as long as fit. Of the lengths that need no more than `rows`, one that leaves no ragged end."""
    tiles = ceiling(size, span)
    lengths = range(columns, ceiling(tiles, max(1, rows)) - 1, -1)
    return Sheet.plain(Raster(size), next((row for row in lengths if tiles % row == 0), columns), span)


def folded(raster: Raster, row: int, width: int, height: int) -> Sheet:
    """Rows of a set length, cut into as many panels as fill the space best."""
    whole = Sheet.plain(raster, min(row, raster.size))
    best = max(_folds(whole), key=lambda sheet: sheet.room(width, height))
    return best if best.room(width, height) > WORTH_FOLDING * whole.room(width, height) else whole


def layered(raster: Raster, width: int, height: int, heading: int) -> Sheet:
    """A volume's layers side by side, each with `heading` pixels above it for its name."""
    assert raster.shape is not None
    x, y, layers = raster.shape
    if layers == 1:
        return folded(raster, x, width, height)
    sheets = []
    for across in range(1, min(layers, MAX_FOLDS) + 1):
        sheet = Sheet(raster, x, (x, y), across, head=1)
        pitch = max(1, int(sheet.room(width, height)))
        choices = (replace(sheet, head=ceiling(heading, each)) for each in range(pitch, 0, -1))
        fitting = (each for each in choices if int(each.room(width, height)) * each.head >= heading)
        sheets.append(next(fitting, replace(sheet, head=ceiling(heading, pitch))))
    return max(sheets, key=lambda each: (int(each.room(width, height)), each.room(width, height)))


def _folds(whole: Sheet) -> Iterator[Sheet]:
    row, rows = whole.panel
    for count in range(1, min(rows, MAX_FOLDS) + 1):
        tall = replace(whole, panel=(row, ceiling(rows, count)))
        yield replace(tall, across=tall.panels)
    for count in range(2, min(row, MAX_FOLDS) + 1):
        yield replace(whole, panel=(ceiling(row, count), rows))
