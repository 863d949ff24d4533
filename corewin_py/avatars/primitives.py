"""The three primitives of which models are made. The 3-D view meshes them, and the flat view paints them.

In a model x is to the right, z is up, and the front faces -y.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Vector = tuple[float, float, float]
Colour = tuple[float, float, float]


@dataclass(frozen=True)
class Material:
    """A colour: `tint` times the warrior's colour, plus `base`. A `bright` material is not shaded."""

    tint: float
    base: Colour = (0.0, 0.0, 0.0)
    bright: bool = False


MAIN = Material(1.0)
PALE = Material(0.5, (0.5, 0.5, 0.48))
DEEP = Material(0.5, (0.02, 0.02, 0.07))
FADED = Material(0.35, (0.36, 0.36, 0.4))
STEEL = Material(0.1, (0.62, 0.66, 0.73))
IRON = Material(0.1, (0.33, 0.35, 0.44))
BRASS = Material(0.0, (1.0, 0.8, 0.36))
BONE = Material(0.06, (0.92, 0.9, 0.84))
SOOT = Material(0.06, (0.46, 0.42, 0.44))
INK = Material(0.0, (0.04, 0.04, 0.09), bright=True)
WHITE = Material(0.0, (1.0, 1.0, 1.0), bright=True)
NEON = Material(0.9, (0.2, 0.2, 0.2), bright=True)
SILK = Material(0.35, (0.68, 0.68, 0.68), bright=True)


@dataclass(frozen=True)
class Ball:
    centre: Vector
    radii: Vector
    material: Material


@dataclass(frozen=True)
class Tube:
    """A tube through `points`, with a radius at each, and round ends."""

    points: tuple[Vector, ...]
    radii: tuple[float, ...]
    material: Material

    def knots(self, smooth: bool) -> NDArray[np.float64]:
        """Rows of x, y, z and radius. Smoothing rounds a horn or a limb, and leaves long lines alone."""
        knots = np.column_stack([self.points, self.radii])
        if not smooth or not 2 < len(knots) < 5:
            return knots
        cuts = np.stack([0.72 * knots[:-1] + 0.28 * knots[1:], 0.28 * knots[:-1] + 0.72 * knots[1:]], axis=1)
        return np.concatenate([knots[:1], cuts.reshape(-1, 4)[1:-1], knots[-1:]])


@dataclass(frozen=True)
class Slab:
    """A polygon in x and z, extruded `depth` either side of `y`. It must be star-shaped about its centre."""

    outline: tuple[tuple[float, float], ...]
    y: float
    depth: float
    material: Material


Primitive = Ball | Tube | Slab


@dataclass(frozen=True, eq=False)
class Model:
    """A shape made of primitives, listed from back to front. Its centre is `middle` along x from its origin.

    The last three fields are for the flat view, which has no depth buffer. `lift` draws the model in front of
    its neighbours, one that `stretches` is scaled along z to fit, and one that `turns` is redrawn as it
    rotates.
    """

    primitives: tuple[Primitive, ...]
    middle: float = 0.0
    lift: float = 0.0
    stretches: bool = False
    turns: bool = False


def ball(x: float, y: float, z: float, radius: float, material: Material) -> Ball:
    return Ball((x, y, z), (radius, radius, radius), material)


def tube(material: Material, *knots: tuple[float, float, float], y: float = 0.0) -> Tube:
    """A tube at one depth, through knots of x, z and radius."""
    return Tube(tuple((x, y, z) for x, z, _ in knots), tuple(radius for *_, radius in knots), material)


def both_sides(*primitives: Primitive) -> tuple[Primitive, ...]:
    """Each primitive with its mirror image."""
    return tuple(side for primitive in primitives for side in (primitive, _mirrored(primitive)))


def _mirrored(primitive: Primitive) -> Primitive:
    if isinstance(primitive, Ball):
        x, y, z = primitive.centre
        return Ball((-x, y, z), primitive.radii, primitive.material)
    if isinstance(primitive, Tube):
        return Tube(tuple((-x, y, z) for x, y, z in primitive.points), primitive.radii, primitive.material)
    return Slab(
        tuple((-x, z) for x, z in primitive.outline), primitive.y, primitive.depth, primitive.material
    )
