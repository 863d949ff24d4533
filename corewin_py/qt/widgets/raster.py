"""The order in which cells are listed."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from corewin_py.redcode.shape import Shape, format_address, to_number, to_point

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

Numbers = NDArray[np.int64]
N = TypeVar("N", int, Numbers)


@dataclass(frozen=True)
class Raster:
    """Converts between addresses and positions in a listing of core.

    A ring is listed by address. A volume is listed as warriors load: along +x, then by y, then by z. That is
    not the order of its addresses, which change rows half-way along x.
    """

    size: int
    shape: Shape | None = None

    def address(self, index: N) -> N:
        if self.shape is None:
            return index % self.size
        width, depth, _ = self.shape
        point: Any = (index % width, index // width % depth, index // (width * depth))
        address: Any = to_number(point, self.shape)  # which works on arrays as it does on numbers
        return address  # type: ignore[no-any-return]

    def index(self, address: N) -> N:
        if self.shape is None:
            return address % self.size
        x, y, z = self.point(address)
        return x + self.shape[0] * (y + self.shape[1] * z)

    def point(self, address: N) -> tuple[N, N, N]:
        """An address's x, y and z, each from 0."""
        shape = self.shape or (self.size, 1, 1)
        x, y, z = cast(Any, to_point)(address, shape)
        return x % shape[0], y % shape[1], z % shape[2]

    def runs(self, first: int, count: int) -> Iterator[tuple[int, int]]:
        """The cells from index `first`, as (address, count) runs of consecutive addresses."""
        if self.shape is None:
            yield first % self.size, count
            return
        width = self.shape[0]
        half = (width + 1) // 2
        while count > 0:
            x = first % width
            length = min(count, (half if x < half else width) - x)
            yield self.address(first), length
            first, count = first + length, count - length

    def text(self, address: int) -> str:
        return format_address(address, self.size, self.shape)


@dataclass(frozen=True)
class ViewRange:
    """The rows that a core view has on screen, from an index in the order of `Raster`."""

    first: int
    count: int
    last_used: bool


def raster_of(debugger: "Debugger") -> Raster:
    return Raster(debugger.core_size, debugger.rules.shape)
