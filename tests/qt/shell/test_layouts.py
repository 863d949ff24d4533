import base64
import random
from dataclasses import replace

import pytest
from PySide6.QtGui import QFont, QFontMetricsF, QTextDocument
from PySide6.QtWidgets import QApplication, QListWidget
from support.window import SITTER, click, press

from corewin_py.mars.match import Match
from corewin_py.qt.state.battle import warrior_path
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


@pytest.fixture(params=[12, 13, 14])
def font_pixels(request, qapp):
    """The usual sizes of a desktop's text, in whichever typefaces this machine has."""
    usual = qapp.font()
    font = QFont(usual)
    font.setPointSizeF(request.param * 72 / qapp.primaryScreen().logicalDotsPerInch())
    qapp.setFont(font)
    yield
    qapp.setFont(usual)


def lines_and_columns(code):
    metrics, area = QFontMetricsF(code.font()), code.viewport()
    width = area.width() - code.document().documentMargin()
    return area.height() // code.fontMetrics().lineSpacing(), width // metrics.horizontalAdvance("0")


def test_a_laptop_has_room_for_the_code_the_core_and_a_post_mortem(
    font_pixels, make_window, settle, tmp_path
):
    long = tmp_path / "long.red"
    long.write_text(warrior_path("hybrid").read_text() + f"; {'wide ' * 20}\n" * 100)
    window = make_window(long, "scanner")
    session, docks = window.session, window.session.docks
    docks.reset()
    # A viewed round has the most bars: one above the docks, and after a link, one below the code.
    session.open_round(replace(session.battle.match, rounds=100), 0)
    for key in ("F7", "Shift+F7", "Tab", "Return"):
        settle(session)
        press(window, key)
    settle(session)
    assert (window.width(), window.height()) == (1366, 768)
    assert on_screen(window) == {"editor", "map", "timeline", "coreview-1", "coreview-2", "inspector"}
    lines, columns = lines_and_columns(docks.find("editor").page.code)
    assert lines >= 30 and columns >= 60
    assert all(docks.find(f"coreview-{number}").table.rows >= 8 for number in (1, 2))
    pane = docks.find("inspector").post_mortem
    assert len(pane.story.moments) >= 6
    pane.text.verticalScrollBar().setValue(0)
    for words in (pane.story.headline, *(event.title for event in pane.story.moments)):
        found = pane.text.document().find(words, 0, QTextDocument.FindFlag.FindCaseSensitively)
        assert found.hasSelection() and pane.text.viewport().rect().contains(pane.text.cursorRect(found)), (
            words
        )
    press(window, "Ctrl+3")
    assert lines_and_columns(docks.find("editor").page.code)[1] >= 60


def test_moving_the_docks_chooses_nothing_in_a_table_that_they_hide(make_window, settle):
    window = make_window("imp", "dwarf")
    session, shown = window.session, []
    session.selection.show_address.connect(shown.append)
    press(window, "Ctrl+Shift+B")
    for name in ("processes", "inspector"):
        session.docks.find(name).raise_()
        settle(session)
        QApplication.processEvents()
    shown.clear()
    press(window, "Ctrl+3")
    settle(session)
    assert not shown and on_screen(window) == {"editor", "warriors", "results"}


def test_a_cell_that_is_asked_for_in_tune_is_shown_in_debug(make_window):
    window = make_window("imp")
    press(window, "Ctrl+3")
    window.session.selection.show_address.emit(500)
    assert window.session.docks.layout is DEBUG
    press(window, "Ctrl+3")
    assert on_screen(window) == {"editor", "warriors", "results"}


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
