import pytest
from PySide6.QtWidgets import QDockWidget

from corewin_py import Rules
from corewin_py.qt.features.steps.panel import FIND, IMP


@pytest.fixture
def window(make_window):
    window = make_window("STEP equ 62 ; long\nadd #STEP, 1\ndat 0\n")
    window.session.actions["show_steps"].trigger()
    return window


@pytest.fixture
def calculated(qtbot, window):
    """The panel, once its table is up to date."""

    def wait():
        panel = window.findChild(QDockWidget, "steps").panel
        qtbot.waitUntil(lambda: not window.session.jobs.busy(panel), timeout=60_000)
        assert not panel.grab().isNull()
        return panel

    return wait


def test_the_calculators_and_their_picture(calculated):
    panel = calculated()
    assert panel.table.chosen.step == 3039 and panel.picture.rows[1].tolist() == [0, 3039, 6078, 1117]
    panel.mod.setCurrentText("mod 4")
    panel.mod.activated.emit(panel.mod.currentIndex())
    assert calculated().table.chosen.step == 3044
    panel.kind.setCurrentText(FIND)
    panel.own.setText("3039")
    assert calculated().table.chosen.find == 129
    panel.kind.setCurrentText(IMP)
    assert calculated().table.chosen.step == 2667 and len(panel.picture.rows[-1]) == 3


def test_the_core_size_follows_the_rules(window, calculated):
    calculated().kind.setCurrentText(IMP)
    window.session.battle.change(rules=Rules.preset("nano"))
    assert calculated().table.chosen.step == 27


def test_insert_replaces_the_number_at_the_cursor_or_adds_one(window, calculated):
    code = window.findChild(QDockWidget, "editor").page.code
    code.find("6")
    calculated().insert.click()
    assert code.toPlainText().startswith("STEP equ 3039 ; long\n")
    calculated().own.setText("7")
    calculated().insert.click()
    assert code.toPlainText().startswith("STEP equ 7 ; long\n")
    code.moveCursor(code.textCursor().MoveOperation.End)
    code.insertPlainText("jmp ")
    calculated().insert.click()
    assert code.toPlainText().endswith("dat 0\njmp 7")
