from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QWheelEvent
from PySide6.QtWidgets import QApplication
from support.editor import BOMBER

from corewin_py.qt.state.documents import LineFigure, LineFigures

COPIER = """\
        mov.i   spin, 100
        jmp     99
spin    jmp     0
"""


def test_the_gutter_shows_the_next_line_the_processes_and_the_runs(make_desk, settle):
    desk = make_desk("spl 1\nspl 1\njmp 0\n")
    assert (desk.marks.next_lines, desk.marks.processes) == ({1: 0}, {1: 1})
    desk.press("F11", "F11")
    settle(desk.session)
    assert (desk.marks.next_lines, desk.marks.processes) == ({2: 0}, {2: 1, 3: 2})
    assert desk.marks.runs == {1: 1, 2: 1}
    assert "Processes here or on a copy: 2" in desk.code.gutter.describe(3)


def test_a_click_sets_a_breakpoint_that_halts_in_a_copy(make_desk, settle):
    desk = make_desk(COPIER)
    desk.click_gutter(3)
    desk.press("F5")
    settle(desk.session)
    stop = desk.session.engine.snapshot.stop
    assert (stop.reason, stop.address) == ("breakpoint", 100)
    assert desk.marks.next_lines == {3: 0}
    assert desk.marks.breakpoints[3][0].id in desk.code.gutter.halted
    desk.click_gutter(3)
    settle(desk.session)
    assert not desk.marks.breakpoints


def test_tracking_and_halting_share_a_line(desk, settle):
    desk.click(7)
    desk.press("F9", "Shift+F9")
    settle(desk.session)
    assert [state.settings.frequency for state in desk.marks.breakpoints[7]] == [1, 0]
    desk.click_gutter(7, Qt.KeyboardModifier.ShiftModifier)
    settle(desk.session)
    assert [state.settings.frequency for state in desk.marks.breakpoints[7]] == [1]


def test_f4_runs_to_the_line(desk, settle):
    desk.click(6)
    desk.press("F4")
    settle(desk.session)
    assert desk.session.engine.snapshot.status.steps == 4
    assert desk.marks.next_lines == {6: 0}


def test_marks_keep_to_their_lines_until_the_reload_and_after_it(desk, settle, look, bomber):
    desk.click_gutter(5)
    settle(desk.session)
    assert not desk.dock.footer.reload.isVisible()
    desk.click(4)
    desk.type("nop 0\n")
    assert (list(desk.marks.breakpoints), list(desk.marks.next_lines)) == ([6], [5])
    desk.press("Up", "F9")
    assert "not in core yet" in desk.said[-1]
    desk.click_gutter(7)
    settle(desk.session)
    assert look(desk.session, lambda d: [each.state().address for each in d.breakpoints]) == [1, 2]

    desk.push(desk.dock.footer.reload)
    settle(desk.session)
    assert look(desk.session, lambda d: d.cell(0).opcode.name) == "NOP"
    assert (sorted(desk.marks.breakpoints), list(desk.marks.next_lines)) == ([6, 7], [4])
    assert not desk.dock.footer.reload.isVisible()
    assert bomber.read_text() == BOMBER


def test_a_line_without_code_says_so(desk, settle):
    desk.click_gutter(2)
    settle(desk.session)
    assert desk.said[-1] == "Line 2 makes no instruction."
    assert not desk.marks.breakpoints


def test_a_halt_turns_to_the_tab_of_its_warrior(desk, settle):
    desk.press("Ctrl+Tab")
    desk.click_gutter(2)
    desk.press("Ctrl+Tab")
    assert desk.page.warriors == (0,)
    desk.press("F5")
    desk.wait(lambda: desk.page.warriors == (1,))


def test_a_file_that_fights_itself_has_one_tab_for_both(make_desk, bomber, settle, look):
    desk = make_desk(bomber, bomber, positions=(0, 4000))
    assert (desk.tabs, desk.marks.processes) == (["bomber.red"], {4: 2})
    desk.click_gutter(5)
    assert look(desk.session, lambda d: [each.state().address for each in d.breakpoints]) == [1, 4001]


def test_another_dock_can_show_a_line_of_an_edited_source(desk):
    desk.type("\n\n")
    desk.press("Ctrl+Tab")
    desk.session.selection.show_source.emit(0, 5)
    assert (desk.page.warriors, desk.code.line) == ((0,), 7)


def test_stepping_scrolls_to_the_next_line(make_desk, settle):
    desk = make_desk("jmp far\n" + ";\n" * 200 + "far jmp 0\n")
    desk.press("F11")
    settle(desk.session)
    assert desk.code.viewport().rect().contains(desk.point(202, "far"))


def test_the_context_menu_edits_the_breakpoint_under_the_pointer(desk, settle, qtbot):
    desk.click_gutter(5)
    settle(desk.session)
    point, viewport = desk.point(5, "mov"), desk.code.viewport()
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, viewport.mapToGlobal(point))
    QApplication.sendEvent(viewport, event)
    with qtbot.waitSignal(desk.session.selection.edit_breakpoint) as request:
        desk.press("Down", "Return")
    assert request.args == [desk.marks.breakpoints[5][0].id]


def test_a_file_that_is_loaded_many_times_is_counted_in_every_one(make_desk, bomber, settle):
    desk = make_desk(*[bomber] * 20)
    assert (desk.marks.processes, desk.marks.next_lines) == ({4: 20}, {4: 0})
    desk.press(*["F11"] * 12)
    settle(desk.session)
    assert (desk.marks.processes, desk.marks.runs, desk.marks.next_lines[4]) == ({4: 8, 5: 12}, {4: 12}, 12)


def test_the_wheel_scrolls_over_the_gutter_too(make_desk):
    desk = make_desk("jmp 0\n" + ";\n" * 200)
    turn = QPoint(), QPoint(0, -120), Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    event = QWheelEvent(QPointF(5, 5), QPointF(5, 5), *turn, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(desk.code.gutter, event)
    assert desk.code.verticalScrollBar().value() == QApplication.wheelScrollLines()


def test_figures_from_another_feature_keep_to_their_lines(desk, bomber):
    gutter, documents = desk.code.gutter, desk.session.documents
    width = gutter.width()
    documents.set_line_figures(bomber, LineFigures(BOMBER, {5: LineFigure("62%", 1, "62% of losses")}))
    desk.type("\n\n")
    assert gutter.describe(7).startswith("62% of losses") and gutter.width() > width
    documents.set_line_figures(bomber, None)
    assert (gutter.figures, gutter.width()) == ({}, width)
