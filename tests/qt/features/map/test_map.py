import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from support.core_docks import IMP, SITTER, has, pixels, place_of

from corewin_py.qt.features.coreview.page import STAY_PUT
from corewin_py.qt.features.map.glyphs import Glyph, atlas
from corewin_py.qt.features.map.palette import rgb
from corewin_py.redcode.rules import Rules

Key = Qt.Key
# Each instruction leaves one mark, 500 cells or more from the code and the lines drawn round it.
MARKER = """;name Marker
    mov.ab #1, 1000
    nop    >1500, <2000
    seq    2500, 2500
    dat    0
    jmp    0
"""
LONE_WRITE = "mov.ab #1, 654321\njmp 0"


def glyph_at(core, address):
    tile = core.tile(address)
    strength = np.abs(tile - core.rgb("grid")).sum(axis=-1) * (atlas(len(tile)).body == 1)
    shape = strength > strength.max() * 0.6
    choices = (Glyph.SQUARE, Glyph.CROSS, Glyph.PLUS, Glyph.MINUS, Glyph.DOT)
    return min(choices, key=lambda glyph: np.abs(atlas(len(tile)).strokes[glyph] - shape).sum())


def brightness(core, address):
    return np.abs(core.tile(address)[:-1, :-1] - core.rgb("grid")).sum()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_each_event_has_its_glyph_in_its_warriors_colour(show_core, theme):
    core = show_core(MARKER, IMP, positions=(0, 4000))
    core.session.theme.choose(theme)
    core.step(2000)
    marks = {1000: Glyph.CROSS, 1501: Glyph.PLUS, 2001: Glyph.MINUS, 2502: Glyph.DOT, 4100: Glyph.SQUARE}
    assert {address: glyph_at(core, address) for address in marks} == marks
    assert has(core.tile(1000), core.rgb(0), 1) and has(core.tile(4100), core.rgb(1), 1)
    assert has(core.tile(7000), core.rgb("grid")) and not has(core.tile(7000), core.rgb(0), 40)


def test_next_processes_are_red_and_the_others_show_too(show_core):
    core = show_core("spl 1000\njmp 0", SITTER, positions=(0, 4000))
    core.step(1)
    assert has(core.tile(1), core.rgb("next")) and has(core.tile(4000), core.rgb("next"))
    assert has(core.tile(1000), core.rgb(0), 1) and has(core.tile(1000), (255, 255, 255))


def test_breakpoints_show_and_every_tracked_copy_is_lit(show_core):
    core = show_core()
    core.do(lambda debugger: (debugger.track(103), debugger.add_breakpoint(7000)))
    core.step(600)
    lit = rgb(core.session.theme.colour("tracked"))
    assert all(has(core.tile(address), lit) for address in range(203, 500, 44))
    assert not has(core.tile(205), lit, 30)
    assert has(core.tile(7000), core.rgb("text"))


def test_a_click_moves_the_last_used_view_whose_range_is_underlined(show_core):
    core = show_core()
    core.click(core.other.table.viewport(), place_of(core.other.table, 4002))
    assert not has(core.tile(6005), core.rgb("text"))
    core.click(core.canvas.viewport(), core.canvas.position_of(6000))
    assert core.other.shows(6000) and core.view.shows(100)
    assert core.session.selection.address == 6000
    assert has(core.tile(6005), core.rgb("text"))


def test_the_wheel_zooms_about_the_pointer_and_dragging_pans(show_core):
    core = show_core()
    view, point = core.canvas.viewport(), core.canvas.position_of(4200)
    assert not core.session.actions["zoom_out"].isEnabled()
    for _ in range(8):
        core.wheel(view, point, 1)
    assert core.canvas.map_data.frame.pitch == 64
    assert core.canvas.map_data.frame.address_at(point.x(), point.y()) == 4200
    assert not core.session.actions["zoom_in"].isEnabled()
    before = core.canvas.position_of(4200)
    core.drag(view, QPoint(100, 100), QPoint(228, 100))
    assert core.canvas.position_of(4200) == before + QPoint(128, 0)
    assert core.session.selection.address is None
    core.trigger("zoom_fit")
    assert len(core.canvas.map_data.frame.addresses) == 8000


def test_a_lone_write_in_a_huge_core_shows_and_can_be_zoomed_to(show_core):
    core = show_core(LONE_WRITE, rules=Rules(core_size=2_000_000), positions=(0,))
    core.step(5000)
    assert core.canvas.map_data.frame.layout.span > 1
    assert has(core.tile(654321), core.rgb(0), 1)
    view, point = core.canvas.viewport(), core.canvas.position_of(654321)
    assert core.tip(view, point).startswith("654321")
    while core.canvas.map_data.frame.pitch < 64:
        core.wheel(view, point, 1)
    assert core.canvas.map_data.frame.address_at(point.x(), point.y()) == 654321
    core.trigger("zoom_fit")
    core.click(view, point)
    assert core.session.selection.address == 654321 and core.view.shows(654321)


def test_the_tooltip_tells_of_the_cell_and_keeps_names_as_text(show_core):
    core = show_core(";name <b>x</b>\nbomb dat #7\nstart mov bomb, 999\njmp 0\nend start", positions=(0,))
    core.step(4)
    assert core.tip(core.canvas.viewport(), core.canvas.position_of(1000)).splitlines()[:3] == [
        "1000   bomb   DAT.F #0, #7",
        "Written by <b>x</b>, 3 steps ago",
        "<b>x</b>, line 2: bomb dat #7",
    ]


def test_a_row_width_lines_up_a_bombers_step(show_core):
    core = show_core()
    core.map.controls.row_width.setFocus()
    core.map.controls.row_width.selectAll()
    core.enter("101")
    assert core.canvas.position_of(50).x() == core.canvas.position_of(50 + 3 * 101).x()
    assert "101 a row" in core.map.controls.caption.text()


def test_colour_by_opcode_and_heat_and_fading(show_core):
    core = show_core()
    core.step(11000)
    old, new = 1103, 7103
    assert brightness(core, old) == brightness(core, old + 2000)
    core.trigger("map_fade")
    assert brightness(core, old) < brightness(core, new)
    core.trigger("map_fade")
    core.choose(core.map.controls.colour_by, "Opcode")
    assert "SPL" in [entry.text for entry in core.map.legend.entries]
    assert not has(core.tile(old), core.rgb(0), 20)
    assert np.array_equal(core.tile(old), core.tile(old + 2000))
    core.choose(core.map.controls.colour_by, "Heat")
    assert not np.array_equal(core.tile(old), core.tile(new))
    core.trigger("map_legend")
    assert not core.map.legend.isVisible()


def test_the_keys_walk_and_zoom(show_core):
    core = show_core()
    core.click(core.canvas.viewport(), core.canvas.position_of(0))
    row = core.canvas.map_data.frame.layout.row
    for key in (Key.Key_Down, Key.Key_Right, Key.Key_Plus, Key.Key_Plus, Key.Key_Up, Key.Key_Up):
        core.press(key)
    assert core.session.selection.address == 8001 - row and core.view.shows(8001 - row)
    assert core.canvas.camera.zoom == 2 and core.canvas.rect().contains(core.canvas.position_of(8001 - row))
    core.press(Key.Key_0)
    assert core.canvas.camera.zoom == 0


def test_only_the_chosen_events_are_drawn(show_core):
    core = show_core(MARKER, SITTER, positions=(0, 4000))
    core.session.settings.set("map/events", ["WRITTEN"])
    core.step(2000)
    assert brightness(core, 1000) > brightness(core, 1501) == brightness(core, 7000)


def test_going_back_gives_the_same_picture(show_core):
    core = show_core()
    for dock in core.views.docks:
        dock.set_follow(STAY_PUT)
    core.step(900)
    before = pixels(core.canvas.viewport())
    core.step(5000)
    assert not np.array_equal(pixels(core.canvas.viewport()), before)
    core.do(lambda debugger: debugger.seek(900))
    assert np.array_equal(pixels(core.canvas.viewport()), before)


def test_a_smaller_core_takes_the_place_of_a_zoomed_one(show_core):
    core = show_core()
    core.click(core.canvas.viewport(), core.canvas.position_of(7000))
    core.trigger("zoom_in")
    assert core.session.battle.change(
        paths=core.session.battle.paths[:1], rules=Rules(core_size=16), positions=None
    )
    core.settle()
    assert sorted(core.canvas.map_data.frame.addresses) == list(range(16))
    assert len(core.table.lines) <= 16 and core.table.top < 16


def test_eight_x16_warriors_each_light_their_writes(show_core):
    places = range(0, 16000, 2000)
    core = show_core(*["mov #1 1000\njmp 0"] * 8, rules=Rules.preset("x16"), positions=places)
    core.step(8000)
    for warrior, place in enumerate(places):
        foreground = core.tile(place + 1000)[0, 0]
        assert min(range(8), key=lambda each: angle(foreground, core.rgb(each), core.rgb("grid"))) == warrior


def angle(foreground, colour, background):
    one, other = np.subtract(foreground, background), np.subtract(colour, background)
    return -(one @ other) / np.linalg.norm(one) / np.linalg.norm(other)


def test_each_tracker_has_its_own_colour(show_core):
    core = show_core()
    core.do(lambda debugger: (debugger.track(103), debugger.track(4002), debugger.step(12)))
    first, second = (core.session.theme.tracker(id).getRgb()[:3] for id in (1, 2))
    assert has(core.tile(107), first, 1) and not has(core.tile(107), second, 30)
    core.do(lambda debugger: debugger.move_process(1, 0, 5000))
    assert has(core.tile(4002), second, 1) and not has(core.tile(4002), first, 30)
