"""Following one warrior, and the copy of it that is really running."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from support.clicks import click_cell, pick


def test_step_my_warrior_goes_from_one_of_its_turns_to_the_next(player):
    player.press("Ctrl+F11", "Ctrl+F11")
    assert (player.status.steps, player.status.turn) == (4, 0)
    player.press("Ctrl+M", "Ctrl+F11", "Ctrl+F11")
    assert (player.status.steps, player.status.turn) == (7, 1)


def test_step_process_is_my_warriors_even_on_the_enemys_turn(player):
    player.press("F11", "F8")
    assert (player.status.turn, player.status.warriors[0].next_address) == (0, 5)


def test_step_process_back_returns_to_my_processs_last_turn(player):
    player.press("F8", "F8", "F11", "Shift+F8")
    assert (player.status.steps, player.status.turn) == (4, 0)


def test_a_dead_warrior_cannot_be_stepped_while_the_others_fight_on(make_window, settle):
    session = make_window("dat 0", "jmp 0", "jmp 0").session
    session.actions["step_warrior"].trigger()
    settle(session)
    assert not session.actions["step_warrior"].isEnabled() and session.actions["step"].isEnabled()


def test_the_inspector_stays_on_my_warrior(player):
    pane = player.open("inspector").next_step
    player.press("F11")
    assert "1001" in pane.text.toPlainText() and pane.heading.text() == "waiting"
    pick(pane.warrior, "<b>Stunner")
    player.settle()
    assert "DJN" in pane.text.toPlainText() and pane.heading.text() == "its turn"


def test_the_editor_turns_to_my_warrior(player):
    player.press("Ctrl+M")
    assert player.editor.page.warriors == (1,)
    player.editor.tabs.setCurrentIndex(0)
    player.press("Ctrl+F11")
    assert player.editor.page.warriors == (1,)


def test_the_editor_says_when_my_warrior_is_running_an_enemys_code(player):
    player.go_to_cycle(150)
    assert player.editor.footer.status.text() == "Running <b>Stunner</b>, line 7"
    assert not player.editor.page.code.gutter.marks.processes
    player.go_to_cycle(50)
    assert player.editor.footer.status.text() == "7 instructions"


def test_looking_at_the_enemys_processes_or_pspace_does_not_change_my_warrior(player):
    table = player.open("processes").table
    click_cell(table, 0, 1)
    pick(player.open("pspace").warrior, "<b>Stunner")
    player.settle()
    assert player.session.selection.warrior == 0


def test_each_core_view_shows_the_targets_of_its_own_warrior(player):
    player.go_to_cycle(4)
    views = [player.open(f"coreview-{number}") for number in (1, 2)]
    assert [view.table.page.preview.b_target for view in views] == [1000, 4000]
    player.press("Ctrl+]")
    assert player.session.selection.address == 4000


def test_a_core_view_ends_where_its_warrior_died(player):
    player.press("F5")
    view = player.open("coreview-1")
    assert view.shows(1001) and 1001 in view.table.marks.deaths


def test_go_to_offers_a_label_live_and_as_loaded(player):
    player.go_to_cycle(10)
    player.press("Ctrl+G")
    player.type("ga")
    popup = QApplication.activePopupWidget()
    offered = [popup.model().index(row, 0).data().split() for row in range(popup.model().rowCount())]
    assert offered == [["live(gate)", "1000", "live", "copy"], ["gate", "0", "as", "loaded"]]
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_Return):
        QTest.keyClick(popup, key)
    player.settle()
    assert player.session.selection.address == 1000
    player.press("Ctrl+G")
    player.enter("loop+BOOT+1")
    assert player.session.selection.address == 1002


def test_the_editor_shows_a_line_in_core_live_or_as_loaded(player):
    player.go_to_cycle(10)
    for key, address in (("Ctrl+J", 1002), ("Ctrl+Shift+J", 2)):
        player.put_caret(5)
        player.press(key)
        assert player.session.selection.address == address
