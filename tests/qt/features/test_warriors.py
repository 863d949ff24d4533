from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from support.window import DOOMED, LEFT, on_dialog, press


def rows(dock):
    model = dock.model
    return [[model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())]


def choose(dock, row):
    QTest.mouseClick(
        dock.table.viewport(), LEFT, pos=dock.table.visualRect(dock.model.index(row, 0)).center()
    )


def test_each_warrior_shows_its_place_and_its_processes(make_window, settle):
    window = make_window(";name <b>x</b>\nspl 0\njmp -1\n", DOOMED, positions=[0, 4000])
    dock = window.session.docks.find("warriors")
    press(window, "F5")
    settle(window.session)
    assert rows(dock) == [["<b>x</b>  (mine)", "2", "0", "3"], ["Doomed", "3", "4000", "dead"]]
    assert "&lt;b&gt;x" in dock.model.index(0, 0).data(Qt.ItemDataRole.ToolTipRole)


def test_delete_removes_the_chosen_warrior(make_window, settle):
    window = make_window("imp", "dwarf", "paper")
    dock = window.session.docks.find("warriors")
    choose(dock, 1)
    for left in (["Imp", "Paper"], ["Imp"], []):
        press(window, "Del")
        settle(window.session)
        assert [row[0].removesuffix("  (mine)") for row in rows(dock)] == left
    assert dock.empty_text and not dock.remove.isEnabled()


def test_a_warrior_takes_the_colour_that_is_picked(make_window):
    window = make_window("imp", "dwarf")
    dock = window.session.docks.find("warriors")
    choose(dock, 1)
    on_dialog(lambda dialog: (dialog.setCurrentColor(QColor("#336699")), dialog.accept()))
    dock.recolour.trigger()
    assert window.session.theme.warrior(1).name() == "#336699"
