"""Everything that is to be seen at one moment. Both views paint the same frame, so they always agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from corewin_py.avatars.solids import Colour, Form

Array = NDArray[np.float64]
Numbers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Pieces:
    """Forms on the stage. The columns of `axes[i]` are where form i's x, y and z point, and how far."""

    forms: tuple[Form, ...]
    places: Array
    axes: Array
    colours: Array
    glows: Array

    @staticmethod
    def join(groups: Sequence["Pieces"]) -> "Pieces":
        return Pieces(
            tuple(form for group in groups for form in group.forms),
            np.concatenate([group.places for group in groups]),
            np.concatenate([group.axes for group in groups]),
            np.concatenate([group.colours for group in groups]),
            np.concatenate([group.glows for group in groups]),
        )


class Blot(IntEnum):
    """The soft round pictures. A shadow darkens what is behind it; the others add their light."""

    HALO = 0
    SPARK = 1
    RING = 2
    PAD = 3
    SHADOW = 4


# The columns of an array of blots.
PLACE, RADIUS, COLOUR, STRENGTH, BLOT = slice(0, 3), 3, slice(4, 7), 7, 8
NO_BLOTS = np.empty((0, 9))


def blots(blot: Blot, places: ArrayLike, radii: ArrayLike, colours: ArrayLike, strengths: ArrayLike) -> Array:
    """A row for each place. The other arguments may give one value for all."""
    places = np.atleast_2d(np.asarray(places))
    rows = np.empty((len(places), 9))
    rows[:, PLACE], rows[:, RADIUS], rows[:, COLOUR] = places, radii, colours
    rows[:, STRENGTH], rows[:, BLOT] = strengths, blot
    return rows


@dataclass(frozen=True)
class Label:
    """The words and the body bar over a creature."""

    name: str
    colour: Colour
    health: float
    counts: str
    state: str
    state_colour: Colour


@dataclass(frozen=True, eq=False)
class Handles:
    """Where each part can be pointed at. `parts[i]` is a warrior's number and a place in its body."""

    places: Array
    radii: Array
    parts: NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Ground:
    """The floor, `width` by `depth`: the arena, or else core's `tiles` (rows of RGB bytes)."""

    width: float
    depth: float
    tiles: NDArray[np.uint8] | None = None


@dataclass(frozen=True, eq=False)
class Cloud:
    """The touched cells of a volume, `size` across. `shades` picks each one's RGBA from `palette`."""

    places: Array
    shades: NDArray[np.int64]
    palette: Array
    size: float


@dataclass(frozen=True, eq=False)
class Frame:
    """`marks` lie on the ground and `lights` face the eye. Each label comes with the point it stands on."""

    ground: Ground
    marks: Array
    pieces: Pieces
    cloud: Cloud | None
    lights: Array
    labels: tuple[tuple[Label, Array], ...]
    caption: str
    handles: Handles


def turned(yaw: Array, roll: Array, size: Array) -> Array:
    """Axes that are rolled anticlockwise as seen from the front, then yawed about the vertical."""
    cos_yaw, sin_yaw, cos_roll, sin_roll = np.cos(yaw), np.sin(yaw), np.cos(roll), np.sin(roll)
    axes = np.zeros((len(yaw), 3, 3))
    axes[:, 0, 0], axes[:, 1, 0], axes[:, 2, 0] = cos_yaw * cos_roll, sin_yaw * cos_roll, sin_roll
    axes[:, 0, 1], axes[:, 1, 1] = -sin_yaw, cos_yaw
    axes[:, 0, 2], axes[:, 1, 2], axes[:, 2, 2] = -cos_yaw * sin_roll, -sin_yaw * sin_roll, cos_roll
    return axes * size[:, None, None]


def rods(form: Form, starts: Array, ends: Array, radius: float, colour: Array) -> Pieces:
    """A form that stretches, laid from each start to its end."""
    along = ends - starts
    yaw = np.arctan2(along[:, 1], along[:, 0])
    roll = -np.arctan2(np.hypot(along[:, 0], along[:, 1]), along[:, 2])
    axes = turned(yaw, roll, np.full(len(yaw), radius))
    axes[:, :, 2] = along
    return Pieces((form,) * len(yaw), starts, axes, np.tile(colour, (len(yaw), 1)), np.zeros(len(yaw)))
