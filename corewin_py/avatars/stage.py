"""The two settings: an arena in which creatures face each other, and the battlefield of map mode."""

import itertools
import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from corewin_py.avatars.camera import Camera
from corewin_py.avatars.field import Field
from corewin_py.avatars.forms import BEAM, PYLON
from corewin_py.avatars.frame import (
    NO_BLOTS,
    Array,
    Blot,
    Cloud,
    Ground,
    Numbers,
    Pieces,
    blots,
    rods,
    turned,
)
from corewin_py.avatars.scene import Scene
from corewin_py.avatars.skeleton import skeleton, thinned
from corewin_py.debug.views import Touch

# The arena's lit rim, as a share of its ground's half width.
RIM = 0.8
_TRIM = (0.36, 0.5, 1.0)
_EMPTY_TILE = (0.085, 0.1, 0.18)
# How bright a cell is: merely touched, written, touched of late, holding a process.
_SHADES = np.array([0.3, 0.56, 0.95, 1.0])
_RECENT_STEPS = 300


@dataclass(frozen=True, eq=False)
class Stage:
    """`places` are where the creatures' feet go, and `size` is how large they are there."""

    places: Array
    size: float
    wide: Camera
    ground: Ground
    props: Pieces
    lights: Array
    cloud: Cloud | None = None


def set_stage(scene: Scene, palette: Array) -> Stage:
    if scene.field is None:
        tallest = max(
            (skeleton(len(thinned(creature.parts))).height for creature in scene.creatures), default=6.0
        )
        return _arena(len(scene.creatures), tallest)
    return _battlefield(scene.field, [creature.stand for creature in scene.creatures], palette)


@lru_cache(maxsize=8)
def _arena(creatures: int, tallest: float) -> Stage:
    if creatures <= 2:
        reach = (1.2 + 0.48 * tallest) * (creatures == 2)
        places = np.linspace(-reach, reach, creatures)[:, None] * (1, 0, 0)
        wide = Camera(0, 0, tallest / 2 + 0.1, 0, 0.23, reach + 4.3, 0.58 * tallest + 1.3)
    else:
        # By turns at the back and the front of a ring, each with a strip of the picture to itself.
        reach, depth, across = 2.3 * creatures - 0.4, 2 + 0.6 * creatures, np.linspace(-1, 1, creatures)
        back = depth * (-1) ** np.arange(creatures) * (1 - 0.8 * across**2) * (1 if creatures > 3 else -1)
        places = np.stack([across * reach, back, 0 * back], axis=1)
        wide = Camera(0, 0, tallest / 2 + 0.2, 0, 0.4, reach + 3.8, 0.42 * depth + 0.52 * tallest + 1.8)
    rim = max(reach, 3) + 5.2
    # Pylons stand round the back, where they hide nobody, and not right behind a duellist.
    bearings = math.pi / 2 + np.array([-1.4, -1.02, -0.15, 0.15, 1.02, 1.4])
    feet = np.stack([np.cos(bearings), np.sin(bearings), 0 * bearings], axis=1) * (rim + 1.1)
    axes = turned(-0.4 * np.cos(bearings), 0 * bearings, 0 * bearings + 0.8)
    props = Pieces((PYLON,) * len(feet), feet, axes, np.tile(_TRIM, (len(feet), 1)), 0 * bearings)
    lamps = blots(Blot.HALO, feet + np.array([0, 0, 3.2]), 1.2, _TRIM, 0.6)
    return Stage(places, 1.0, wide, Ground(2 * rim / RIM, 2 * rim / RIM), props, lamps)


def _battlefield(field: Field, stands: list[int], palette: Array) -> Stage:
    grid = field.grid
    width, depth, height = grid.extent
    places = grid.places(np.array(stands, dtype=np.int64))
    elevation = 0.4 if grid.is_cloud else 0.58
    above = (depth * math.sin(elevation) + (height + 6.2) * math.cos(elevation)) / 2 + 1.9
    wide = Camera(0, 0, height / 2 + 3.1, 0, elevation, max(width, depth) / 2 + 4, above)
    colours, shades = _cell_colours(field, palette)
    if not grid.is_cloud:
        ground = Ground(width, depth, _tiles(field, colours, shades))
        return Stage(places, 0.68, wide, ground, _edges(width, depth, height), NO_BLOTS)
    touched = shades >= 0
    size = grid.pitch * grid.sides[0] / field.counts[0] * 0.3
    cloud = Cloud(grid.places(field.addresses[touched]), shades[touched], colours, min(size, 0.5))
    floor = np.full((field.counts[1], field.counts[0], 3), np.multiply(_EMPTY_TILE, 190), dtype=np.uint8)
    return Stage(
        places, 0.68, wide, Ground(width, depth, floor), _edges(width, depth, height), NO_BLOTS, cloud
    )


def _cell_colours(field: Field, palette: Array) -> tuple[Array, Numbers]:
    """RGBA for every warrior's shades, and which of them each cell has; negative if it is untouched."""
    survey = field.survey
    levels = np.select(
        [survey.process >= 0, survey.age < _RECENT_STEPS, survey.event >= Touch.EXECUTED], [3, 2, 1], 0
    )
    owners = np.where(survey.process >= 0, survey.process, survey.warrior).astype(np.int64)
    colours = np.empty((len(palette), len(_SHADES), 4))
    colours[..., :3], colours[..., 3] = palette[:, None], _SHADES
    colours[:, -1, :3] = 0.6 * palette + 0.4
    return colours.reshape(-1, 4), owners * len(_SHADES) + levels


def _tiles(field: Field, colours: Array, shades: Numbers) -> NDArray[np.uint8]:
    columns, rows, _ = field.counts
    blended = colours[:, :3] * colours[:, 3:] + np.multiply(_EMPTY_TILE, 1 - colours[:, 3:])
    table = (np.concatenate([blended, [_EMPTY_TILE]]) * 255).astype(np.uint8)
    tiles = np.zeros((rows * columns, 3), dtype=np.uint8)
    tiles[: len(shades)] = table[np.maximum(shades, -1)]
    return tiles.reshape(rows, columns, 3)


@lru_cache(maxsize=8)
def _edges(width: float, depth: float, height: float) -> Pieces:
    corners = itertools.product((-width / 2, width / 2), (-depth / 2, depth / 2), {0.0, height})
    pairs = [pair for pair in itertools.combinations(corners, 2) if np.not_equal(*pair).sum() == 1]
    starts, ends = np.array(pairs).transpose(1, 0, 2)
    return rods(BEAM, starts, ends, 0.035, np.multiply(_TRIM, 0.5))
