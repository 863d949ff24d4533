import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from support.booting import Player
from support.clicks import click_cell

from corewin_py.base.refusal import Refusal
from corewin_py.qt.features.watch.model import Column
from corewin_py.qt.features.watch.watches import Watched, Watches
from corewin_py.qt.shell.window import Window


@pytest.fixture
def panel(player):
    return player.open("watch").panel


def cell(panel, row, column, role=Qt.ItemDataRole.DisplayRole):
    return panel.model.index(row, column).data(role)


def expressions(panel):
    return [cell(panel, row, Column.EXPRESSION) for row in range(panel.model.rowCount())]


def test_a_watch_follows_the_live_copy_and_shows_where_its_fields_point(player, panel):
    player.enter("live(gate)")
    player.enter("BOOT*2")
    assert cell(panel, 0, Column.VALUE).split() == ["0", "DAT.F", "$0,", "$-30"]
    player.go_to_cycle(5)
    assert cell(panel, 0, Column.VALUE).split() == ["1000", "DAT.F", "$0,", "$-29"]
    assert cell(panel, 0, Column.A_TARGET).endswith("Booter:3")
    assert cell(panel, 0, Column.B_TARGET).split() == ["971", "DAT.F", "$0,", "$0"]
    assert (cell(panel, 1, Column.VALUE), cell(panel, 1, Column.A_TARGET)) == ("2000", None)
    click_cell(panel.table, 0, Column.B_TARGET)
    assert player.session.selection.address == 971


def test_what_changed_since_the_last_pause_is_highlighted(player, panel):
    def highlighted():
        return [bool(cell(panel, row, Column.VALUE, Qt.ItemDataRole.BackgroundRole)) for row in (0, 1)]

    player.go_to_cycle(4)
    player.enter("live(gate)")
    player.enter("gate")
    player.press("F10")
    assert highlighted() == [True, False]
    player.press("F10")
    assert highlighted() == [False, False]


def test_a_mistake_stays_in_the_field_with_its_reason(player, panel):
    player.enter("gaet+")
    assert (expressions(panel), panel.input.text()) == ([], "gaet+")
    assert "not defined" in panel.error_label.text()


def test_the_editor_adds_a_label_an_equ_or_a_line(player, panel):
    for line, column in ((3, 1), (2, 1), (5, 10), (3, 2)):
        player.put_caret(line, column)
        player.press("Ctrl+Shift+W")
    assert expressions(panel) == ["live(gate)", "BOOT", "live(line(5))"]


def test_a_core_view_adds_the_very_cell_that_is_selected(player, panel):
    player.go_to_cycle(10)
    for address in (1000, 0, 77, 4005):
        player.press("Ctrl+G")
        player.enter(str(address))
        player.press("Ctrl+Shift+W")
    assert expressions(panel) == ["live(gate)", "gate", "77", "live(trap)"]


def test_the_keys_edit_and_remove(player, panel):
    player.enter("gate")
    player.enter("loop")
    panel.table.setFocus()
    player.press("F2")
    player.enter("nowhere")
    assert "not defined" in cell(panel, 1, Column.VALUE)
    player.press("Del")
    assert expressions(panel) == ["gate"]


@pytest.mark.parametrize("start", [0, 10, 80_000])
def test_one_click_runs_until_a_pointer_nears_its_own_code(player, panel, look, start):
    player.go_to_cycle(start)
    player.enter("live(gate)")
    click_cell(panel.table, 0, Column.B_HALT)
    player.settle()
    assert cell(panel, 0, Column.B_TARGET).split()[0] == "990"
    click_cell(panel.table, 0, Column.B_HALT)
    player.settle()
    assert cell(panel, 0, Column.B_TARGET).split()[0] == "991"
    assert look(player.session, lambda debugger: len(debugger.breakpoints)) == 1


def test_it_says_so_if_the_pointer_never_comes_near(player, panel):
    player.enter("live(line(5))")
    panel.distance.setValue(0)
    click_cell(panel.table, 0, Column.B_HALT)
    player.settle()
    assert "The round ended before" in player.said[-1]


def test_a_watch_keeps_to_its_warrior_when_the_warriors_change_places(player, panel):
    player.enter("line(4)")
    player.session.battle.change(paths=player.session.battle.paths[::-1], positions=(0, 4000))
    player.settle()
    assert cell(panel, 0, Column.VALUE).split()[:2] == ["4001", "ADD.AB"]


def test_watches_are_read_from_a_workspace_and_saved_in_it(start_session, settle, qtbot, tmp_path):
    def launch():
        window = Window()
        window.start([str(path)], None)
        settle(start_session(window.session))
        return Player(window, settle, qtbot)

    path = Path(shutil.copy(Path(__file__).with_name("version1.toml"), tmp_path))
    player = launch()
    assert "DAT.F" in cell(player.open("watch").panel, 0, Column.VALUE)
    player.enter("pc")
    player.press("Ctrl+Shift+X")
    player.window.close()
    assert "pc" in path.read_text().partition("[window.watch]")[2]
    assert expressions(launch().open("watch").panel) == ["live(bomb)", "4000", "pc"]


@pytest.mark.parametrize(
    "table",
    [{"items": 3}, {"items": ["a"]}, {"items": [{}]}, {"items": [{"expression": 1}]}, {"version": 2}],
)
def test_a_damaged_table_is_refused(qapp, table):
    watches = Watches(qapp)
    watches.restore({"items": [{"expression": "gate"}]})
    with pytest.raises(Refusal):
        watches.restore(table)
    assert watches.items == (Watched("gate"),)
