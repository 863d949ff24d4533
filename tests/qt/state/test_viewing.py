"""A round of another match is only viewed: the user's own battle waits, whole."""

import shutil
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from support.window import SITTER, choose_files, press

from corewin_py.mars.match import Match
from corewin_py.qt.state import setup
from corewin_py.qt.state.settings import state_folder
from corewin_py.redcode.assembler.assemble import assemble, assemble_file
from corewin_py.redcode.rules import Rules
from corewin_py.workspace import read_workspace

MINE = ";name Mine\nnop 1\nnop 2\nnop 3\njmp -3\n"
OLD = ";name Old name\nnop 1\njmp -1\n"


@pytest.fixture
def window(make_window, look):
    """Mine, with breakpoints on lines 3 and 5, against the imp."""
    window = make_window(MINE, "imp", rounds=5)
    look(window.session, lambda debugger: [debugger.add_line_breakpoint(0, line) for line in (3, 5)])
    return window


def view_old(session, text=OLD, path=None, **options):
    old = assemble(text, Rules(), path=path or session.battle.own.paths[0])
    match = Match([assemble_file("dwarf", Rules()), old], Rules(), 9)
    session.open_round(match, 2, 1, titles={1: "mine v1"}, **options)


def lines(debugger):
    return sorted(line[:2] for each in debugger.breakpoint_set().breakpoints for line in each.lines)


def tabs(session):
    return [page.buffer.path.name for page in session.docks.find("editor").pages]


def test_going_back_finds_the_battle_as_it_was_left(window, settle, look):
    session = window.session
    look(session, lambda d: (d.enter_round(3), d.seek(6), d.set_cell(77, "dat 7, 7")))

    def state():
        settle(session)
        return (
            look(session, lambda d: (d.round, d.steps, d.positions, d.cell(77), lines(d))),
            (session.battle.paths, session.selection.warrior, tabs(session), session.tuning.challenge),
        )

    before = state()
    for _ in range(2):
        view_old(session)
    assert look(session, lines) == [(1, 3), (1, 3)]
    assert window.view_bar.isVisible() and "dwarf.red against mine v1" in window.view_bar.label.text()
    assert not session.actions["keep_view"].isEnabled()
    press(window, "Alt+Home")
    assert state() == before and not window.view_bar.isVisible()

    view_old(session, MINE)
    look(session, lambda d: (d.remove_breakpoint(d.breakpoints[0]), d.add_line_breakpoint(1, 2)))
    press(window, "Alt+Home")
    assert state() == ((*before[0][:4], [(0, 2), (0, 5)]), before[1])


def test_breakpoints_set_in_a_view_come_back_and_are_saved_with_the_users_battle(
    window, settle, look, tmp_path
):
    session, own = window.session, window.session.battle.paths
    view_old(session)
    session.engine.send(lambda debugger: debugger.add_line_breakpoint(1, 2))
    settle(session)
    choose_files(tmp_path / "saved.toml")
    session.actions["save_workspace"].trigger()
    saved = read_workspace(tmp_path / "saved.toml")[0]
    assert saved.warriors == own and sorted(each.lines[0][1] for each in saved.breakpoints) == [2, 3, 5]
    session.actions["go_back"].trigger()
    assert look(session, lines) == [(0, 2), (0, 3), (0, 5)]


def test_an_edit_is_reloaded_into_the_viewed_round_and_the_users_battle(window, settle, look):
    session = window.session
    view_old(session, MINE)
    session.documents.replace_text(session.battle.paths[1], "; More\n" + MINE)
    session.actions["reload"].trigger()
    settle(session)
    assert session.battle.viewing and look(session, lambda d: (d.round, lines(d))) == (2, [(1, 4), (1, 6)])
    session.battle.end_view()
    assert look(session, lines) == [(0, 4), (0, 6)]


@pytest.mark.parametrize("change", ["add", "rules"])
def test_a_change_during_a_view_is_to_the_users_battle(window, settle, look, qtbot, change):
    session, own = window.session, window.session.battle.paths
    view_old(session)
    session.battle.add(["stone"]) if change == "add" else window.toolbar.preset.textActivated.emit("94x")
    settle(session)
    assert not session.battle.viewing and session.battle.paths[:2] == own
    assert (len(session.battle.paths), session.battle.rules.preset_name) in ((3, "94"), (2, "94x"))
    assert look(session, lines) == [(0, 3), (0, 5)]


def test_versions_with_one_title_each_have_their_own_read_only_tab(window, settle, tmp_path):
    session = window.session
    editor = session.docks.find("editor")
    for folder, text in (("x", OLD), ("y", SITTER)):
        view_old(session, text, tmp_path / folder / "w.red")
        session.selection.show_source.emit(1, 0)
        settle(session)
        for key in ("x", "Return", "Tab", "Ctrl+/"):
            press(window, key)
        assert editor.page.buffer.text == text == session.battle.warriors[1].source
    assert tabs(session).count("mine v1") == 1
    choose_files(tmp_path / "kept.red")
    session.actions["save"].trigger()
    QTest.keyClicks(editor.page.code, ";")
    assert (tmp_path / "kept.red").read_text() == SITTER and editor.page.buffer.unsaved


def test_a_warrior_with_no_file_is_viewed_alone_with_a_cell_filled(window, settle, look, tmp_path):
    session = window.session
    member = replace(assemble(SITTER, Rules()), path=tmp_path / "hill.zip" / "sitter.red")
    session.open_round(Match([member], Rules()), 0, prepare=lambda debugger: debugger.set_cell(9, "dat 7, 7"))
    for action in ("step", "restart", "reload"):
        session.actions[action].trigger()
        settle(session)
        assert look(session, lambda debugger: debugger.cell(9).b) == 7
    assert "sitter.red" in tabs(session) and not window.banner.texts
    assert session.documents.text(session.battle.paths[0]) == SITTER


def test_fixed_positions_and_chosen_colours_stay_with_their_warriors(make_window, settle):
    session = make_window("imp", "dwarf", "stone", positions=(0, 1000, 2000)).session
    session.theme.set_warrior(2, QColor("#123456"))
    session.battle.remove(0)
    session.battle.add(["paper"])
    settle(session)
    assert session.battle.setup.positions == (1000, 2000, 5500)
    assert [session.theme.warrior(index).name() == "#123456" for index in range(3)] == [False, True, False]
    session.battle.request_change(rules=Rules.preset("94x"))
    settle(session)
    assert "placed at random" in session.window.banner.texts[0]


def test_opening_removing_and_the_rules_box_assemble_in_the_background(window, settle, monkeypatch):
    threads = set()
    monkeypatch.setattr(
        setup,
        "assemble",
        lambda *given, **named: threads.add(threading.current_thread().name) or assemble(*given, **named),
    )
    window.opening.open([Path("dwarf")])
    window.opening.open([Path("paper")])
    window.session.battle.remove(1)
    window.toolbar.preset.textActivated.emit("nano")
    settle(window.session)
    assert [path.stem for path in window.session.battle.paths[1:]] == ["dwarf", "paper"]
    assert threads == {"job"} and window.toolbar.preset.currentText() == "94"


def test_a_warrior_is_still_added_if_the_battle_changes_while_it_is_assembled(window, settle):
    battle = window.session.battle
    battle.add(["dwarf"])
    battle.change(rounds=7)
    settle(window.session)
    assert (len(battle.paths), battle.match.rounds) == (3, 7)


def test_an_autosave_of_version_2_brings_back_an_untitled_warrior_and_its_breakpoint(launch, look):
    shutil.copy(Path(__file__).parents[1] / "version2" / "last.toml", state_folder())
    session = launch().session
    assert [each.name for each in session.battle.warriors] == ["Idea", "Imp"]
    assert look(session, lines) == [(0, 3)] and tabs(session)[0] == "Untitled 1"
