import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton
from support.clicks import click, click_cell, ok_button, pick, retype

from corewin_py.debug.breakpoints.settings import BreakpointSettings
from corewin_py.qt.features.breakpoints.dialog import BreakpointDialog
from corewin_py.qt.features.breakpoints.feature import install
from corewin_py.qt.features.breakpoints.rows import Column

Key = Qt.Key
SHIFT = Qt.KeyboardModifier.ShiftModifier
BOMB = 3


class Panel:
    def __init__(self, session, qtbot, settle, look):
        install(session)
        self.session, self.qtbot = session, qtbot
        self.settle, self.look = lambda: settle(session), lambda query: look(session, query)
        self.dock = session.docks.find("breakpoints")
        self.table = self.dock.table
        session.window.resizeDocks([self.dock], [260], Qt.Orientation.Vertical)
        qtbot.waitUntil(session.window.isActiveWindow)
        self.settle()

    def act(self, name, address=None, count=1):
        if address is not None:
            self.session.selection.select(address, count)
        self.session.actions[name].trigger()
        self.settle()

    def step(self, steps):
        self.session.engine.move(lambda debugger: debugger.step(steps))
        self.settle()

    def click(self, *cell, **how):
        click_cell(self.table, *cell, **how)
        self.settle()

    def press(self, key):
        self.table.setFocus()
        self.qtbot.keyClick(self.table, key)
        self.settle()

    def push(self, name):
        click(self.dock.findChild(QAbstractButton, name))
        self.settle()

    def sort(self, column):
        header = self.table.horizontalHeader()
        point = QPoint(header.sectionViewportPosition(column) + 20, 8)
        self.qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=point)
        self.settle()

    def text(self, row, column):
        return self.table.model().index(row, column).data()

    def column(self, column):
        return [self.text(row, column) for row in range(self.table.model().rowCount())]

    def states(self):
        return self.look(lambda debugger: [each.state() for each in debugger.breakpoints])

    @property
    def dialog(self):
        return next(
            (each for each in self.session.window.findChildren(BreakpointDialog) if each.isVisible()), None
        )

    def type(self, **texts):
        for name, text in texts.items():
            retype(self.dialog.form.fields[name], text)
        self.settle()

    def ok(self):
        click(ok_button(self.dialog))
        self.settle()
        assert self.dialog is None


@pytest.fixture
def panel(make_session, qtbot, settle, look):
    return Panel(
        make_session("dwarf", ";name <b>Sitter</b>\njmp 0", positions=[0, 4000]), qtbot, settle, look
    )


@pytest.fixture
def tracked(panel):
    """Dwarf's bomb, thrown three times."""
    panel.act("track", BOMB)
    panel.step(18)
    panel.click(0, Column.ARROW)
    return panel


def test_it_says_what_would_fill_it(panel):
    assert panel.dock.hint.isVisible()
    assert not panel.dock.findChild(QAbstractButton, "delete").isEnabled()
    assert not panel.dock.findChild(QAbstractButton, "delete_all").isEnabled()


def test_f9_sets_a_breakpoint_that_halts_in_red_and_takes_it_away(panel, qtbot):
    panel.session.selection.select(2)
    qtbot.keyClick(panel.session.window, Key.Key_F9)
    panel.session.engine.run()
    panel.settle()
    assert (panel.text(0, Column.ADDRESS), panel.text(0, Column.INSTRUCTION)) == ("2", "JMP.B $-2, $0")
    colour = panel.table.model().index(0, Column.ADDRESS).data(Qt.ItemDataRole.ForegroundRole)
    assert colour == panel.session.theme.colour("next")
    qtbot.keyClick(panel.session.window, Key.Key_F9)
    assert panel.states() == []


def test_tracking_and_halting_toggle_apart_also_from_a_source_line(panel):
    panel.session.selection.select_source(0, panel.session.battle.warriors[0].lines[1])
    panel.act("toggle_breakpoint")
    panel.act("track")
    assert [(each.address, each.settings.frequency) for each in panel.states()] == [(1, 1), (1, 0)]
    panel.act("toggle_breakpoint")
    assert [each.settings.tracking for each in panel.states()] == [True]


def test_with_nothing_selected_the_next_instruction_is_meant(panel):
    panel.step(1)
    panel.act("toggle_movable")
    assert [(each.address, each.settings.movable) for each in panel.states()] == [(4000, True)]


def test_each_copy_is_listed_with_when_from_where_and_by_whom(tracked):
    assert tracked.column(Column.ADDRESS) == ["3", "3", "7", "11", "15"]
    assert tracked.column(Column.CYCLE) == ["", "", "1", "4", "7"]
    assert (tracked.text(0, Column.COPIES), tracked.text(0, Column.PLACES)) == ("3", "4")
    assert tracked.text(2, Column.DETAILS).strip() == "copied from 3 by Dwarf's MOV at 1"


def test_a_tracker_shows_its_instruction_after_the_original_is_overwritten(tracked):
    tracked.session.engine.send(lambda debugger: debugger.set_cell(BOMB, "nop 5"))
    tracked.settle()
    assert tracked.text(0, Column.INSTRUCTION).startswith("DAT.F #0")


def test_headings_sort_and_the_selection_keeps_to_its_copy(tracked):
    tracked.click(2, Column.ADDRESS)
    tracked.sort(Column.CYCLE)
    tracked.sort(Column.CYCLE)
    assert tracked.column(Column.ADDRESS)[1:] == ["15", "11", "7", "3"]
    tracked.step(12)
    assert tracked.text(tracked.table.selectedIndexes()[0].row(), Column.ADDRESS) == "7"


def test_the_arrow_and_the_keys_fold(tracked):
    tracked.click(0, Column.ARROW)
    assert tracked.column(Column.ADDRESS) == ["3"]
    tracked.press(Key.Key_Right)
    tracked.press(Key.Key_Down)
    assert tracked.table.chosen.key == (1, 3)
    tracked.press(Key.Key_Left)
    assert (tracked.column(Column.ADDRESS), tracked.table.chosen.key) == (["3"], (1, None))


def test_jumping_to_a_copy_and_to_its_moment(tracked, qtbot):
    with qtbot.waitSignal(tracked.session.selection.show_address) as shown:
        tracked.click(3, Column.ADDRESS, double=True)
    assert shown.args == [11]
    tracked.dock.row_actions["moment"].trigger()
    assert tracked.look(lambda debugger: debugger.steps) == 9


def test_deleting_one_copy_then_the_breakpoint_then_all(tracked):
    tracked.click(3, Column.ADDRESS)
    tracked.press(Key.Key_Delete)
    assert tracked.column(Column.ADDRESS)[1:] == ["3", "7", "15"]
    tracked.click(0, Column.ADDRESS)
    tracked.push("delete")
    assert tracked.states() == []
    tracked.act("toggle_breakpoint", 50)
    tracked.act("toggle_breakpoint", 60, 5)
    assert tracked.column(Column.ADDRESS)[0] == "60, 5 cells"
    tracked.push("delete_all")
    assert tracked.states() == []


def test_shift_click_selects_a_range_of_breakpoints_to_disable_or_delete(panel):
    for address in (10, 20, 30, 40):
        panel.act("toggle_breakpoint", address)
    panel.click(1, Column.ADDRESS)
    panel.click(3, Column.ADDRESS, modifier=SHIFT)
    assert not panel.dock.row_actions["edit"].isEnabled()
    panel.act("toggle_breakpoint", 50)
    panel.press(Key.Key_Space)
    assert [each.settings.enabled for each in panel.states()] == [False, False, False, True, True]
    panel.press(Key.Key_Delete)
    assert [each.address for each in panel.states()] == [40, 50]


def test_a_range_of_copies_is_deleted_even_where_it_is_off_screen(tracked):
    tracked.step(1182)
    tracked.click(3, Column.ADDRESS)
    tracked.table.scrollToBottom()
    tracked.settle()
    tracked.click(200, Column.ADDRESS, modifier=SHIFT)
    tracked.press(Key.Key_Delete)
    assert tracked.column(Column.ADDRESS)[1:] == ["3", "7", "803"]


def test_the_tick_and_the_space_bar_disable_and_enable(tracked):
    tracked.click(0, Column.BREAKPOINT, inset=10)
    assert not tracked.states()[0].settings.enabled
    tracked.click(0, Column.ADDRESS)
    tracked.press(Key.Key_Space)
    assert tracked.states()[0].settings.enabled


def test_only_the_rows_on_screen_are_fetched(panel):
    panel.act("track", BOMB)
    panel.step(12_000)
    assert panel.table.model().rowCount() == 1
    panel.click(0, Column.ARROW)
    assert panel.table.model().rowCount() == 2001
    panel.click(1, Column.ADDRESS)
    panel.qtbot.keyClick(panel.table, Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    panel.settle()
    assert panel.text(2000, Column.ADDRESS) == "7999"
    assert panel.session.selection.address == 7999
    assert len(panel.table.rows.page.rows) < 80


def test_the_halts_follow_their_boxes_and_the_debugger(panel):
    panel.push("warrior_death")
    assert panel.look(lambda debugger: debugger.halt_on) == {"warrior_death"}
    panel.session.engine.send(lambda debugger: setattr(debugger, "halt_on", frozenset({"enemy_write"})))
    panel.settle()
    assert [
        name
        for name in ("warrior_death", "enemy_write")
        if panel.dock.findChild(QAbstractButton, name).isChecked()
    ] == ["enemy_write"]


def test_a_core_view_can_raise_it_on_an_address(tracked):
    tracked.act("toggle_breakpoint", 50)
    tracked.dock.close()
    tracked.session.selection.show_breakpoints.emit(11)
    tracked.settle()
    assert tracked.dock.isVisible()
    assert tracked.table.chosen.key == (1, None)


def test_the_dialog_sets_everything(panel):
    panel.push("new")
    fields = panel.dialog.form.fields
    panel.type(address="bomb+1", count="$10", test="B == -1", condition="cycle > 5", frequency="3")
    for event in ("execute", "write", "incdec"):
        click(panel.dialog.findChild(QAbstractButton, event))
    pick(fields["movable"], "Movable")
    pick(fields["warrior"], "<b>Sitter")
    click(fields["enabled"])
    panel.ok()
    (state,) = panel.states()
    assert state.settings == BreakpointSettings(
        {"write", "incdec"}, 3, True, "B == -1", "cycle > 5", 1, False
    )
    assert (state.address, state.count) == (4, 16)
    assert "Write or Inc/dec or Test B == -1, if cycle > 5, by <b>Sitter</b>" in panel.text(0, Column.DETAILS)


@pytest.mark.parametrize(
    ("field", "wrong", "message", "right"),
    [
        ("test", "CYCLE > 1", "'CYCLE' is not A, B", "a > 1"),
        ("condition", "(A", "(", "(A)"),
        ("address", "nowhere", "not defined", "top"),
        ("count", "8001", "to 8,000", "8000"),
        ("frequency", "-1", "from 0", "0"),
    ],
)
def test_the_dialog_checks_as_one_types(panel, field, wrong, message, right):
    panel.act("new_breakpoint", 5)
    panel.type(**{field: wrong})
    assert message in panel.dialog.form.notes[field].text()
    assert not ok_button(panel.dialog).isEnabled()
    panel.type(**{field: right})
    assert ok_button(panel.dialog).isEnabled()


def test_editing_keeps_the_copies_and_cancel_changes_nothing(tracked, qtbot):
    before = tracked.states()
    tracked.click(0, Column.DETAILS, double=True)
    tracked.type(frequency="9")
    qtbot.keyClick(tracked.dialog, Key.Key_Escape)
    assert tracked.states() == before
    tracked.act("edit_breakpoint", 11)
    tracked.type(frequency="2")
    tracked.ok()
    assert [(each.id, each.settings.frequency, each.places) for each in tracked.states()] == [(1, 2, 4)]


def test_editing_can_move_a_breakpoint(panel):
    panel.act("toggle_breakpoint", 1)
    panel.act("edit_breakpoint")
    panel.type(address="20", count="2")
    panel.ok()
    assert [(each.address, each.count) for each in panel.states()] == [(20, 2)]


def test_a_dialog_may_be_closed_twice_before_the_engine_answers(panel):
    panel.act("new_breakpoint", BOMB)
    dialog = panel.session.window.findChild(BreakpointDialog)
    busy = threading.Event()
    panel.session.engine.send(lambda _: busy.wait(5))
    dialog.form.fields["address"].setText("5")
    dialog.accept()
    dialog.reject()
    dialog.reject()
    panel.qtbot.waitUntil(lambda: not panel.session.window.findChild(BreakpointDialog))
    busy.set()
    panel.settle()
    assert panel.look(lambda debugger: [each.state().address for each in debugger.breakpoints]) == [5]


def test_f6_goes_through_every_panel_while_there_is_no_breakpoint(make_window, settle, qtbot):
    window = make_window("dwarf", "imp")
    qtbot.waitUntil(window.isActiveWindow)
    docks = [dock for dock in window.session.docks.all if not dock.isHidden()]
    reached = set()
    for _ in docks:
        qtbot.keyClick(window, Key.Key_F6)
        settle(window.session)
        reached.update(dock for dock in docks if dock.isAncestorOf(window.focusWidget()))
    assert reached == set(docks)


def test_keys_alone_edit_a_first_breakpoint_set_while_the_manager_was_covered(make_window, settle, qtbot):
    window = make_window("dwarf", "imp")
    session = window.session
    qtbot.waitUntil(window.isActiveWindow)
    for name in ("show_console", "toggle_breakpoint", "show_breakpoints"):
        session.actions[name].trigger()
        settle(session)
    for key in (Key.Key_Down, Key.Key_F2):
        qtbot.keyClick(window.focusWidget(), key)
        settle(session)
    assert [each.isVisible() for each in window.findChildren(BreakpointDialog)] == [True]


def test_no_row_looks_selected_while_the_buttons_have_none_to_act_on(tracked):
    tracked.click(2, Column.ADDRESS)
    tracked.press(Key.Key_Delete)
    tracked.session.engine.move(lambda debugger: debugger.seek(0))
    tracked.settle()
    assert tracked.table.selectionModel().hasSelection() == tracked.dock.row_actions["edit"].isEnabled()


def test_overwritten_copies_follow_the_survivors_and_lead_to_their_moment(make_session, qtbot, settle, look):
    session = make_session(";name Own\nmov 3, 100\nmov 9, 99\njmp 0\nspl 0", positions=(0,))
    panel = Panel(session, qtbot, settle, look)
    panel.act("track", 3)
    panel.click(0, Column.ARROW)
    panel.step(10)
    assert panel.column(Column.ADDRESS) == ["3", "3", "100"]
    assert panel.text(0, Column.DETAILS).strip().startswith("1 overwritten")
    assert [panel.text(2, each).strip() for each in (Column.BREAKPOINT, Column.CYCLE, Column.DETAILS)] == [
        "overwritten",
        "1",
        "by Own from 1 (line 3)",
    ]
    panel.click(2, Column.ADDRESS)
    assert not panel.dock.row_actions["delete"].isEnabled()
    panel.dock.row_actions["loss"].trigger()
    panel.settle()
    assert (panel.look(lambda debugger: debugger.steps), session.selection.address) == (2, 100)
