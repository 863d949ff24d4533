"""The description of one picture. The flat view and the 3-D view both paint from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from corewin_py.avatars.primitives import Colour, Model

Array = NDArray[np.float64]
Numbers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Instances:
    """Models placed in the world. The columns of `axes[i]` are model i's x, y and z axes, with its scale."""

    models: tuple[Model, ...]
    positions: Array
    axes: Array
    colours: Array
    glows: Array

    def placed(self, origin: Array, scale: float) -> "Instances":
        return replace(self, positions=origin + self.positions * scale, axes=self.axes * scale)

    @staticmethod
    def join(groups: Sequence["Instances"]) -> "Instances":
        return Instances(
            tuple(model for group in groups for model in group.models),
            np.concatenate([group.positions for group in groups]),
            np.concatenate([group.axes for group in groups]),
            np.concatenate([group.colours for group in groups]),
            np.concatenate([group.glows for group in groups]),
        )


class Particle(IntEnum):
    """The kinds of soft, round sprite. A shadow darkens what is behind it; the others add light."""

    HALO = 0
    SPARK = 1
    RING = 2
    PAD = 3
    SHADOW = 4


# The columns of an array of particles.
POSITION, RADIUS, COLOUR, STRENGTH, KIND = slice(0, 3), 3, slice(4, 7), 7, 8
NO_PARTICLES = np.empty((0, 9))


def particles(
    particle: Particle, positions: ArrayLike, radii: ArrayLike, colours: ArrayLike, strengths: ArrayLike
) -> Array:
    """An array of particles, with a row for each position. The other arguments may be single values."""
    positions = np.atleast_2d(np.asarray(positions))
    rows = np.empty((len(positions), 9))
    rows[:, POSITION], rows[:, RADIUS], rows[:, COLOUR] = positions, radii, colours
    rows[:, STRENGTH], rows[:, KIND] = strengths, particle
    return rows


@dataclass(frozen=True)
class Label:
    """The text and the health bar over a creature."""

    name: str
    colour: Colour
    health: float
    counts: str
    state: str
    state_colour: Colour


@dataclass(frozen=True, eq=False)
class PickTargets:
    """The spheres by which the mouse picks parts. `parts[i]` is a warrior's number and a part's index."""

    positions: Array
    radii: Array
    parts: NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Ground:
    """The floor, `width` by `depth`: the arena, or else core's `tiles` (rows of RGB bytes)."""

    width: float
    depth: float
    tiles: NDArray[np.uint8] | None = None

    @property
    def corners(self) -> Array:
        """Back left, front left, front right and back right."""
        signs = np.array([(-1, 1, 0), (-1, -1, 0), (1, -1, 0), (1, 1, 0)])
        return np.asarray(signs * (self.width / 2, self.depth / 2, 0))


@dataclass(frozen=True, eq=False)
class Cloud:
    """The touched cells of a volume, `size` across. `shades` picks each one's RGBA from `palette`."""

    positions: Array
    shades: NDArray[np.int64]
    palette: Array
    size: float


@dataclass(frozen=True, eq=False)
class Frame:
    """Everything to draw.

    `decals` are particles that lie on the ground, and `lights` are particles that face the camera. Each label
    comes with the world position that it is drawn above.
    """

    ground: Ground
    decals: Array
    instances: Instances
    cloud: Cloud | None
    lights: Array
    labels: tuple[tuple[Label, Array], ...]
    caption: str
    targets: PickTargets


def rotation_axes(yaw: Array, roll: Array, size: Array) -> Array:
    """Axes that are rolled anticlockwise as seen from the front, then yawed about the vertical."""
    cos_yaw, sin_yaw, cos_roll, sin_roll = np.cos(yaw), np.sin(yaw), np.cos(roll), np.sin(roll)
    axes = np.zeros((len(yaw), 3, 3))
    axes[:, 0, 0], axes[:, 1, 0], axes[:, 2, 0] = cos_yaw * cos_roll, sin_yaw * cos_roll, sin_roll
    axes[:, 0, 1], axes[:, 1, 1] = -sin_yaw, cos_yaw
    axes[:, 0, 2], axes[:, 1, 2], axes[:, 2, 2] = -cos_yaw * sin_roll, -sin_yaw * sin_roll, cos_roll
    return axes * size[:, None, None]


def rods(model: Model, starts: Array, ends: Array, radius: float, colour: Array) -> Instances:
    """Instances of a stretchable model, one from each start to its end."""
    along = ends - starts
    yaw = np.arctan2(along[:, 1], along[:, 0])
    roll = -np.arctan2(np.hypot(along[:, 0], along[:, 1]), along[:, 2])
    axes = rotation_axes(yaw, roll, np.full(len(yaw), radius))
    axes[:, :, 2] = along
    return Instances((model,) * len(yaw), starts, axes, np.tile(colour, (len(yaw), 1)), np.zeros(len(yaw)))
