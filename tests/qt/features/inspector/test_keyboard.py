from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication


def test_the_keys_alone_lead_from_a_death_to_the_fatal_write(make_window, settle, qtbot):
    window = make_window("dwarf", "jmp 0", positions=(0, 103))
    session = window.session
    qtbot.waitUntil(window.isActiveWindow)
    qtbot.keyClick(window, Qt.Key.Key_F5)
    settle(session)
    qtbot.keyClick(window, Qt.Key.Key_F7, Qt.KeyboardModifier.ShiftModifier)
    qtbot.waitUntil(session.docks.find("inspector").post_mortem.links["fatal_write"].isVisible)
    for key in (Qt.Key.Key_Tab, Qt.Key.Key_Space):
        qtbot.keyClick(QApplication.focusWidget(), key)
    settle(session)
    assert session.engine.snapshot.status.steps == 147


def test_enter_goes_from_entry_to_entry_of_a_history(make_window, settle, qtbot):
    window = make_window("dwarf", "jmp 0", positions=(0, 103))
    session, steps = window.session, []
    qtbot.waitUntil(window.isActiveWindow)
    session.engine.move(lambda debugger: debugger.step(14))
    session.selection.select(3)
    session.docks.find("inspector").reveal()
    history = session.docks.find("inspector").history
    qtbot.waitUntil(lambda: len(history.rows.entries) == 4)
    history.table.setFocus()
    history.table.selectRow(0)
    for _ in range(2):
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Down)
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
        settle(session)
        steps.append(session.engine.snapshot.status.steps)
    assert steps == [7, 1]
