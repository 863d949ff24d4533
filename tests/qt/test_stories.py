"""A player's whole errands, with nothing but clicks and keys."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from support.clicks import click_link
from support.core_docks import place_of
from support.window import LEFT, answer_with, choose_files, click, press

from corewin_py.qt.widgets.plain import Button

BOMBER = """;name Bomber
top     add     #4, bomb
        mov     bomb, @bomb
        jmp     top
bomb    dat     #0, #0
"""
# With a step of 3 it comes round to its own code.
CLUMSY = BOMBER.replace("Bomber", "Clumsy").replace("#4", "#3")
TARGET = ";name Target\njmp 0\n"


def status(window):
    return window.session.engine.snapshot.status


def retype_line(editor, text):
    QTest.keyClick(editor, Qt.Key.Key_End)
    QTest.keyClick(editor, Qt.Key.Key_Home, Qt.KeyboardModifier.ShiftModifier)
    QTest.keyClicks(editor, text)


def test_open_two_warriors_break_run_step_inspect_edit_and_reload(make_window, settle, look, tmp_path):
    window = make_window()
    session = window.session

    def key(keys):
        press(window, keys)
        settle(session)

    (tmp_path / "bomber.red").write_text(BOMBER)
    (tmp_path / "target.red").write_text(TARGET)
    choose_files(tmp_path / "bomber.red", tmp_path / "target.red")
    click(window.toolbar.button("open"))
    settle(session)
    assert window.windowTitle() == "Bomber vs Target — CoreWin-py"
    places = [warrior.position for warrior in status(window).warriors]

    table = session.docks.find("coreview-1").table
    QTest.mouseClick(table.viewport(), LEFT, pos=place_of(table, 2, "marker"))
    settle(session)
    click(window.toolbar.button("run"))
    settle(session)
    assert status(window).warriors[0].next_address == 2
    assert "breakpoint 1" in window.status_line.message.text()

    for keys in ("F11", "F11", "F10", "F10"):
        key(keys)
    assert window.status_line.cycle.text() == "Cycle 5 of 80,000"

    key("Ctrl+G")
    QTest.keyClicks(QApplication.focusWidget(), "bomb+8\r")
    settle(session)
    assert session.selection.address == 11
    assert any("11" in str(line) and "#8" in str(line) for line in table.lines)

    session.selection.show_source.emit(0, 2)
    retype_line(QApplication.focusWidget(), "top add #12, bomb")
    key("Ctrl+R")
    assert (status(window).steps, [warrior.position for warrior in status(window).warriors]) == (0, places)
    assert look(session, lambda debugger: debugger.cell(0).text(8000)) == "ADD.AB #12, $3"
    key("F5")
    assert (status(window).steps, session.engine.snapshot.stop.address) == (4, 2)

    asked = answer_with(Button.Save)
    assert window.close() and "bomber.red" in asked[0]
    assert "#12" in (tmp_path / "bomber.red").read_text()


def test_lose_open_the_post_mortem_jump_to_the_fatal_write_fix_it_and_win(make_window, settle):
    # The target stands where a step of 3 finds it only after its own code.
    window = make_window(CLUMSY, TARGET, positions=[0, 4003])
    session = window.session
    press(window, "F5")
    settle(session)
    assert window.status_line.link.text() == "Why did Clumsy die?"

    click(window.status_line.link)
    settle(session)
    post_mortem = session.docks.find("inspector").post_mortem
    assert post_mortem.isVisible() and post_mortem.text.toPlainText().startswith("Clumsy killed itself")

    click_link(post_mortem.text, "Fatal write")
    settle(session)
    assert status(window).steps == post_mortem.story.events[0].step
    press(window, "Ctrl+1")
    editor = QApplication.focusWidget()
    assert "mov     bomb, @bomb" in editor.textCursor().block().text()

    QTest.keyClick(editor, Qt.Key.Key_Up)
    retype_line(editor, "top add #4, bomb")
    for keys in ("Ctrl+R", "F5"):
        press(window, keys)
        settle(session)
    assert [warrior.processes for warrior in status(window).warriors] == [1, 0]
