from threading import current_thread

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication
from support.window import LEFT, SITTER, banner_button, click, press

from corewin_py.mars.match import Match
from corewin_py.qt.state import setup
from corewin_py.redcode.assembler.assemble import assemble, assemble_file
from corewin_py.redcode.library import bundled_paths
from corewin_py.redcode.rules import Rules


def names(window):
    return [warrior.name for warrior in window.session.engine.snapshot.status.warriors]


def add_from_library(window, name):
    next(each for each in window.session.actions.menu("library").actions() if each.text() == name).trigger()


@pytest.mark.parametrize("dock", ["editor", "map", "timeline", "warriors", "coreview-1", "console"])
def test_files_dropped_anywhere_on_the_window_join_the_battle(make_window, settle, tmp_path, dock):
    window = make_window("imp")
    (tmp_path / "sitter.red").write_text(SITTER)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "sitter.red")])
    window.session.docks.find(dock).reveal()
    settle(window.session)
    point = QPointF(window.session.docks.find(dock).geometry().center())
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(point, Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(window.windowHandle(), event)
    settle(window.session)
    assert names(window) == ["Imp", "Sitter"]
    assert window.windowTitle() == "Imp vs Sitter — CoreWin-py"
    assert "sitter.red" in window.session.actions.menu("recent").actions()[0].text()


def test_a_warrior_that_does_not_assemble_leaves_the_battle_as_it_was(make_window, settle, tmp_path):
    window = make_window("dwarf", "imp")
    press(window, "F10")
    (tmp_path / "bad.red").write_text("jmp 0\njmp nowhere\n")
    (tmp_path / "good.red").write_text(SITTER)
    window.opening.open([tmp_path / "bad.red", tmp_path / "good.red"])
    settle(window.session)
    assert (names(window), window.session.engine.snapshot.status.steps) == (["Dwarf", "Imp"], 2)
    (warning,) = window.banner.texts
    assert "bad.red" in warning and "Line 2" in warning and "nowhere" in warning
    click(banner_button(window, "Go on without bad"))
    settle(window.session)
    assert names(window) == ["Dwarf", "Imp", "Sitter"] and not window.banner.isVisible()


def test_a_reload_assembles_again_what_has_changed_and_nothing_else(make_session, settle):
    session = make_session("imp", "dat 0, ROUNDS")
    battle = session.battle
    imp = battle.warriors[0]
    battle.paths[1].write_text("dat 1, ROUNDS")
    battle.reload()
    settle(session)
    assert battle.warriors[0] is imp and battle.warriors[1].instructions[0].a == 1
    battle.change(rounds=7)
    assert battle.warriors[1].instructions[0].b == 7


def test_reload_assembles_in_the_background_and_a_step_waits_for_it(make_window, settle, monkeypatch):
    window, threads = make_window(SITTER), []
    monkeypatch.setattr(
        setup,
        "assemble",
        lambda *given, **named: threads.append(current_thread().name) or assemble(*given, **named),
    )
    window.session.battle.paths[0].write_text(";name New\njmp 0\n")
    window.session.actions["reload"].trigger()
    window.session.actions["step"].trigger()
    settle(window.session)
    assert (threads, names(window), window.session.engine.snapshot.status.steps) == (["job"], ["New"], 1)


def test_breakpoints_follow_their_warrior_into_any_round_and_wait_while_it_is_absent(make_session, look):
    session = make_session("nop 0\njmp -1\n", "imp")
    mine, imp = session.battle.warriors
    session.engine.send(lambda debugger: debugger.add_line_breakpoint(0, 2))

    def offsets(debugger):
        return [
            address - debugger.positions[1] for each in debugger.breakpoints for address in each.addresses
        ]

    for warriors, expected in (([imp, mine], [1]), ([imp, imp], []), ([imp, mine], [1])):
        session.open_round(Match(warriors, Rules(), 10), 3)
        assert look(session, offsets) == expected


def test_a_missing_file_is_named(make_window, settle, tmp_path):
    window = make_window("imp")
    window.opening.open([tmp_path / "gone.red"])
    settle(window.session)
    assert "gone.red" in window.banner.texts[0] and len(window.session.battle.paths) == 1


def test_a_warrior_for_other_rules_offers_the_switch(make_window, settle):
    window = make_window("imp", "paper")
    add_from_library(window, "nano")
    settle(window.session)
    assert window.session.battle.rules == Rules()
    click(banner_button(window, "Switch to nano without paper"))
    settle(window.session)
    assert [path.stem for path in window.session.battle.paths] == ["imp", "nano"]
    assert (window.toolbar.preset.currentText(), window.session.engine.snapshot.status.core_size) == (
        "nano",
        80,
    )


@pytest.mark.parametrize("name", bundled_paths())
def test_every_bundled_warrior_loads_or_names_rules_under_which_it_does(make_session, settle, name):
    session, offers = make_session(), []
    session.notices.warned.connect(lambda text, offered, topic: offers.extend(offered))
    session.battle.add([name])
    settle(session)
    if not session.battle.paths:
        offers[0][1]()
        settle(session)
    assert session.battle.paths == (bundled_paths()[name].resolve(),)


def test_x16_is_offered_and_shows_its_status_byte(make_window, settle, tmp_path):
    window = make_window()
    assert not window.status_line.status_byte.isVisible()
    (tmp_path / "x.red").write_text("add #1 2\njmp -1\n")
    window.opening.open([tmp_path / "x.red"])
    settle(window.session)
    click(banner_button(window, "Switch to x16"))
    settle(window.session)
    press(window, "F11")
    settle(window.session)
    assert window.status_line.status_byte.text() == "Status byte 1"


def test_an_x16_warrior_that_passes_as_94_is_offered_its_rules_too(make_window, settle, tmp_path):
    window = make_window()
    (tmp_path / "x.red").write_text("; name: x\nbomb dat 0\njmp 0\n")
    window.opening.open([tmp_path / "x.red"])
    settle(window.session)
    assert len(window.session.battle.paths) == 1 and banner_button(window, "Switch to x16")


def test_the_preset_that_a_tag_names_is_offered(make_window, settle, tmp_path):
    window = make_window()
    (tmp_path / "small.red").write_text(";redcode-tinylp\njmp 0\n")
    window.opening.open([tmp_path / "small.red"])
    settle(window.session)
    click(banner_button(window, "Switch to tinylp"))
    settle(window.session)
    assert window.toolbar.preset.currentText() == "tinylp"


def test_a_preset_that_a_warrior_cannot_live_with_is_not_taken_unasked(make_window, settle, qtbot):
    window = make_window("imp", "paper")
    qtbot.keyClicks(window.toolbar.preset, "t")
    settle(window.session)
    assert (window.toolbar.preset.currentText(), window.session.battle.rules) == ("94", Rules())
    click(banner_button(window, "Switch without paper"))
    settle(window.session)
    assert (window.toolbar.preset.currentText(), names(window)) == ("tiny", ["Imp"])


def test_a_half_made_edit_stops_a_reload_but_not_a_change_of_opponent(make_window, settle):
    session = make_window("dwarf", "imp").session
    battle = session.battle
    session.documents.replace_text(battle.paths[0], "mov 0,")
    battle.reload()
    settle(session)
    assert "does not assemble" in session.window.banner.texts[0]
    battle.remove(1)
    battle.add(["paper"])
    settle(session)
    assert [warrior.name for warrior in battle.warriors] == ["Dwarf", "Paper"]


def test_a_tournaments_round_keeps_its_places_through_a_reload(make_session, settle, look):
    session, rules = make_session(), Rules()
    warriors = [assemble_file("dwarf", rules), assemble(SITTER, rules)]
    session.battle.view(Match(warriors, rules, 10, first_position=1234), round=4)
    places = look(session, lambda debugger: (debugger.round, debugger.positions))
    session.battle.reload()
    settle(session)
    assert places[0] == 4
    assert look(session, lambda debugger: (debugger.round, debugger.positions)) == places


def test_the_battle_follows_a_match_that_a_command_loads(make_session, settle):
    session = make_session("imp")
    match = Match([assemble_file("dwarf", Rules())], Rules())
    session.engine.send(lambda debugger: debugger.reload(match))
    settle(session)
    assert [path.stem for path in session.battle.paths] == ["dwarf"]


def test_breakpoints_stay_with_their_warrior_when_another_is_removed(make_session, settle, look):
    session = make_session("imp", "nop 0\njmp -1\n")
    session.engine.send(lambda debugger: debugger.add_line_breakpoint(1, 2))
    session.battle.remove(0)
    settle(session)
    found = look(session, lambda d: [[a - d.positions[0] for a in each.addresses] for each in d.breakpoints])
    assert found == [[1]]


def test_an_offer_is_taken_from_the_keyboard(make_window, settle, qtbot):
    window = make_window("imp")
    window.session.battle.add(["volume-paper"])
    settle(window.session)
    qtbot.waitUntil(banner_button(window, "Switch to volume").isVisible)
    press(window, "Alt+Return")
    qtbot.waitUntil(lambda: window.session.battle.rules.preset_name == "volume")
