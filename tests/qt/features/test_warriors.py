from PySide6.QtCore import QMimeData, QModelIndex, QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton
from support.window import DOOMED, LEFT, click, on_dialog, press

from corewin_py.qt.features.warriors import FAMILY, LOADED_AT


def warriors_dock(window):
    dock = window.session.docks.find("warriors")
    dock.bring_forward()
    return dock


def rows(dock):
    """The texts that do not wait for a job."""
    model = dock.model
    return [
        [model.index(r, c).data() for c in range(model.columnCount()) if c != FAMILY]
        for r in range(model.rowCount())
    ]


def choose(dock, row):
    QTest.mouseClick(
        dock.table.viewport(), LEFT, pos=dock.table.visualRect(dock.model.index(row, 0)).center()
    )


def test_each_warrior_shows_its_place_and_its_processes(make_window, settle):
    window = make_window(";name <b>x</b>\nspl 0\njmp -1\n", DOOMED, positions=[0, 4000])
    dock = warriors_dock(window)
    press(window, "F5")
    settle(window.session)
    assert rows(dock) == [["<b>x</b>  (mine)", "2", "0", "3"], ["Doomed", "3", "4000", "dead"]]
    assert "&lt;b&gt;x" in dock.model.index(0, 0).data(Qt.ItemDataRole.ToolTipRole)


def test_delete_removes_the_chosen_warrior(make_window, settle):
    window = make_window("imp", "dwarf", "paper")
    dock = warriors_dock(window)
    choose(dock, 1)
    for left in (["Imp", "Paper"], ["Imp"], []):
        press(window, "Del")
        settle(window.session)
        assert [row[0].removesuffix("  (mine)") for row in rows(dock)] == left
    assert dock.empty_text and not dock.remove.isEnabled()


def test_a_warrior_that_is_moved_keeps_its_breakpoint_its_colour_and_its_place(make_window, settle, look):
    window = make_window(DOOMED, "dwarf", "paper", positions=(0, 2000, 5000))
    session, dock = window.session, warriors_dock(window)
    look(session, lambda debugger: debugger.add_line_breakpoint(0, 3))

    def state():
        settle(session)
        names = [each.name for each in session.battle.warriors]
        places = look(session, lambda debugger: debugger.positions)
        stops = look(session, lambda debugger: [list(each.addresses) for each in debugger.breakpoints])
        looks = {name: (places[at], session.theme.warrior(at).name()) for at, name in enumerate(names)}
        return names, names[session.selection.warrior], looks, stops

    choose(dock, 0)
    _, *before = state()
    assert before[2] == [[1]] and not dock.up.isEnabled()
    press(window, "Alt+Down")
    press(window, "Alt+Down")  # before the first has taken effect
    assert state() == (["Dwarf", "Paper", "Doomed"], *before) and not dock.down.isEnabled()
    click(next(each for each in dock.findChildren(QToolButton) if each.defaultAction() is dock.up))
    assert state() == (["Dwarf", "Doomed", "Paper"], *before)
    dock.model.dropMimeData(QMimeData(), Qt.DropAction.MoveAction, 0, 0, QModelIndex())
    assert state() == (["Doomed", "Dwarf", "Paper"], *before)


def test_a_warrior_takes_the_colour_that_is_picked(make_window):
    window = make_window("imp", "dwarf")
    dock = warriors_dock(window)
    choose(dock, 1)
    on_dialog(lambda dialog: (dialog.setCurrentColor(QColor("#336699")), dialog.accept()))
    dock.recolour.trigger()
    assert window.session.theme.warrior(1).name() == "#336699"


PROBER = ";name Prober\nGAP equ 300\nnop 0\nprobe seq GAP, GAP+1\njmp 0\n"


def type_place(window, settle, row, text):
    dock = warriors_dock(window)
    point = dock.table.visualRect(dock.model.index(row, LOADED_AT)).center()
    QTest.mouseClick(dock.table.viewport(), LEFT, pos=point)
    QTest.mouseDClick(dock.table.viewport(), LEFT, pos=point)
    editor = dock.table.indexWidget(dock.model.index(row, LOADED_AT))
    QTest.keyClicks(editor, text)
    QTest.keyClick(editor, Qt.Key.Key_Return)
    QApplication.processEvents()
    settle(window.session)


def test_loaded_at_takes_the_other_warriors_labels_and_keeps_a_bad_place_out(make_window, settle, qtbot):
    window = make_window(PROBER, "probe jmp 0\n")
    battle, dock = window.session.battle, warriors_dock(window)
    type_place(window, settle, 1, "probe+GAP")
    assert (battle.setup.positions, rows(dock)[1][2]) == ((0, 301), "301")
    assert window.session.selection.warrior == 0
    for text, cause in (("probe", "on top of 'Prober'"), ("nowhere", "nowhere")):
        with qtbot.waitSignal(
            window.session.notices.said, check_params_cb=lambda said, cause=cause: cause in said
        ):
            type_place(window, settle, 1, text)
        assert battle.setup.positions == (0, 301)
    dock.scatter.trigger()
    settle(window.session)
    assert battle.setup.positions is None


def test_the_enemy_is_put_on_the_cell_that_is_right_clicked_on_the_map(make_window, settle, look):
    window = make_window(PROBER, "jmp 0\n")
    session, canvas = window.session, window.session.docks.find("map").view
    assert not session.actions["put_enemy_here"].isEnabled()
    settle(session)
    point = QPoint(*canvas.map_data.frame.pixel(2500))
    QTest.mousePress(canvas.viewport(), Qt.MouseButton.RightButton, pos=point)
    session.actions["put_enemy_here"].trigger()
    settle(session)
    press(window, "Ctrl+R")
    settle(session)
    assert look(session, lambda debugger: debugger.positions) == (0, 2500)
