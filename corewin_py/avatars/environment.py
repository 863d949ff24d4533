"""The creatures' surroundings: an arena in which they face each other, or the core in map mode."""

import itertools
import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from corewin_py.avatars.camera import Camera
from corewin_py.avatars.core_map import CoreMap
from corewin_py.avatars.frame import (
    NO_PARTICLES,
    Array,
    Cloud,
    Ground,
    Instances,
    Numbers,
    Particle,
    particles,
    rods,
    rotation_axes,
)
from corewin_py.avatars.models import BEAM, PYLON
from corewin_py.avatars.scene import Creature, Scene
from corewin_py.avatars.skeleton import MAX_PARTS, skeleton
from corewin_py.debug.views import Touch

# The arena's lit rim, as a share of its ground's half width.
RIM = 0.8
_TRIM = (0.36, 0.5, 1.0)
_EMPTY_TILE = (0.085, 0.1, 0.18)
# A cell's brightness when it is read, written or run, recently touched, and holding a process.
_SHADES = np.array([0.3, 0.56, 0.95, 1.0])
_RECENT_STEPS = 300
# The share of a volume's outline that its cells may cover.
_MAX_CLOUD_COVER = 0.2


@dataclass(frozen=True, eq=False)
class Environment:
    """The ground, the decorations and the camera's overview.

    `positions` are where the creatures' feet go, and `skins` where their shed skins lie. `size` is the scale
    at which both are drawn.
    """

    positions: Array
    skins: Array
    size: float
    overview: Camera
    ground: Ground
    decor: Instances
    lights: Array
    cloud: Cloud | None = None


def build_environment(scene: Scene, palette: Array) -> Environment:
    if scene.core_map is None:
        # Measured as loaded, so that the arena stays the same when a creature sheds its skin.
        lengths = [min(len(creature.warrior.instructions), MAX_PARTS) for creature in scene.creatures]
        tallest = max((skeleton(length).height for length in lengths), default=6.0)
        return _arena(len(scene.creatures), tallest)
    return _map_environment(scene.core_map, scene.creatures, palette)


@lru_cache(maxsize=8)
def _arena(creatures: int, tallest: float) -> Environment:
    if creatures <= 2:
        reach = (1.2 + 0.48 * tallest) * (creatures == 2)
        positions = np.linspace(-reach, reach, creatures)[:, None] * (1, 0, 0)
        overview = Camera(0, 0, tallest / 2 + 0.1, 0, 0.23, reach + 4.3, 0.58 * tallest + 1.3)
    else:
        # Alternately at the back and the front of a ring, so that none hides another.
        reach, depth, across = 2.3 * creatures - 0.4, 2 + 0.6 * creatures, np.linspace(-1, 1, creatures)
        back = depth * (-1) ** np.arange(creatures) * (1 - 0.8 * across**2) * (1 if creatures > 3 else -1)
        positions = np.stack([across * reach, back, 0 * back], axis=1)
        overview = Camera(0, 0, tallest / 2 + 0.2, 0, 0.4, reach + 3.8, 0.42 * depth + 0.52 * tallest + 1.8)
    rim = max(reach, 3) + 5.2
    # The pylons are at the back, where they hide nobody, and not directly behind either of two creatures.
    bearings = math.pi / 2 + np.array([-1.4, -1.02, -0.15, 0.15, 1.02, 1.4])
    feet = np.stack([np.cos(bearings), np.sin(bearings), 0 * bearings], axis=1) * (rim + 1.1)
    axes = rotation_axes(-0.4 * np.cos(bearings), 0 * bearings, 0 * bearings + 0.8)
    decor = Instances((PYLON,) * len(feet), feet, axes, np.tile(_TRIM, (len(feet), 1)), 0 * bearings)
    lamps = particles(Particle.HALO, feet + np.array([0, 0, 3.2]), 1.2, _TRIM, 0.6)
    # Behind each creature, and towards the middle, where the camera sees it.
    skins = positions + np.where(positions[:, :1] > 0, (-3.5, 4.5, 0), (3.5, 4.5, 0))
    return Environment(positions, skins, 1.0, overview, Ground(2 * rim / RIM, 2 * rim / RIM), decor, lamps)


def _map_environment(core_map: CoreMap, creatures: tuple[Creature, ...], palette: Array) -> Environment:
    grid = core_map.grid
    width, depth, height = grid.extent
    positions = grid.positions(np.array([creature.address for creature in creatures], np.int64))
    skins = grid.positions(
        np.array([creature.skin[0] if creature.skin else 0 for creature in creatures], np.int64)
    )
    # A volume is seen from a little to one side, or its cells would line up in stripes.
    azimuth, elevation = (0.2, 0.4) if grid.is_cloud else (0.0, 0.58)
    seen_depth = depth * math.cos(azimuth) + width * math.sin(azimuth)
    above = (seen_depth * math.sin(elevation) + (height + 6.2) * math.cos(elevation)) / 2 + 1.9
    overview = Camera(0, 0, height / 2 + 3.1, azimuth, elevation, max(width, depth) / 2 + 4, above)
    colours, shades = _cell_colours(core_map, palette)
    if grid.is_cloud:
        columns, rows, _ = core_map.counts
        tiles = np.full((rows, columns, 3), np.multiply(_EMPTY_TILE, 190), dtype=np.uint8)
        cloud = _cloud(core_map, colours, shades)
    else:
        tiles, cloud = _tiles(core_map, colours, shades), None
    ground, edges = Ground(width, depth, tiles), _edges(width, depth, height)
    return Environment(positions, skins, 0.68, overview, ground, edges, NO_PARTICLES, cloud)


def _cloud(core_map: CoreMap, colours: Array, shades: Numbers) -> Cloud:
    """The touched cells. They shrink as the core fills, so that the creatures among them stay visible."""
    grid, touched = core_map.grid, shades >= 0
    width, depth, height = grid.extent
    size = min(0.24 * width / core_map.counts[0], 0.4)
    side_area = (width * depth + width * height + depth * height) / 2
    size = min(size, math.sqrt(_MAX_CLOUD_COVER * side_area / max(touched.sum(), 1)))
    return Cloud(grid.positions(core_map.addresses[touched]), shades[touched], colours * (1, 1, 1, 0.7), size)


def _cell_colours(core_map: CoreMap, palette: Array) -> tuple[Array, Numbers]:
    """A table of RGBA colours, and each cell's row in it, which is negative for an untouched cell."""
    survey = core_map.survey
    levels = np.select(
        [survey.process >= 0, survey.age < _RECENT_STEPS, survey.event >= Touch.EXECUTED], [3, 2, 1], 0
    )
    owners = np.where(survey.process >= 0, survey.process, survey.warrior).astype(np.int64)
    colours = np.empty((len(palette), len(_SHADES), 4))
    colours[..., :3], colours[..., 3] = palette[:, None], _SHADES
    colours[:, -1, :3] = 0.6 * palette + 0.4
    return colours.reshape(-1, 4), owners * len(_SHADES) + levels


def _tiles(core_map: CoreMap, colours: Array, shades: Numbers) -> NDArray[np.uint8]:
    columns, rows, _ = core_map.counts
    blended = colours[:, :3] * colours[:, 3:] + np.multiply(_EMPTY_TILE, 1 - colours[:, 3:])
    table = (np.concatenate([blended, [_EMPTY_TILE]]) * 255).astype(np.uint8)
    tiles = np.zeros((rows * columns, 3), dtype=np.uint8)
    tiles[: len(shades)] = table[np.maximum(shades, -1)]
    return tiles.reshape(rows, columns, 3)


@lru_cache(maxsize=8)
def _edges(width: float, depth: float, height: float) -> Instances:
    corners = itertools.product((-width / 2, width / 2), (-depth / 2, depth / 2), {0.0, height})
    pairs = [pair for pair in itertools.combinations(corners, 2) if np.not_equal(*pair).sum() == 1]
    starts, ends = np.array(pairs).transpose(1, 0, 2)
    return rods(BEAM, starts, ends, 0.035, np.multiply(_TRIM, 0.5))
