"""The core as map mode shows it: a ring as a floor of tiles, a volume as a cloud of cells."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import NDArray

from corewin_py.avatars.frame import Array
from corewin_py.debug.views import Survey
from corewin_py.redcode.shape import Shape, to_point

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

# A larger core is summarised (the ring) or thinned (a volume), so that a frame's cost stays the same.
MAX_TILES = 8192
# The map's longest side, in world units.
LENGTH = 30.0


@dataclass(frozen=True)
class Grid:
    """Maps addresses to world positions. The ring is folded into rows, with `span` cells to a tile."""

    core_size: int
    shape: Shape | None

    @property
    def span(self) -> int:
        return 1 << ((self.core_size - 1) // MAX_TILES).bit_length()

    @property
    def sides(self) -> Shape:
        """Columns, rows and layers."""
        if self.shape is not None:
            return self.shape
        tiles = math.ceil(self.core_size / self.span)
        columns = math.ceil(math.sqrt(tiles * 1.95))
        return columns, math.ceil(tiles / columns), 1

    @property
    def is_cloud(self) -> bool:
        return self.sides[2] > 1

    @property
    def pitch(self) -> float:
        """The distance between neighbouring cells, in world units."""
        return LENGTH / max(self.sides)

    @property
    def extent(self) -> Array:
        """The map's width, depth and height in world units. A floor has no height."""
        columns, rows, layers = self.sides
        return np.array([columns * self.pitch, rows * self.pitch, layers * self.pitch * self.is_cloud])

    def points(self, addresses: NDArray[np.int64]) -> NDArray[np.int64]:
        """Column, row and layer of each address. In a volume these are its vector, from 0 on each axis."""
        if self.shape is None:
            row, column = np.divmod(addresses // self.span, self.sides[0])
            return np.stack([column, row, 0 * row], axis=-1)
        # `to_point` is plain arithmetic, which works on whole columns.
        return np.asarray(np.stack(to_point(cast(int, addresses), self.shape), axis=-1) % self.shape)

    def positions(self, addresses: NDArray[np.int64]) -> Array:
        """The world position of each cell's centre. Row 0 is at the back."""
        middles = (self.points(addresses) + 0.5) * self.pitch * (1, -1, self.is_cloud)
        positions: Array = middles + self.extent * (-0.5, 0.5, 0)
        return positions

    def position(self, address: int) -> Array:
        position: Array = self.positions(np.array([address]))[0]
        return position

    def nearest(self, addresses: NDArray[np.int64], to: int) -> int:
        """The address that is closest to another, going round the ring or the torus."""
        if self.shape is None:
            apart = np.abs(addresses - to)
            return int(addresses[np.minimum(apart, self.core_size - apart).argmin()])
        apart = np.abs(self.points(addresses) - self.points(np.array([to])))
        return int(addresses[(np.minimum(apart, self.shape - apart) ** 2).sum(axis=1).argmin()])


@dataclass(frozen=True, eq=False)
class CoreMap:
    """The cells that map mode draws.

    `survey` describes the cells at `addresses`, which fill `counts` columns, rows and layers.
    """

    grid: Grid
    counts: Shape
    addresses: NDArray[np.int64]
    survey: Survey


def read_core_map(debugger: "Debugger") -> CoreMap:
    grid = Grid(debugger.core_size, debugger.rules.shape)
    if grid.shape is None:
        addresses = np.arange(0, grid.core_size, grid.span)
        return CoreMap(grid, grid.sides, addresses, debugger.survey(0, grid.span, len(addresses)))
    stride = 1
    while math.prod(math.ceil(side / stride) for side in grid.shape) > MAX_TILES:
        stride += 1
    x, y, z = ((np.arange(0, side, stride) + side // 2) % side - side // 2 for side in grid.shape)
    width, depth, _ = grid.shape
    addresses = (x + width * (y[:, None] + depth * z[:, None, None])).ravel() % grid.core_size
    return CoreMap(grid, (len(x), len(y), len(z)), addresses, debugger.survey_cells(addresses))
