"""The geometry of the cloud: its cells as points in space, and the camera that orbits them."""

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
from corewin_py.redcode.shape import Shape

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

# Degrees across the view.
FIELD_OF_VIEW = 35.0


class CloudCells(NamedTuple):
    """The cells that the cloud draws. Point i represents the `span` cells from i * span."""

    raster: Raster
    span: int
    survey: Survey


class Geometry(NamedTuple):
    """What a surface draws: balls, farthest first, and lines as pairs of ends.

    Colours run from 0 to 255, and sizes are in cells.
    """

    positions: Floats
    colours: Floats
    sizes: Floats
    lines: Floats
    line_colours: Floats


@dataclass(frozen=True)
class Orbit:
    """The camera's angles in degrees, and its zoom. At a zoom of 1 the whole volume just fits."""

    azimuth: float = -65.0
    elevation: float = 28.0
    zoom: float = 1.0

    def turned(self, right: float, down: float) -> Orbit:
        return replace(self, azimuth=self.azimuth - right, elevation=max(-89, min(self.elevation + down, 89)))

    def zoomed(self, steps: float) -> Orbit:
        return replace(self, zoom=max(1, min(self.zoom * 1.25**steps, 40)))


@dataclass(frozen=True)
class Projection:
    """Maps positions in a volume to the pixels of a view, for both drawing and picking."""

    orbit: Orbit
    shape: Shape
    width: int
    height: int

    @property
    def focal(self) -> float:
        """The focal length in pixels."""
        return float(self.width / 2 / np.tan(np.radians(FIELD_OF_VIEW / 2)))

    @property
    def distance(self) -> float:
        """The camera's distance. At a zoom of 1 the volume fits from every side at this elevation."""
        radius, half = np.hypot(*self.shape[:2]) / 2, self.shape[2] / 2
        tilt = np.radians(abs(self.orbit.elevation))
        tall = radius * np.sin(tilt) + half * np.cos(tilt)
        fitted = max(radius / self.width, tall / self.height) * 2 * self.focal + radius * 0.4 + half * 0.3
        return float(fitted / self.orbit.zoom)

    def project(self, positions: Floats) -> tuple[Floats, Floats, Floats]:
        """Each position's x and y in pixels, and its depth."""
        turn, tilt = np.radians([self.orbit.azimuth, self.orbit.elevation])
        back = np.array([np.cos(tilt) * np.cos(turn), np.cos(tilt) * np.sin(turn), np.sin(tilt)])
        right = np.array([-np.sin(turn), np.cos(turn), 0])
        x, y, nearer = np.array([right, np.cross(back, right), back], np.float32) @ positions.T
        depth = self.distance - nearer
        scale = self.focal / np.maximum(depth, 0.01)
        return self.width / 2 + x * scale, self.height / 2 - y * scale, depth


def read_cloud_cells(opcodes: bool, debugger: Debugger) -> CloudCells:
    raster = raster_of(debugger)
    span = next(1 << power for power in count() if ceil_div(raster.size, 1 << power) <= MAX_SINGLE_CELLS)
    return CloudCells(raster, span, debugger.survey(0, span, ceil_div(raster.size, span), opcodes=opcodes))


@lru_cache(maxsize=2)
def points(raster: Raster, span: int) -> Numbers:
    """The x, y and z of the middle cell of each tile."""
    return np.column_stack(
        raster.point(np.minimum(np.arange(0, raster.size, span) + span // 2, raster.size - 1))
    )


def to_world(cells: Numbers | Floats, shape: Shape) -> Floats:
    """The positions of cells, with the volume's centre as the origin and y running towards the viewer."""
    return np.asarray((cells - (np.array(shape) - 1) / 2) * (1, -1, 1), np.float32)


def box(low: tuple[float, ...], high: tuple[float, ...], shape: Shape) -> Floats:
    """The ends of the twelve edges round the cells from `low` up to `high`."""
    corners = np.array(list(product(*zip(low, high, strict=True))), np.float32) - 0.5
    edges = [(one, other) for one, other in combinations(range(8), 2) if (one ^ other).bit_count() == 1]
    return to_world(corners[np.ravel(edges)], shape)
