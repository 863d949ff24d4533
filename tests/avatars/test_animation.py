from itertools import compress

import numpy as np
import pytest
from support.creatures import COLOURS, SITTER, SWEEP, battle, scene_after

from corewin_py import Debugger, Rules
from corewin_py.avatars.animation import Animation
from corewin_py.avatars.body import Appearance, Damage, Kind
from corewin_py.avatars.camera import USER_CONTROL_SECONDS, Projection
from corewin_py.avatars.effects import FLIGHT_SECONDS, MAX_FLIGHTS
from corewin_py.avatars.frame import KIND, POSITION, Particle
from corewin_py.avatars.heads import Mood, head
from corewin_py.avatars.models import LEG, SEGMENTS, WRECK
from corewin_py.avatars.rig import attachments
from corewin_py.avatars.scene import read_scene
from corewin_py.avatars.skeleton import MAX_PARTS, skeleton

TICK = 1 / 20
BOMB_ONCE = "mov.i 2, 101\njmp 0\ndat 0"
KILLER = "mov.i 2, 100\njmp 0\ndat 0"


def play(animation, seconds):
    for _ in range(round(seconds / TICK)):
        animation.advance(TICK)
    return animation.frame()


def rest(animation):
    for _ in range(400):
        if not animation.moving:
            return animation.frame()
        animation.advance(TICK)
    raise AssertionError("the animation never came to rest")


def start(debugger, steps, reduced_motion=False, with_map=False):
    """An animation that has followed the battle go from its start to a step."""
    animation = Animation(scene_after(debugger, 0, with_map), COLOURS, reduced_motion)
    animation.set_scene(scene_after(debugger, steps, with_map), COLOURS)
    return animation


def position_of(frame, warrior, part):
    return frame.targets.positions[(frame.targets.parts == (warrior, part)).all(axis=1)][-1]


def test_eight_parts_stand_in_a_column_and_nine_coil():
    assert not skeleton(8).nodes[:, :2].any()
    assert np.ptp(skeleton(9).nodes[:, 0]) > 1
    around = np.unwrap(np.arctan2(*skeleton(100).nodes[10:, :2].T))
    assert np.ptp(around) > 4 * np.pi


@pytest.mark.parametrize("parts", [9, 14, 20])
def test_papers_stones_and_scanners_differ_in_outline_with_room_for_each_part(parts):
    ring, pairs, coil = (skeleton(parts, crest) for crest in (Kind.ARM, Kind.GEAR, Kind.EYE))
    assert [bones.coiled for bones in (ring, pairs, coil)] == [False, False, True]
    assert np.ptp(ring.nodes[:, 0]) > 2 * np.ptp(pairs.nodes[:, 0]) > 0
    for bones in (ring, pairs):
        apart = np.linalg.norm(bones.nodes[:, None] - bones.nodes, axis=2) + 9 * np.identity(parts)
        assert apart.min() > 1.2 * bones.size


@pytest.mark.parametrize("parts", [1, 4, 8, 9, 13, 30, 100, MAX_PARTS])
def test_a_body_runs_down_from_its_head_with_room_for_each_part(parts):
    bones = skeleton(parts)
    assert (np.diff([bones.head[2], *bones.nodes[:, 2], 0]) < 0).all()
    apart = np.linalg.norm(bones.nodes[:, None] - bones.nodes, axis=2) + 9 * np.identity(parts)
    assert apart.min() > 1.2 * bones.size


def test_every_appearance_differs_in_shape():
    appearances = [Appearance(kind, damage, damage and 1) for kind in Kind for damage in (None, *Damage)]
    shapes = {
        appearance: frozenset(attachment.model for attachment in attachments(appearance))
        for appearance in appearances
    }
    whole = [shape for appearance, shape in shapes.items() if appearance.damage is not Damage.SMASHED]
    assert len(set(whole)) == len(whole)
    assert not {shape for appearance, shape in shapes.items() if appearance.damage is Damage.SMASHED} & set(
        whole
    )


def test_the_part_that_ran_glows_until_another_does():
    frame = rest(start(battle("dwarf", SITTER), 3))
    glowing = {
        model for model, glow in zip(frame.instances.models, frame.instances.glows, strict=True) if glow
    }
    assert glowing & set(SEGMENTS.values()) == {SEGMENTS[Kind.CLAW], SEGMENTS[Kind.JOINT]}


def test_a_shot_flies_from_part_to_part_and_the_damage_shows_when_it_lands():
    animation = start(battle(BOMB_ONCE, SITTER), 2, reduced_motion=True)
    frame = animation.frame()
    assert frame.lights[-1, POSITION] == pytest.approx(position_of(frame, 0, 0))
    assert WRECK not in play(animation, FLIGHT_SECONDS - 2 * TICK).instances.models
    frame = play(animation, 3 * TICK)
    assert WRECK in frame.instances.models
    (ring,) = frame.lights[frame.lights[:, KIND] == Particle.RING]
    assert ring[POSITION] == pytest.approx(position_of(frame, 1, 1))


def test_on_the_map_a_creature_stands_over_its_cell_and_shots_land_on_cells():
    animation = start(battle(BOMB_ONCE, SITTER), 1, reduced_motion=True, with_map=True)
    frame, grid = rest(animation), animation.scene.core_map.grid
    pads = frame.decals[frame.decals[:, KIND] == Particle.PAD]
    assert pads[:, POSITION] == pytest.approx(np.array([grid.position(1), grid.position(100)]))
    (ring,) = frame.lights[frame.lights[:, KIND] == Particle.RING]
    assert ring[POSITION] == pytest.approx(grid.position(101))


def test_the_drawing_samples_a_storm_of_attacks():
    animation = start(battle(SWEEP.format(bomb="spl 0"), "jmp 0\nfor 99\nnop 1\nrof"), 400)
    lights = play(animation, 1).lights
    assert animation.scene.creatures[0].attack_count > 90
    assert 0 < (lights[:, KIND] == Particle.RING).sum() <= MAX_FLIGHTS
    assert (
        animation.frame().labels[0][0].counts
        == f"1 process · {animation.scene.creatures[0].attack_count} attacks"
    )


def test_a_knockout_is_slow_and_the_camera_swings_to_it():
    debugger = battle(KILLER, SITTER)
    animation = start(debugger, 2)
    standing, overview = animation.frame().targets.positions[:, 2].max(), animation.controller.camera
    assert position_of(play(animation, 1.5), 1, 0)[2] > standing / 2
    assert animation.frame().caption == ""
    play(animation, 2)
    assert animation.controller.camera.x > 3
    assert animation.controller.camera.above < overview.above
    frame = rest(animation)
    assert frame.targets.positions[frame.targets.parts[:, 0] == 1, 2].max() < 1.8
    assert head(Kind.EYE, Mood.OUT) in frame.instances.models
    assert (frame.labels[1][0].state, frame.caption) == ("knocked out", "Unknown wins")


def test_going_back_shows_what_opening_there_shows():
    debugger = battle(KILLER, SITTER)
    animation = start(debugger, 2, reduced_motion=True)
    rest(animation)
    animation.set_scene(scene_after(debugger, 1), COLOURS)
    back, fresh = rest(animation), Animation(read_scene(debugger), COLOURS, reduced_motion=True).frame()
    assert back.instances.models == fresh.instances.models
    assert back.instances.positions == pytest.approx(fresh.instances.positions)
    assert back.lights == pytest.approx(fresh.lights)


def test_a_converted_creature_takes_its_captors_body_but_keeps_its_own_head_and_legs():
    animation = start(battle("imp", SITTER), 600)
    assert SEGMENTS[Kind.GEAR] in play(animation, 0.5).instances.models
    frame = rest(animation)
    assert set(frame.instances.models) & set(SEGMENTS.values()) == {SEGMENTS[Kind.CLAW]}
    on_the_right = frame.instances.positions[:, 0] > 0
    colour_of = dict(
        compress(zip(frame.instances.models, frame.instances.colours, strict=True), on_the_right)
    )
    assert colour_of[SEGMENTS[Kind.CLAW]] == pytest.approx(COLOURS[0])
    assert {tuple(colour_of[model]) for model in (head(Kind.JOINT, Mood.DAZED), LEG)} == {COLOURS[1]}
    assert frame.labels[1][0].state.startswith("converted → Imp")
    assert set(map(tuple, frame.targets.parts.tolist())) == {(0, 0), (1, 0)}
    assert animation.part(1, 0) == animation.part(0, 0)


def test_the_camera_pushes_in_when_a_process_dies():
    debugger = battle(SITTER, "spl 0\ndat 0")
    animation = Animation(scene_after(debugger, 2), COLOURS)
    overview = animation.controller.camera
    animation.set_scene(scene_after(debugger, 12), COLOURS)
    play(animation, 1)
    assert animation.controller.camera.x > 0.5
    rest(animation)
    assert (animation.controller.camera.x, animation.controller.camera.across) == (
        overview.x,
        overview.across,
    )


def test_the_camera_sways_while_the_battle_runs_unless_motion_is_reduced():
    for reduced_motion in (False, True):
        animation = start(battle("dwarf", "imp"), 10, reduced_motion)
        before = animation.controller.camera
        play(animation, 1)
        assert (animation.controller.camera == before) == reduced_motion


def test_the_user_keeps_the_camera_for_a_few_quiet_seconds():
    animation = start(battle("dwarf", "imp"), 10)
    animation.controller.orbit(1.0, 0.2)
    animation.controller.zoom(2)
    taken = animation.controller.camera
    play(animation, USER_CONTROL_SECONDS - 0.2)
    assert animation.controller.camera == taken
    play(animation, 4)
    assert abs(animation.controller.camera.azimuth) < 0.3


def test_a_repeated_scene_sets_nothing_moving():
    debugger = battle("dwarf", "imp")
    animation = start(debugger, 10)
    rest(animation)
    animation.set_scene(read_scene(debugger), COLOURS)
    assert not animation.moving


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("warriors", [1, 2, 3, 5, 8])
def test_the_overview_holds_every_creature(warriors, flat):
    animation = Animation(
        read_scene(battle(*["hybrid"] * warriors, positions=range(0, 900 * warriors, 900))), COLOURS
    )
    for size in ((500, 300), (1300, 600), (400, 700)):
        pixels = Projection(animation.controller.camera, *size, flat).project(
            animation.frame().targets.positions
        )[0]
        assert ((pixels > 0) & (pixels < size)).all()


def test_the_matrix_for_opengl_projects_as_picking_does():
    animation = start(battle("dwarf", "paper"), 10)
    projection, positions = (
        Projection(animation.controller.camera, 800, 500, flat=False),
        play(animation, 1).instances.positions,
    )
    clip = np.insert(positions, 3, 1, axis=1) @ projection.matrix().T
    assert (clip[:, :2] / clip[:, 3:] * (1, -1) + 1) * (400, 250) == pytest.approx(
        projection.project(positions)[0]
    )


def test_a_very_long_body_is_thinned_but_counted_whole():
    rules = Rules(max_length=1000)
    debugger = battle("nop <1001, 0\njmp 0", "jmp 0\nfor 999\nnop 1\nrof", positions=(0, 1000), rules=rules)
    animation = start(debugger, 2)
    frame = rest(animation)
    assert (frame.targets.parts[:, 0] == 1).sum() <= MAX_PARTS
    assert frame.labels[1][0].health == 0.999
    assert animation.part(1, MAX_PARTS - 1)[1].cell.address == 1996


@pytest.mark.parametrize("with_map", [False, True])
def test_an_empty_core_and_a_warrior_without_code_have_frames(with_map):
    debugger = Debugger([], Rules())
    animation = Animation(read_scene(debugger, with_map), COLOURS)
    assert animation.frame().caption == "Open warriors, or choose a pairing"
    debugger.add_process(0, 50)
    animation.set_scene(read_scene(debugger, with_map), COLOURS)
    assert len(animation.frame().labels) == 1
    debugger.step(1)
    animation.set_scene(read_scene(debugger, with_map), COLOURS)
    assert rest(animation).labels[0][0].state == "knocked out"
