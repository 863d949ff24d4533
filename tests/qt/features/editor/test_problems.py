from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from support.editor import BOMBER, Desk


def rows(desk):
    table = desk.problems.table
    return [[table.index(row, column).data() for column in range(3)] for row in range(table.rowCount())]


def test_every_problem_is_listed_a_click_from_its_place(qtbot, make_session):
    desk = Desk(qtbot, make_session("dat 1 2\n", BOMBER))
    desk.press("Ctrl+Tab", "Ctrl+End")
    desk.type("jmp nowhere\njmp elsewhere")
    desk.wait(lambda: len(rows(desk)) == 3)
    assert [row[:2] for row in rows(desk)][:2] == [["warrior2.red", "8:5"], ["warrior2.red", "9:5"]]
    assert desk.problems.windowTitle() == "Problems (3)"
    desk.press("Ctrl+Tab")
    desk.problems.reveal()
    view = desk.problems.view
    QTest.mouseClick(
        view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualRect(view.model().index(1, 2)).center()
    )
    assert (desk.page.warriors, desk.code.line, desk.code.word().text) == ((1,), 9, "elsewhere")
    assert desk.code.hasFocus()


def test_a_failed_reload_shows_the_problem_and_leaves_the_battle(qtbot, make_session):
    desk = Desk(qtbot, make_session(BOMBER))
    assert desk.problems.empty_text
    desk.click(6, "top")
    desk.type("x")
    desk.press("Ctrl+Home", "Ctrl+R")
    desk.wait(lambda: desk.problems.on_screen and rows(desk))
    assert (desk.code.line, desk.session.battle.warriors[0].source) == (6, BOMBER)
    desk.press("Ctrl+Z")
    desk.wait(lambda: desk.problems.empty_text)
