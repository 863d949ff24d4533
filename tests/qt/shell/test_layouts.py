import base64
import random

from PySide6.QtWidgets import QApplication, QListWidget
from support.window import SITTER, click, press

from corewin_py.mars.match import Match
from corewin_py.qt.state.moment import Moment
from corewin_py.qt.widgets.default_layouts import DEBUG, TUNE
from corewin_py.qt.widgets.dock import LazyDock
from corewin_py.redcode.assembler.assemble import assemble, assemble_file
from corewin_py.redcode.rules import Rules


def on_screen(window):
    QApplication.processEvents()
    return {dock.objectName() for dock in window.session.docks.all if dock.on_screen}


def add_list(session):
    def make_list():
        rows = QListWidget()
        rows.addItems(["first", "second", "third"])
        return rows

    dock = LazyDock("list", "List", session.engine, make_list)
    session.docks.add(dock, "tuning")
    return dock


def test_each_layout_is_remembered_by_itself(make_window):
    first = make_window("imp")
    first.session.docks.find("timeline").close()
    debugging = on_screen(first)
    click(first.toolbar.button("layout_tune"))
    assert on_screen(first) == {"editor", "warriors", "results"}
    assert first.session.docks.find("results").height() > 600
    first.session.docks.find("warriors").close()
    first.close()
    second = make_window("imp")
    assert second.session.actions["layout_tune"].isChecked()
    assert on_screen(second) == {"editor", "problems", "results"}
    press(second, "Ctrl+2")
    assert on_screen(second) == debugging


def test_the_editor_keeps_the_focus_when_the_layout_changes(make_window):
    window = make_window("imp")
    press(window, "Ctrl+1")
    for key in ("Ctrl+3", "Ctrl+2", "Ctrl+3"):
        press(window, key)
        assert window.session.docks.focused.objectName() == "editor"


def test_a_dock_is_built_when_it_is_first_shown_and_brings_its_layout(make_window):
    window = make_window("imp")
    dock = add_list(window.session)
    assert "list" not in on_screen(window) and not dock.built
    dock.reveal()
    assert window.session.docks.layout is TUNE and dock.panel.hasFocus()


def test_a_round_opens_in_debug_and_one_key_goes_back_to_the_same_row(make_window, settle):
    window = make_window("imp")
    session, dock = window.session, add_list(window.session)
    dock.reveal()
    dock.panel.setCurrentRow(2)
    match = Match([assemble(SITTER, Rules()), assemble_file("dwarf", Rules())], Rules(), 10)
    session.open_round(match, 4, 1, Moment(30, 1234))
    settle(session)
    status, selection = session.engine.snapshot.status, session.selection
    assert (status.round, status.steps, selection.warrior, selection.address) == (4, 30, 1, 1234)
    assert session.docks.layout is DEBUG and session.docks.find("coreview-1").shows(1234)
    press(window, "Alt+Left")
    assert session.docks.layout is TUNE and dock.panel.hasFocus() and dock.panel.currentRow() == 2


def test_a_damaged_layout_never_piles_up_the_docks(make_window):
    window = make_window("imp")
    docks, dice = window.session.docks, random.Random(1)
    docks.save()
    whole = base64.b64decode(window.session.settings.get(DEBUG.settings_key, ""))
    for attempt in range(20):
        state, at = bytearray(whole), dice.randrange(len(whole))
        state[at : at + 4 if attempt % 4 else None] = dice.randbytes(4)
        window.session.settings.set(DEBUG.settings_key, base64.b64encode(state).decode())
        docks.restore()
        docks.finish_restoring()
        QApplication.processEvents()
        areas = [dock.geometry() for dock in docks.all if dock.on_screen and not dock.isFloating()]
        assert areas and all(area.top() > 0 for area in areas), attempt
        assert not any(a.intersects(b) for a in areas for b in areas if a is not b), attempt
