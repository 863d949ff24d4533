from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication


def test_enter_goes_from_entry_to_entry_of_a_history(make_window, settle, qtbot):
    window = make_window("dwarf", "jmp 0", positions=(0, 103))
    session, steps = window.session, []
    qtbot.waitUntil(window.isActiveWindow)
    session.engine.move(lambda debugger: debugger.step(14))
    session.selection.select(3)
    session.actions["cell_history"].trigger()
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
