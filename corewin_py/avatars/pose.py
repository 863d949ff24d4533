"""Poses a body: swaying, moving its limbs, flinching, changing shape and falling apart."""

import math
from dataclasses import dataclass, replace

import numpy as np

from corewin_py.avatars.frame import Array, Instances, Numbers, rods, rotation_axes
from corewin_py.avatars.models import EMPTY_HEAD, HUSK, LEG, SPINE, TAIL
from corewin_py.avatars.primitives import Model
from corewin_py.avatars.rig import OWN_COLOUR, Rig
from corewin_py.avatars.skeleton import LEG_LENGTH, SPACING

# Used in place of random numbers: its multiples are evenly spread, and the same in every replay.
GOLDEN_RATIO = (math.sqrt(5) - 1) / 2
INSTRUCTIONS_PER_HUSK = 5
MAX_HUSKS = 20


@dataclass(frozen=True, eq=False)
class Motion:
    """The animated values that decide a pose. `glows` and `angles` have a value for each part.

    `lean` is along x, `gaze` tips the face up towards the camera, and `cheer` lifts the limbs.
    """

    clock: float
    facing: float
    lean: float
    gaze: float
    cheer: float
    glows: Array
    angles: Array


@dataclass(frozen=True, eq=False)
class PosedBody:
    """A body's models, placed with its feet at the origin. The head is the first instance.

    `parts` gives the part that each instance belongs to, or -1. `nodes` are the parts' centres, and `size` is
    their scale.
    """

    instances: Instances
    parts: Numbers
    nodes: Array
    size: float


def pose(
    rig: Rig, head: Model, motion: Motion, colour: Array, part_colour: Array, palette: Array
) -> PosedBody:
    """The head, spine and legs have `colour`. Damage has its attacker's colour from the `palette`."""
    bones = rig.skeleton
    spine = _bent(np.concatenate([bones.head[None], bones.nodes, bones.tail]), motion, bones.height)
    nodes = spine[1 : len(bones.nodes) + 1]
    tilt = 0.07 * math.sin(motion.clock * 1.7 + 0.8) - 0.2 * motion.lean
    head_axes = rotation_axes(np.array([motion.facing * 1.15]), np.array([tilt]), np.array([bones.head_size]))
    groups = [
        Instances((head,), spine[:1], _pitch_axes(motion.gaze) @ head_axes, colour[None], np.zeros(1)),
        _parts(rig, nodes, motion, part_colour, palette),
        _spine(rig, spine, colour),
    ]
    if not bones.coiled:
        groups.append(_legs(bones.size, motion.facing, colour))
    instances = Instances.join(groups)
    parts = np.full(len(instances.models), -1)
    parts[1 : len(rig.parts) + 1] = rig.parts
    return PosedBody(instances, parts, nodes, bones.size)


def shed_skin(instructions: int, colour: Array) -> Instances:
    """An empty skin that winds along the floor. Its length shows how many instructions were shed."""
    count = min(math.ceil(instructions / INSTRUCTIONS_PER_HUSK), MAX_HUSKS)
    along = np.arange(count, dtype=float)
    sizes = 1 - 0.5 * (along / MAX_HUSKS) ** 2
    x, y = 0.23 * (along - count / 2), 0.9 * np.sin(0.5 * along) - 0.5
    axes = rotation_axes(0 * along, 0.3 * np.cos(0.5 * along) + 0.15, sizes)
    models = tuple(EMPTY_HEAD if at == 0 and count > 2 else HUSK for at in range(count))
    return Instances(models, np.stack([x, y, 0.36 * sizes], axis=1), axes, np.tile(colour, (count, 1)), 0 * x)


def morphed(body: PosedBody, into: PosedBody, share: float) -> PosedBody:
    """A body that has shrunk `share` of the way to nothing, twisting towards the height of `into`."""
    instances = body.instances
    stretch = 1 + (into.instances.positions[0, 2] / instances.positions[0, 2] - 1) * share
    twist = rotation_axes(np.array([share * 2.5]), np.zeros(1), np.ones(1))[0] * (
        (1 - share, 1 - share, stretch),
    )
    axes = instances.axes * (1 - share**2)
    return replace(
        body,
        instances=replace(instances, positions=instances.positions @ twist.T, axes=axes),
        nodes=body.nodes @ twist.T,
    )


def fallen(body: PosedBody, fall: float, radius: float) -> PosedBody:
    """A body `fall` of the way from standing to lying in pieces. Damage marks stay with their parts."""
    instances = body.instances
    loose = body.parts < 0
    seeds = np.where(loose, np.arange(len(loose)) + len(body.nodes), body.parts) + 1.0
    bearings = seeds * GOLDEN_RATIO * math.tau
    reach = (radius + 1.3) * np.sqrt(0.3 + 0.7 * (seeds * 0.7549 % 1))
    rest = np.stack(
        [reach * np.cos(bearings), reach * np.sin(bearings) * 0.7, 0 * seeds + 0.55 * body.size], 1
    )
    rest[~loose] += instances.positions[~loose] - body.nodes[body.parts[~loose]]
    rest[0] = (0, -0.3, 0.9 * np.linalg.norm(instances.axes[0, :, 0]))
    # Thrown up and out, then down, with one small bounce.
    flight = np.clip(fall * (1.25 + 0.3 * (seeds * 0.5698 % 1)), 0, 1.25)
    down, bounce = np.minimum(flight, 1), np.maximum(flight - 1, 0) * 4
    spread = 1 - (1 - flight / 1.25) ** 2
    positions = instances.positions + (rest - instances.positions) * spread[:, None]
    positions[:, 2] = instances.positions[:, 2] + (rest[:, 2] - instances.positions[:, 2]) * down**2
    positions[:, 2] += 5.5 * down * (1 - down) + 1.2 * bounce * (1 - bounce)
    tumble = (seeds * 0.3247 % 1 - 0.5) * 9
    tumble[0] = math.tau + 0.35
    axes = rotation_axes(0 * seeds, tumble * spread, 0 * seeds + 1) @ instances.axes
    # Only the head and the parts are left lying; the spine and legs shrink away.
    loose[0] = False
    axes[loose] *= max(1e-3, 1 - 2.5 * fall)
    nodes = body.nodes.copy()
    shown = body.parts >= 0
    nodes[body.parts[shown]] = positions[shown]
    instances = replace(
        instances, positions=positions, axes=axes, colours=instances.colours * (1 - 0.3 * fall)
    )
    return replace(body, instances=instances, nodes=nodes)


def _pitch_axes(angle: float) -> Array:
    return np.array(
        [[1, 0, 0], [0, math.cos(angle), math.sin(angle)], [0, -math.sin(angle), math.cos(angle)]]
    )


def _bent(points: Array, motion: Motion, height: float) -> Array:
    """The spine turned to face its enemy, with a wave running down it."""
    up = points[:, 2] / height
    bent: Array = points @ rotation_axes(np.array([motion.facing]), np.zeros(1), np.ones(1))[0].T
    bent[:, 0] += 0.3 * up * np.sin(motion.clock * 1.7 + up * 3.4) + (motion.lean + motion.facing) * up**2
    bent[:, 2] += up * (0.08 * math.sin(motion.clock * 3.4) + 0.3 * motion.cheer)
    return bent


def _parts(rig: Rig, nodes: Array, motion: Motion, colour: Array, palette: Array) -> Instances:
    bones, parts = rig.skeleton, rig.parts
    # Parts that run all the time pulse in turn, so that a busy loop still looks busy.
    glows = motion.glows[parts] * (0.72 + 0.28 * np.sin(motion.clock * 7 - parts * 1.9))
    wave = np.sin(motion.clock * 2.2 + parts * 1.3 + rig.sides * 0.6) * 0.13
    work = glows * (0.12 + 0.26 * np.sin(motion.angles[parts] * 2.5 + parts * 1.9 + rig.sides))
    rolls = rig.rolls + rig.swings * (wave + work + 0.55 * motion.cheer) - rig.spins * motion.angles[parts]
    yaws = motion.facing * 0.6 + bones.yaws[parts]
    shoulders = np.stack([np.cos(yaws), np.sin(yaws), 0 * yaws], axis=1) * rig.sides[:, None]
    positions = nodes[parts] + shoulders * bones.size * (0.45 if bones.coiled else 0.66)
    # A left limb is a right limb turned half round, and both reach a little forward.
    yaws = yaws + np.where(rig.sides < 0, math.pi, 0) - 0.25 * rig.sides
    colours = np.where((rig.warriors == OWN_COLOUR)[:, None], colour, palette[rig.warriors])
    shades = rig.shades * _dimmed(bones.nodes, bones.radius)[parts]
    axes = _pitch_axes(motion.gaze * bones.coiled) @ rotation_axes(
        yaws, rolls, bones.size * (1 + 0.08 * glows)
    )
    return Instances(rig.models, positions, axes, colours * shades[:, None], glows)


def _dimmed(nodes: Array, radius: float) -> Array:
    """Each part's brightness. The back of a long coil is darker, so that the front stands out."""
    return np.where(nodes[:, 1] > 0.2 * radius, 0.6 if len(nodes) > 24 else 1.0, 1.0)


def _spine(rig: Rig, spine: Array, colour: Array) -> Instances:
    bones = rig.skeleton
    if not bones.coiled:
        return rods(SPINE, spine[:-1], spine[1:], 0.24 * bones.size, colour)
    if len(spine) > 50:  # The parts cover nearly all of it, so half as many rods will do.
        spine = np.concatenate([spine[:4], spine[4:-3:2], spine[-3:]])
    instances = rods(SPINE, spine[:-1], spine[1:], 0.32 * bones.size, colour)
    return replace(instances, models=(*instances.models[:-1], TAIL))


def _legs(size: float, facing: float, colour: Array) -> Instances:
    yaws = facing * 0.6 + np.array([0, math.pi])
    hips = np.stack([np.cos(yaws), np.sin(yaws), 0 * yaws], axis=1) * 0.25 * SPACING * size
    hips[:, 2] = LEG_LENGTH * size
    return Instances(
        (LEG, LEG),
        hips,
        rotation_axes(yaws, np.zeros(2), np.full(2, size)),
        np.tile(colour, (2, 1)),
        0 * yaws,
    )
