"""Where a body's parts go: in a column, two abreast, in a ring or in a coil."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import numpy as np

from corewin_py.avatars.body import Kind
from corewin_py.avatars.frame import Array

MAX_COLUMN_PARTS = 8
MIN_RING_PARTS = 6
MAX_UPRIGHT_PARTS = 20
SPACING = 1.36
LEG_LENGTH = 1.25
# Beyond this, parts would be specks, so every second or third is drawn. The bar still counts them all.
MAX_PARTS = 250

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Skeleton:
    """The layout of a body. `nodes` are the parts' centres, head first, and `size` is their scale.

    The spine runs from the head through the nodes and on through `tail`. `yaws` turn the parts outwards. A
    part has a limb on its side in `sides` (1 or -1, or 0 for both), raised by its angle in `limb_angles`.
    A `coiled` body has no legs.
    """

    nodes: Array
    tail: Array
    size: float
    head: Array
    head_size: float
    radius: float
    yaws: Array
    sides: Array
    limb_angles: Array
    coiled: bool = False

    @property
    def height(self) -> float:
        return float(self.head[2]) + 1.85 * self.head_size


def stride(parts: int) -> int:
    """How many instructions there are to each part that is drawn."""
    return max(1, math.ceil(parts / MAX_PARTS))


def thinned(parts: tuple[T, ...]) -> tuple[T, ...]:
    """The parts that are drawn: all of them, or evenly spaced ones of a very long body."""
    return parts[:: stride(len(parts))]


@lru_cache(maxsize=64)
def skeleton(parts: int, crest: Kind = Kind.EYE) -> Skeleton:
    """The layout of a body. At the usual sizes it depends on the crest, so that kinds of warrior differ."""
    if MIN_RING_PARTS <= parts <= MAX_UPRIGHT_PARTS and crest is Kind.ARM:
        return _ring(parts)
    if parts <= MAX_COLUMN_PARTS:
        return _column(parts, abreast=1)
    if parts <= MAX_UPRIGHT_PARTS and crest is Kind.GEAR:
        return _column(parts, abreast=2)
    return _coil(parts)


def _column(parts: int, abreast: int) -> Skeleton:
    rows, columns = np.divmod(np.arange(parts), abreast)
    length = LEG_LENGTH + math.ceil(parts / abreast) * SPACING
    size = min(1.15, (4.0 + 0.42 * min(parts, MAX_COLUMN_PARTS)) / length, 1.7 / abreast)
    sides = (2.0 * columns - 1) * (abreast - 1)
    if parts % abreast:
        sides[-1] = 0
    nodes = np.stack([0.76 * sides, 0 * sides, length - (rows + 0.55) * SPACING], axis=1) * size
    hips = np.array([[0, 0, (LEG_LENGTH - 0.1) * size]])
    head_size = 0.55 + 0.55 * size
    head = np.array([0, 0, length * size + 0.8 * head_size])
    limb_angles = np.linspace(0.4, -0.5, parts)
    return Skeleton(
        nodes, hips, size, head, head_size, (1.6 + 0.7 * abreast) * size, 0 * sides, sides, limb_angles
    )


def _ring(parts: int) -> Skeleton:
    """An upright wheel on legs, clockwise from the top."""
    radius = parts * SPACING * 1.1 / math.tau
    size = min(0.85, 6.9 / (2 * radius + 2.2))
    angles = np.arange(parts) * math.tau / parts
    across, up = np.sin(angles), np.cos(angles)
    nodes = np.stack([radius * across, 0 * up, LEG_LENGTH + 0.2 + radius * (1 + up)], axis=1) * size
    head = nodes[0] + (0, 0, 0.6 * size + 0.8)
    sides = np.sign(across.round(6))
    return Skeleton(nodes, nodes[:1], size, head, 1.0, (radius + 1) * size, 0 * up, sides, 0.9 * up)


def _coil(parts: int) -> Skeleton:
    radii, angles, heights = _spiral(parts)
    at = np.zeros(parts, dtype=np.int64)
    # Turning the spiral to bring the last part to the front moves the parts along it, so iterate.
    for _ in range(5):
        angles = angles + 0.5 - angles[at[parts - 1]]
        curve = np.stack([radii * np.sin(angles), -radii * np.cos(angles), heights], axis=1)
        # In a short coil, distance away from the camera counts for less, so that no part hides the next.
        seen = np.linalg.norm(np.diff(curve, axis=0, prepend=0) * (1, min(1, 0.3 + parts / 80), 1), axis=1)
        at = np.searchsorted(np.cumsum(seen), np.arange(parts + 3) * SPACING * 1.08)
    points, radius = curve[at], float(radii[at[-1]])
    points[:, 2] = np.maximum(points[:, 2] - points[parts - 1, 2] + 0.65, 0.4)
    size = min(0.85, 6.6 / points[0, 2], 4.2 / (radius + 1))
    points *= size
    head = points[0] + (0, -0.1, 0.6 * size + 0.8)
    yaws = 0.5 * np.sin(angles[at[:parts]]) * np.minimum(np.arange(parts) / 3, 1)
    nodes, tail = points[:parts], points[[parts, -1]]
    sides = np.copysign(np.arange(parts) > 0, nodes[:, 0])
    limb_angles = 1.15 - 1.1 * np.abs(yaws)
    return Skeleton(
        nodes, tail, size, head, 1.0, (radius + 0.8) * size, yaws, sides, limb_angles, coiled=True
    )


def _spiral(parts: int) -> tuple[Array, Array, Array]:
    """The radii, angles and heights of a spiral from the neck down, which widens and flattens."""
    step = 0.05
    along = np.arange(0, 2 * (parts + 3) * SPACING, step)
    opening = 1 - np.exp(-((along / 3.2) ** 2))
    radii = opening * (0.6 + 0.62 * np.sqrt(along))
    # A short coil is a steep corkscrew, all of which can be seen; a long one is packed like a spring.
    pitch = 3.1 + 44 / parts
    falls = 1 - opening + opening * pitch / np.hypot(math.tau * radii, pitch)
    around = np.sqrt(np.maximum(1 - falls**2 - np.gradient(radii, step) ** 2, 0.1))
    return radii, np.cumsum(around * step / np.maximum(radii, 0.8)), -np.cumsum(falls) * step
