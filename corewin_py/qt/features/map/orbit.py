"""A volume's cells as points in space, and the eye that circles them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations, count, product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from corewin_py.debug.views import Survey
from corewin_py.qt.features.map.camera import MAX_SINGLE_CELLS
from corewin_py.qt.features.map.glyphs import Floats
from corewin_py.qt.features.map.tile_layout import ceil_div
from corewin_py.qt.widgets.raster import Numbers, Raster, raster_of
from corewin_py.redcode import Shape

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

# Degrees across the view.
FIELD_OF_VIEW = 35.0


class Sample(NamedTuple):
    """Point i stands for the `span` cells from i * span."""

    raster: Raster
    span: int
    survey: Survey


class Scene(NamedTuple):
    """Balls, farthest first, with colours from 0 to 255 and sizes in cells; and lines, as pairs of ends."""

    positions: Floats
    colours: Floats
    sizes: Floats
    lines: Floats
    line_colours: Floats


@dataclass(frozen=True)
class Orbit:
    """Angles are in degrees. At a `nearness` of 1 the whole volume just fits."""

    azimuth: float = -65.0
    elevation: float = 28.0
    nearness: float = 1.0

    def turned(self, right: float, down: float) -> Orbit:
        return replace(self, azimuth=self.azimuth - right, elevation=max(-89, min(self.elevation + down, 89)))

    def zoomed(self, steps: float) -> Orbit:
        return replace(self, nearness=max(1, min(self.nearness * 1.25**steps, 40)))


@dataclass(frozen=True)
class Eye:
    """An orbit round a volume, in a view of some size. Both surfaces draw by it, and clicks pick by it."""

    orbit: Orbit
    shape: Shape
    width: int
    height: int

    @property
    def focal(self) -> float:
        """The pixels that a unit at a distance of one takes up."""
        return float(self.width / 2 / np.tan(np.radians(FIELD_OF_VIEW / 2)))

    @property
    def distance(self) -> float:
        """Far enough for the volume to fit from any side at this elevation, so that turning never zooms."""
        radius, half = np.hypot(*self.shape[:2]) / 2, self.shape[2] / 2
        tilt = np.radians(abs(self.orbit.elevation))
        tall = radius * np.sin(tilt) + half * np.cos(tilt)
        fitted = max(radius / self.width, tall / self.height) * 2 * self.focal + radius * 0.4 + half * 0.3
        return float(fitted / self.orbit.nearness)

    def project(self, positions: Floats) -> tuple[Floats, Floats, Floats]:
        """Pixels across and down, and depth."""
        turn, tilt = np.radians([self.orbit.azimuth, self.orbit.elevation])
        back = np.array([np.cos(tilt) * np.cos(turn), np.cos(tilt) * np.sin(turn), np.sin(tilt)])
        right = np.array([-np.sin(turn), np.cos(turn), 0])
        x, y, nearer = np.array([right, np.cross(back, right), back], np.float32) @ positions.T
        depth = self.distance - nearer
        scale = self.focal / np.maximum(depth, 0.01)
        return self.width / 2 + x * scale, self.height / 2 - y * scale, depth


def sample(opcodes: bool, debugger: Debugger) -> Sample:
    raster = raster_of(debugger)
    span = next(1 << power for power in count() if ceil_div(raster.size, 1 << power) <= MAX_SINGLE_CELLS)
    return Sample(raster, span, debugger.survey(0, span, ceil_div(raster.size, span), opcodes=opcodes))


@lru_cache(maxsize=2)
def points(raster: Raster, span: int) -> Numbers:
    """The x, y and z of the middle cell of each tile."""
    return np.column_stack(
        raster.point(np.minimum(np.arange(0, raster.size, span) + span // 2, raster.size - 1))
    )


def in_space(cells: Numbers | Floats, shape: Shape) -> Floats:
    """The volume's middle is the origin. y runs towards the viewer, as it runs down the layers."""
    return np.asarray((cells - (np.array(shape) - 1) / 2) * (1, -1, 1), np.float32)


def box(low: tuple[float, ...], high: tuple[float, ...], shape: Shape) -> Floats:
    """The ends of the twelve edges round the cells from `low` up to `high`."""
    corners = np.array(list(product(*zip(low, high, strict=True))), np.float32) - 0.5
    edges = [(one, other) for one, other in combinations(range(8), 2) if (one ^ other).bit_count() == 1]
    return in_space(corners[np.ravel(edges)], shape)
