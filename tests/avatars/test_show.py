import numpy as np
import pytest
from support.creatures import COLOURS, SITTER, SWEEP, battle, scene_after

from corewin_py import Debugger, Rules
from corewin_py.avatars.body import Damage, Kind, Look
from corewin_py.avatars.camera import QUIET_SECONDS, Lens
from corewin_py.avatars.effects import FLIGHT_SECONDS, MOST_FLIGHTS
from corewin_py.avatars.forms import HUBS, LEG, WRECK
from corewin_py.avatars.frame import BLOT, PLACE, Blot
from corewin_py.avatars.heads import Mood, head
from corewin_py.avatars.rig import fittings
from corewin_py.avatars.scene import read_scene
from corewin_py.avatars.show import Show
from corewin_py.avatars.skeleton import MOST_PARTS, skeleton

TICK = 1 / 20
BOMB_ONCE = "mov.i 2, 101\njmp 0\ndat 0"
KILLER = "mov.i 2, 100\njmp 0\ndat 0"


def play(show, seconds):
    for _ in range(round(seconds / TICK)):
        show.advance(TICK)
    return show.frame()


def rest(show):
    for _ in range(400):
        if not show.moving:
            return show.frame()
        show.advance(TICK)
    raise AssertionError("the show never came to rest")


def start(debugger, steps, still=False, with_field=False):
    """A show that has seen the battle go from its start to a step."""
    show = Show(scene_after(debugger, 0, with_field), COLOURS, still)
    show.take(scene_after(debugger, steps, with_field), COLOURS)
    return show


def place_of(frame, warrior, part):
    return frame.handles.places[(frame.handles.parts == (warrior, part)).all(axis=1)][-1]


def test_eight_parts_stand_in_a_column_and_nine_coil():
    assert not skeleton(8).nodes[:, :2].any()
    assert np.ptp(skeleton(9).nodes[:, 0]) > 1
    around = np.unwrap(np.arctan2(*skeleton(100).nodes[10:, :2].T))
    assert np.ptp(around) > 4 * np.pi


@pytest.mark.parametrize("parts", [1, 4, 8, 9, 13, 30, 100, MOST_PARTS])
def test_a_body_runs_down_from_its_head_with_room_for_each_part(parts):
    bones = skeleton(parts)
    assert (np.diff([bones.head[2], *bones.nodes[:, 2], 0]) < 0).all()
    apart = np.linalg.norm(bones.nodes[:, None] - bones.nodes, axis=2) + 9 * np.identity(parts)
    assert apart.min() > 1.2 * bones.size


def test_every_look_differs_in_shape():
    looks = [Look(kind, damage, damage and 1) for kind in Kind for damage in (None, *Damage)]
    shapes = {look: frozenset(fitting.form for fitting in fittings(look)) for look in looks}
    whole = [shape for look, shape in shapes.items() if look.damage is not Damage.SMASHED]
    assert len(set(whole)) == len(whole)
    assert not {shape for look, shape in shapes.items() if look.damage is Damage.SMASHED} & set(whole)


def test_the_part_that_ran_glows_until_another_does():
    frame = rest(start(battle("dwarf", SITTER), 3))
    glowing = {form for form, glow in zip(frame.pieces.forms, frame.pieces.glows, strict=True) if glow}
    assert glowing & set(HUBS.values()) == {HUBS[Kind.CLAW], HUBS[Kind.JOINT]}


def test_a_shot_flies_from_part_to_part_and_the_damage_shows_when_it_lands():
    show = start(battle(BOMB_ONCE, SITTER), 2, still=True)
    frame = show.frame()
    assert frame.lights[-1, PLACE] == pytest.approx(place_of(frame, 0, 0))
    assert WRECK not in play(show, FLIGHT_SECONDS - 2 * TICK).pieces.forms
    frame = play(show, 3 * TICK)
    assert WRECK in frame.pieces.forms
    (ring,) = frame.lights[frame.lights[:, BLOT] == Blot.RING]
    assert ring[PLACE] == pytest.approx(place_of(frame, 1, 1))


def test_on_the_map_a_creature_stands_over_its_cell_and_shots_land_on_cells():
    show = start(battle(BOMB_ONCE, SITTER), 1, still=True, with_field=True)
    frame, grid = rest(show), show.scene.field.grid
    pads = frame.marks[frame.marks[:, BLOT] == Blot.PAD]
    assert pads[:, PLACE] == pytest.approx(np.array([grid.place(1), grid.place(100)]))
    (ring,) = frame.lights[frame.lights[:, BLOT] == Blot.RING]
    assert ring[PLACE] == pytest.approx(grid.place(101))


def test_the_drawing_samples_a_storm_of_hits():
    show = start(battle(SWEEP.format(bomb="spl 0"), "jmp 0\nfor 99\nnop 1\nrof"), 400)
    lights = play(show, 1).lights
    assert show.scene.creatures[0].hits_made > 90
    assert 0 < (lights[:, BLOT] == Blot.RING).sum() <= MOST_FLIGHTS
    assert show.frame().labels[0][0].counts == f"1 process · {show.scene.creatures[0].hits_made} hits"


def test_a_knockout_is_slow_and_the_camera_swings_to_it():
    debugger = battle(KILLER, SITTER)
    show = start(debugger, 2)
    standing, wide = show.frame().handles.places[:, 2].max(), show.director.camera
    assert place_of(play(show, 1.5), 1, 0)[2] > standing / 2
    assert show.frame().caption == ""
    play(show, 2)
    assert show.director.camera.x > 3
    assert show.director.camera.above < wide.above
    frame = rest(show)
    assert frame.handles.places[frame.handles.parts[:, 0] == 1, 2].max() < 1.8
    assert head(Kind.EYE, Mood.OUT) in frame.pieces.forms
    assert (frame.labels[1][0].state, frame.caption) == ("knocked out", "Unknown wins")


def test_going_back_shows_what_opening_there_shows():
    debugger = battle(KILLER, SITTER)
    show = start(debugger, 2, still=True)
    rest(show)
    show.take(scene_after(debugger, 1), COLOURS)
    back, fresh = rest(show), Show(read_scene(debugger), COLOURS, still=True).frame()
    assert back.pieces.forms == fresh.pieces.forms
    assert back.pieces.places == pytest.approx(fresh.pieces.places)
    assert back.lights == pytest.approx(fresh.lights)


def test_a_converted_creature_slides_into_its_captors_shape_and_colour():
    show = start(battle("imp", SITTER), 600)
    assert HUBS[Kind.GEAR] in play(show, 0.5).pieces.forms
    frame = rest(show)
    assert set(frame.pieces.forms) & set(HUBS.values()) == {HUBS[Kind.CLAW]}
    legs = frame.pieces.colours[[form is LEG for form in frame.pieces.forms]]
    assert legs == pytest.approx(np.tile(COLOURS[0], (4, 1)))
    assert frame.labels[1][0].state.startswith("converted → Imp")
    assert set(map(tuple, frame.handles.parts.tolist())) == {(0, 0), (1, 0)}
    assert show.part(1, 0) == show.part(0, 0)


def test_the_camera_pushes_in_when_a_process_dies():
    debugger = battle(SITTER, "spl 0\ndat 0")
    show = Show(scene_after(debugger, 2), COLOURS)
    wide = show.director.camera
    show.take(scene_after(debugger, 12), COLOURS)
    play(show, 1)
    assert show.director.camera.x > 0.5
    rest(show)
    assert (show.director.camera.x, show.director.camera.across) == (wide.x, wide.across)


def test_the_camera_sways_while_the_battle_runs_unless_motion_is_reduced():
    for still in (False, True):
        show = start(battle("dwarf", "imp"), 10, still)
        before = show.director.camera
        play(show, 1)
        assert (show.director.camera == before) == still


def test_the_user_keeps_the_camera_for_a_few_quiet_seconds():
    show = start(battle("dwarf", "imp"), 10)
    show.director.orbit(1.0, 0.2)
    show.director.zoom(2)
    taken = show.director.camera
    play(show, QUIET_SECONDS - 0.2)
    assert show.director.camera == taken
    play(show, 4)
    assert abs(show.director.camera.azimuth) < 0.3


def test_a_repeated_scene_sets_nothing_moving():
    debugger = battle("dwarf", "imp")
    show = start(debugger, 10)
    rest(show)
    show.take(read_scene(debugger), COLOURS)
    assert not show.moving


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("warriors", [1, 2, 3, 5, 8])
def test_the_wide_view_holds_every_creature(warriors, flat):
    show = Show(read_scene(battle(*["hybrid"] * warriors, positions=range(0, 900 * warriors, 900))), COLOURS)
    for size in ((500, 300), (1300, 600), (400, 700)):
        pixels = Lens(show.director.camera, *size, flat).project(show.frame().handles.places)[0]
        assert ((pixels > 0) & (pixels < size)).all()


def test_the_matrix_for_opengl_projects_as_the_lens_does():
    show = start(battle("dwarf", "paper"), 10)
    lens, places = Lens(show.director.camera, 800, 500, flat=False), play(show, 1).pieces.places
    clip = np.insert(places, 3, 1, axis=1) @ lens.matrix().T
    assert (clip[:, :2] / clip[:, 3:] * (1, -1) + 1) * (400, 250) == pytest.approx(lens.project(places)[0])


def test_a_very_long_body_is_thinned_but_counted_whole():
    rules = Rules(max_length=1000)
    debugger = battle("nop <1001, 0\njmp 0", "jmp 0\nfor 999\nnop 1\nrof", positions=(0, 1000), rules=rules)
    show = start(debugger, 2)
    frame = rest(show)
    assert (frame.handles.parts[:, 0] == 1).sum() <= MOST_PARTS
    assert frame.labels[1][0].health == 0.999
    assert show.part(1, MOST_PARTS - 1)[1].cell.address == 1996


@pytest.mark.parametrize("with_field", [False, True])
def test_an_empty_core_and_a_warrior_without_code_have_frames(with_field):
    debugger = Debugger([], Rules())
    show = Show(read_scene(debugger, with_field), COLOURS)
    assert show.frame().caption == "Open warriors, or choose a pairing"
    debugger.add_process(0, 50)
    show.take(read_scene(debugger, with_field), COLOURS)
    assert len(show.frame().labels) == 1
    debugger.step(1)
    show.take(read_scene(debugger, with_field), COLOURS)
    assert rest(show).labels[0][0].state == "knocked out"
