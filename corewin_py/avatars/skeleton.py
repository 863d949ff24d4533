"""Where a body's parts go: in a column on two legs or, if there are many, in a coil."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import numpy as np

from corewin_py.avatars.frame import Array

MAX_COLUMN_PARTS = 8
SPACING = 1.36
LEG_LENGTH = 1.25
# Beyond this, parts would be specks, so every second or third is drawn. The bar still counts them all.
MAX_PARTS = 250

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Skeleton:
    """The layout of a body. `nodes` are the parts' centres, head first, and `size` is their scale.

    `yaws` turn the parts of a coil outwards. `tail` continues a coil's spine to its tip.
    """

    nodes: Array
    yaws: Array
    tail: Array
    size: float
    head: Array
    head_size: float
    radius: float

    @property
    def coiled(self) -> bool:
        return len(self.nodes) > MAX_COLUMN_PARTS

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
def skeleton(parts: int) -> Skeleton:
    return _column(parts) if parts <= MAX_COLUMN_PARTS else _coil(parts)


def _column(parts: int) -> Skeleton:
    length = LEG_LENGTH + parts * SPACING
    size = min(1.15, (4.0 + 0.42 * parts) / length)
    nodes = np.zeros((parts, 3))
    nodes[:, 2] = (length - (np.arange(parts) + 0.55) * SPACING) * size
    head_size = 0.55 + 0.55 * size
    head = np.array([0, 0, length * size + 0.8 * head_size])
    return Skeleton(nodes, np.zeros(parts), np.empty((0, 3)), size, head, head_size, 2.3 * size)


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
    return Skeleton(points[:parts], yaws, points[[parts, -1]], size, head, 1.0, (radius + 0.8) * size)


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
