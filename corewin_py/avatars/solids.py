"""The three solids of which every form is made. One view turns them into triangles, the other into a sprite.

In a form x is to the right, z is up, and the front faces -y.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Vector = tuple[float, float, float]
Colour = tuple[float, float, float]


@dataclass(frozen=True)
class Paint:
    """A colour of `tint` times the wearer's plus `base`. A `bright` paint shines by itself."""

    tint: float
    base: Colour = (0.0, 0.0, 0.0)
    bright: bool = False


SKIN = Paint(1.0)
PALE = Paint(0.5, (0.5, 0.5, 0.48))
DEEP = Paint(0.5, (0.02, 0.02, 0.07))
STEEL = Paint(0.1, (0.62, 0.66, 0.73))
IRON = Paint(0.1, (0.33, 0.35, 0.44))
BRASS = Paint(0.0, (1.0, 0.8, 0.36))
BONE = Paint(0.06, (0.92, 0.9, 0.84))
SOOT = Paint(0.06, (0.46, 0.42, 0.44))
INK = Paint(0.0, (0.04, 0.04, 0.09), bright=True)
WHITE = Paint(0.0, (1.0, 1.0, 1.0), bright=True)
NEON = Paint(0.9, (0.2, 0.2, 0.2), bright=True)
SILK = Paint(0.35, (0.68, 0.68, 0.68), bright=True)


@dataclass(frozen=True)
class Ball:
    centre: Vector
    radii: Vector
    paint: Paint


@dataclass(frozen=True)
class Tube:
    """Swept through `points`, with a radius at each, and round at both ends."""

    points: tuple[Vector, ...]
    radii: tuple[float, ...]
    paint: Paint

    def knots(self, smooth: bool) -> NDArray[np.float64]:
        """Rows of x, y, z and radius. Smoothing rounds a horn or a limb, and leaves long lines alone."""
        knots = np.column_stack([self.points, self.radii])
        if not smooth or not 2 < len(knots) < 5:
            return knots
        cuts = np.stack([0.72 * knots[:-1] + 0.28 * knots[1:], 0.28 * knots[:-1] + 0.72 * knots[1:]], axis=1)
        return np.concatenate([knots[:1], cuts.reshape(-1, 4)[1:-1], knots[-1:]])


@dataclass(frozen=True)
class Slab:
    """An outline in x and z, `depth` either side of `y`. Its middle must see all its corners."""

    outline: tuple[tuple[float, float], ...]
    y: float
    depth: float
    paint: Paint


Solid = Ball | Tube | Slab


@dataclass(frozen=True, eq=False)
class Form:
    """Solids from back to front, whose bulk is `middle` along x from the point that they hang on.

    The last three fields are for a view without a depth buffer: `lift` brings the form forward among its
    neighbours, one that `stretches` must end exactly where its z axis does, and one that `turns` has a face.
    """

    solids: tuple[Solid, ...]
    middle: float = 0.0
    lift: float = 0.0
    stretches: bool = False
    turns: bool = False


def ball(x: float, y: float, z: float, radius: float, paint: Paint) -> Ball:
    return Ball((x, y, z), (radius, radius, radius), paint)


def tube(paint: Paint, *knots: tuple[float, float, float], y: float = 0.0) -> Tube:
    """A tube at one depth, through knots of x, z and radius."""
    return Tube(tuple((x, y, z) for x, z, _ in knots), tuple(radius for *_, radius in knots), paint)


def both_sides(*solids: Solid) -> tuple[Solid, ...]:
    """Each solid with its mirror image."""
    return tuple(side for solid in solids for side in (solid, _mirrored(solid)))


def _mirrored(solid: Solid) -> Solid:
    if isinstance(solid, Ball):
        x, y, z = solid.centre
        return Ball((-x, y, z), solid.radii, solid.paint)
    if isinstance(solid, Tube):
        return Tube(tuple((-x, y, z) for x, y, z in solid.points), solid.radii, solid.paint)
    return Slab(tuple((-x, z) for x, z in solid.outline), solid.y, solid.depth, solid.paint)
