import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from support.core_docks import BOMBER, IMP, SITTER, has, pixels, place_of

from corewin_py.qt.features.coreview.columns import Line, origin_text
from corewin_py.qt.features.coreview.fill import FillDialog
from corewin_py.qt.features.coreview.page import STAY_PUT
from corewin_py.redcode.assembler.assemble import assemble
from corewin_py.redcode.rules import Rules

Key, Modifier = Qt.Key, Qt.KeyboardModifier
CONTROL, SHIFT = Modifier.ControlModifier, Modifier.ShiftModifier


def line_at(core, address):
    return core.table.lines[core.table.row_of(core.table.raster.index(address))]


def row_pixels(core, address):
    y = place_of(core.table, address).y()
    return pixels(core.table.viewport())[y - 5 : y + 6]


def select(core, address, modifier=Modifier.NoModifier):
    core.click(core.table.viewport(), place_of(core.table, address), modifier)


def go_to(core, text):
    core.table.setFocus()
    core.press(Key.Key_G, CONTROL)
    core.enter(text)


def text_at(core, address):
    return core.look(lambda debugger: debugger.cell(address).text(debugger.core_size))


def test_a_row_has_label_instruction_owner_processes_and_source_also_in_a_copy(show_core):
    core = show_core()
    core.step(6)
    assert line_at(core, 100) == Line("100", "top", "ADD.AB", "#4,", "$3", "×1", "top add.ab #4, bomb")
    assert line_at(core, 107) == Line("107", "bomb", "DAT.F", "#0,", "#4", "", "bomb dat #0, #0")
    assert has(row_pixels(core, 107), core.rgb(0)) and not has(row_pixels(core, 105), core.rgb(0))


def test_every_column_fits_in_380_pixels(show_core):
    core = show_core(";name Long\nlonger mov.ab -3999, -3999", positions=(7000,))
    core.view.setFloating(True)
    core.view.resize(380, 240)
    core.qtbot.waitUntil(lambda: core.view.width() == 380)
    core.settle()
    columns = core.table.columns
    assert columns.characters(columns.label, columns.opcode) > 4
    assert columns.characters(columns.b, columns.tags) >= len("$-3999")
    assert columns.characters(columns.source, columns.end) >= 3


def test_it_follows_a_warrior_or_whoever_is_next_or_stays_put(show_core):
    core = show_core(IMP, SITTER, positions=(100, 4000))
    core.step(200)
    assert core.view.shows(200) and core.other.shows(4000)
    core.choose(core.view.header.follow, "Next to run")
    core.step(1)
    assert core.view.shows(4000)
    core.choose(core.view.header.follow, "Stay put")
    core.step(1)
    assert core.view.shows(4000)


def test_a_following_view_can_be_scrolled_away_until_the_next_step(show_core):
    core = show_core()
    core.wheel(core.table.viewport(), QPoint(50, 20), 40)
    assert 7900 < core.table.top < 8000
    core.do(lambda debugger: debugger.add_breakpoint(50))
    assert 7900 < core.table.top < 8000
    core.step(1)
    assert core.view.shows(101)


def test_moving_a_view_during_a_run_makes_it_stay_put(show_core):
    core = show_core(IMP, positions=(0,))
    core.session.engine.set_speed(200)
    core.session.engine.run()
    QTest.mouseClick(core.canvas.viewport(), Qt.MouseButton.LeftButton, pos=core.canvas.position_of(6000))
    engine = core.session.engine
    steps = engine.snapshot.status.steps
    core.qtbot.waitUntil(
        lambda: engine.up_to_date and engine.snapshot.status.steps > steps + 2, timeout=60_000
    )
    core.session.engine.pause()
    core.settle()
    assert core.view.shows(6000) and core.view.header.follow.currentText() == "Stay put"


def test_the_keys_scroll_round_the_ends_of_a_huge_core(show_core):
    core = show_core(IMP, rules=Rules(core_size=3_000_000), positions=(0,))
    go_to(core, "1")
    for _ in range(3):
        core.press(Key.Key_Up)
    assert core.session.selection.address == 2_999_998
    assert [line_at(core, address).address for address in (2_999_999, 0)] == ["2999999", "0"]
    core.press(Key.Key_PageUp)
    assert core.view.shows(2_999_998 - core.table.rows)
    core.table.verticalScrollBar().setValue(1_500_000)
    core.settle()
    assert core.table.lines[0].address == "1500000"


@pytest.mark.parametrize(
    ("text", "address"), [("$1F40-1", 7999), ("sit+2*3", 4008), (".+500", 600), ("pc", 100)]
)
def test_go_to_takes_an_expression(show_core, text, address):
    core = show_core()
    go_to(core, text)
    assert core.view.shows(address) and core.session.selection.address == address and core.table.hasFocus()


def test_go_to_says_what_is_wrong_and_moves_nothing(show_core):
    core = show_core()
    go_to(core, "nowhere")
    assert core.view.error_label.isVisible() and "nowhere" in core.view.error_label.text()
    assert core.view.shows(100) and core.view.header.go_to.hasFocus()
    core.press(Key.Key_Escape)
    assert (
        not core.view.error_label.isVisible() and core.table.hasFocus() and not core.view.header.go_to.text()
    )


@pytest.mark.parametrize(
    ("source", "room", "text"),
    [
        ("top spl 1 ; two", 40, " 17: top spl 1 ; two"),
        ("top spl 1 ; two", 20, " 17"),
        ("spl top, <STEP", 14, " 17: top, <ST…"),
        ("spl top", 5, " 17"),
        ("spl top", 2, ""),
    ],
)
def test_a_narrow_view_keeps_the_part_of_the_source_that_the_row_lacks(source, room, text):
    assert origin_text(17, Line("0", "", "SPL.B", "$1,", "$0", "", source), room) == text


def test_numbers_are_signed_or_not(show_core):
    core = show_core()
    assert line_at(core, 102).a == "$-2,"
    core.trigger("signed_numbers")
    assert line_at(core, 102).a == "$7998,"


def test_the_next_instructions_targets_are_marked_and_reachable(show_core):
    core = show_core()
    core.step(602)
    tags = slice(int(core.table.columns.tags), int(core.table.columns.source))
    assert has(row_pixels(core, 103)[:, tags], core.rgb("ok"))
    assert not has(row_pixels(core, 102)[:, tags], core.rgb("ok"))
    button = core.view.header.targets["B"]
    assert button.text() == "B 507"
    core.click(button, button.rect().center())
    assert core.session.selection.address == 507 and has(row_pixels(core, 507)[:, tags], core.rgb("accent"))
    core.press(Key.Key_BracketLeft, CONTROL)
    assert core.session.selection.address == 103


def test_an_instruction_is_edited_in_place_and_a_mistake_loses_nothing(show_core):
    core = show_core()
    core.double_click(core.table.viewport(), place_of(core.table, 102))
    assert core.table.editor.hasFocus() and core.table.editor.text() == "JMP.B $-2, $0"
    core.enter("spl nowhere")
    assert "nowhere" in core.view.error_label.text() and core.table.editor.text() == "spl nowhere"
    assert text_at(core, 102) == "JMP.B $-2, $0"
    core.table.editor.selectAll()
    core.enter("spl top, <5")
    assert text_at(core, 102) == "SPL.B $-2, <5" and line_at(core, 102).opcode == "SPL.B"
    assert core.table.hasFocus() and not core.view.error_label.isVisible()
    core.press(Key.Key_F2)
    QTest.keyClicks(core.table.editor, "dat 1")
    core.press(Key.Key_Escape)
    assert text_at(core, 102) == "SPL.B $-2, <5" and not core.table.editor.isVisible()


def test_a_dragged_range_is_copied_as_redcode_that_assembles(show_core):
    core = show_core()
    core.drag(core.table.viewport(), place_of(core.table, 103), place_of(core.table, 100))
    assert (core.session.selection.address, core.session.selection.count) == (100, 4)
    core.table.copy()
    core.settle()
    assert (
        assemble(QApplication.clipboard().text(), Rules()).instructions
        == assemble(BOMBER, Rules()).instructions
    )


def test_a_range_is_filled(show_core):
    core = show_core()
    select(core, 104)
    core.press(Key.Key_Down, SHIFT)
    select(core, 106, SHIFT)
    core.trigger("fill_core")
    dialog = core.view.findChild(FillDialog)
    assert (dialog.start.text(), dialog.count.text()) == ("104", "3")
    QTest.keyClicks(dialog.text, "spl 1, 2, 3\r")
    core.settle()
    assert dialog.isVisible() and dialog.error_label.text()
    dialog.text.setText("spl #1, 2")
    QTest.keyClick(dialog.text, Key.Key_Return)
    core.settle()
    assert [line_at(core, address).opcode for address in range(103, 108)] == [
        "DAT.F",
        *["SPL.B"] * 3,
        "DAT.F",
    ]


def test_search_goes_from_match_to_match_both_ways(show_core):
    core = show_core()
    select(core, 100)
    core.press(Key.Key_F, CONTROL)
    core.enter("jmp")
    found = [core.session.selection.address]
    for modifier in (Modifier.NoModifier, Modifier.NoModifier, SHIFT):
        core.press(Key.Key_F3, modifier)
        found.append(core.session.selection.address)
    assert found == [102, 4002, 102, 4002]
    core.enter(".x")
    assert core.view.error_label.text() == "No cell matches"
    core.press(Key.Key_Escape)
    assert not core.view.search_bar.isVisible() and core.table.hasFocus()


def test_double_clicking_the_source_asks_for_its_line(show_core):
    core = show_core()
    with core.qtbot.waitSignal(core.session.selection.show_source) as asked:
        core.double_click(core.table.viewport(), place_of(core.table, 101, "source"))
    assert asked.args == [0, 3]


def test_views_are_added_closed_and_remembered(show_core):
    core = show_core()
    for _ in range(3):
        core.trigger("new_core_view")
    assert [dock.number for dock in core.views.docks if dock.table.lines] == [1, 2, 3, 4, 5]
    assert core.views.docks[4].table.hasFocus()
    core.session.selection.show_address.emit(2000)
    core.settle()
    assert [dock.number for dock in core.views.docks if dock.shows(2000)] == [5]
    core.views.docks[4].close()
    core.views.docks[2].close()
    core.choose(core.view.header.follow, "Sitter")
    core.session.close()
    again = show_core()
    assert {dock.number: dock.follow for dock in again.views.docks} == {1: 1, 2: 1, 4: STAY_PUT}
    again.session.docks.reset()
    assert {dock.number: dock.follow for dock in again.views.docks} == {1: 0, 2: 1}


def test_in_a_volume_it_speaks_in_vectors_and_shows_headings(show_core):
    core = show_core("trn [0,0,-1]\nnop 0", rules=Rules.preset("volume"), positions=(19,))
    assert [(line.address, line.a, line.processes) for line in core.table.lines if line.source] == [
        ("[19,0,0]", "$[0,0,-1],", "1 +x"),
        ("[20,0,0]", "$[0,0,0],", ""),
    ]
    core.step(1)
    assert [(line.address, line.processes) for line in core.table.lines if line.processes] == [
        ("[19,0,9]", "1 -z")
    ]
    go_to(core, "[18,5,5]")
    for _ in range(3):
        core.press(Key.Key_Down, SHIFT)
    core.trigger("fill_core")
    QTest.keyClicks(core.view.findChild(FillDialog).text, "nop 0\r")
    core.settle()
    assert [line.address for line in core.table.lines if line.opcode == "NOP.F"] == [
        f"[{x},5,5]" for x in range(18, 22)
    ]


def test_flat_out_four_views_show_every_snapshot(show_core):
    core = show_core(IMP, rules=Rules(max_cycles=10**9, early_draw=False), positions=(0,))
    for _ in range(2):
        core.trigger("new_core_view")
    behind = []

    def compare(snapshot):
        behind.append([dock.table.page.position.steps != snapshot.status.steps for dock in core.views.docks])

    core.session.engine.published.connect(compare)
    core.session.engine.run()
    core.qtbot.waitUntil(lambda: len(behind) >= 6, timeout=60_000)
    assert behind[:6] == [[False] * 4] * 6


@pytest.mark.parametrize("rules", [Rules(dialect="88"), Rules.preset("x16")], ids=["88", "x16"])
def test_the_text_offered_for_editing_assembles_in_other_dialects(show_core, rules):
    core = show_core("add #4, 3", rules=rules, positions=(100,))
    select(core, 100)
    core.press(Key.Key_Return)
    core.press(Key.Key_End)
    core.enter("0")
    assert text_at(core, 100) == "ADD.AB #4, $30"
