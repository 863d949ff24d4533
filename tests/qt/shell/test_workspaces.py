import threading
from pathlib import Path

import pytest
from support.window import SITTER, answer_with, banner_button, choose_files, click, on_dialog, press

from corewin_py.mars.match import Match
from corewin_py.qt.shell.window import Window
from corewin_py.qt.state import setup
from corewin_py.qt.state.battle import warrior_path
from corewin_py.qt.state.moment import Moment
from corewin_py.qt.state.settings import Settings, state_folder
from corewin_py.qt.widgets.plain import Button
from corewin_py.redcode.assembler.assemble import assemble
from corewin_py.redcode.rules import Rules
from corewin_py.workspace import Workspace, read_workspace, write_workspace

pytestmark = pytest.mark.slow


@pytest.fixture
def saved(launch, settle, tmp_path):
    """A workspace file with a warrior beside it, and a breakpoint."""
    (tmp_path / "sitter.red").write_text(SITTER)
    window = launch("dwarf", tmp_path / "sitter.red", rules=Rules(max_cycles=5000))
    window.session.engine.send(lambda debugger: debugger.add_breakpoint(77, {"write"}))
    choose_files(tmp_path / "mine")
    press(window, "Ctrl+Shift+X")
    settle(window.session)
    assert window.windowTitle() == "Dwarf vs Sitter — mine — CoreWin-py"
    window.close()
    return tmp_path / "mine.toml"


def stems(window):
    return [path.stem for path in window.session.battle.paths]


def breakpoints(debugger):
    return [address for each in debugger.breakpoints for address in each.addresses]


def test_first_use_shows_a_bundled_pair_paused(launch):
    window = launch()
    assert stems(window) == ["paper", "scanner"] and not window.banner.texts
    assert window.status_line.cycle.text() == "Cycle 0 of 80,000"


def test_the_users_own_file_is_my_warrior_at_first_and_on_reopening(launch, tmp_path):
    (tmp_path / "sitter.red").write_text(SITTER)
    for files in (("dwarf", tmp_path / "sitter.red"), ()):
        window = launch(*files)
        assert (stems(window), window.session.selection.warrior) == (["dwarf", "sitter"], 1)
        window.close()


def test_the_last_battle_comes_back_though_it_was_never_saved(launch, look):
    first = launch("imp", "dwarf")
    first.session.engine.send(lambda debugger: debugger.add_breakpoint(5000))
    places = look(first.session, lambda debugger: debugger.positions)
    first.close()
    second = launch()
    assert stems(second) == ["imp", "dwarf"]
    assert look(second.session, lambda d: (d.positions, breakpoints(d))) == (places, [5000])


@pytest.mark.parametrize("named", [True, False])
def test_a_saved_workspace_opens_by_name_or_as_the_last_one(saved, launch, look, named):
    window = launch(*[saved] * named)
    assert (stems(window), window.session.battle.rules.max_cycles) == (["dwarf", "sitter"], 5000)
    assert look(window.session, breakpoints) == [77]
    assert window.workspaces.path == saved and not window.workspaces.modified
    assert "mine.toml" in window.session.actions.menu("recent").actions()[0].text()


def test_unsaved_changes_come_back_without_touching_the_file(saved, launch, settle):
    before = saved.read_bytes()
    window = launch(saved)
    window.session.battle.add(["imp"])
    settle(window.session)
    window.close()
    window = launch()
    assert stems(window) == ["dwarf", "sitter", "imp"] and "mine*" in window.windowTitle()
    assert saved.read_bytes() == before
    answer_with(Button.Save)
    window.session.actions["new_workspace"].trigger()
    settle(window.session)
    assert stems(window) == [] and len(read_workspace(saved)[0].warriors) == 3


@pytest.mark.parametrize("damage", ["missing", "broken"])
def test_a_workspace_opens_without_a_bad_warrior_and_is_not_overwritten_unasked(
    saved, launch, settle, damage
):
    warrior, before = saved.with_name("sitter.red"), saved.read_bytes()
    warrior.unlink() if damage == "missing" else warrior.write_text("jmp nowhere")
    window = launch()
    assert stems(window) == ["dwarf"] and "sitter.red" in window.banner.texts[0]
    asked = answer_with(Button.Cancel)
    press(window, "Ctrl+Shift+X")
    settle(window.session)
    assert "only in part" in asked[0] and saved.read_bytes() == before
    warrior.write_text(SITTER)
    click(banner_button(window, "Try Again"))
    settle(window.session)
    assert stems(window) == ["dwarf", "sitter"]


def test_the_warning_about_a_partial_workspace_goes_when_it_is_left(saved, launch, settle):
    saved.with_name("sitter.red").unlink()
    window = launch()
    assert "only in part" in window.banner.texts[0]
    window.session.actions["new_workspace"].trigger()
    settle(window.session)
    assert stems(window) == [] and not window.banner.texts


def test_a_workspace_from_a_newer_version_is_refused_and_left_alone(saved, launch):
    saved.write_text(newer := saved.read_text().replace("version = 2", "version = 99"))
    window = launch()
    assert "newer" in window.banner.texts[0] and window.workspaces.path is None
    window.close()
    assert saved.read_text() == newer


def test_an_unreadable_last_workspace_is_kept_aside(launch):
    (state_folder() / "last.toml").write_text("version = 99")
    window = launch()
    assert stems(window) == ["paper", "scanner"] and "last.bak" in window.banner.texts[0]
    window.close()
    assert (state_folder() / "last.bak").read_text() == "version = 99"


def test_a_workspace_is_offered_a_name_after_its_warriors(launch, settle, tmp_path):
    window = launch("dwarf", "imp")
    window.session.settings.set("files/folder", str(tmp_path))
    on_dialog(lambda dialog: dialog.accept())
    press(window, "Ctrl+Shift+X")
    settle(window.session)
    assert (tmp_path / "dwarf-vs-imp.toml").is_file()


def test_a_failed_save_says_so(saved, launch, settle):
    window = launch(saved)
    saved.unlink()
    saved.mkdir()
    press(window, "Ctrl+Shift+X")
    settle(window.session)
    assert "mine.toml" in window.banner.texts[0]


def test_the_command_line_loads_what_it_can_and_offers_rules_for_the_rest(launch, settle):
    window = launch("imp", "tiny")
    assert stems(window) == ["imp"]
    click(banner_button(window, "Switch to tiny"))
    settle(window.session)
    assert stems(window) == ["imp", "tiny"]


def add_breakpoint(window, settle, address):
    window.session.engine.send(lambda debugger: debugger.add_breakpoint(address))
    settle(window.session)


def test_a_workspace_opened_by_name_has_its_unsaved_changes_until_it_is_reverted(saved, launch, settle, look):
    window = launch(saved)
    add_breakpoint(window, settle, 99)
    window.close()
    window = launch(saved)
    assert look(window.session, breakpoints) == [77, 99] and "mine*" in window.windowTitle()
    answer_with(Button.Discard)
    window.session.actions["revert_workspace"].trigger()
    settle(window.session)
    assert look(window.session, breakpoints) == [77] and not window.workspaces.modified


def test_saving_does_not_wait_for_the_compiler(saved, launch, slow_compiler):
    window = launch(saved)
    slow_compiler(window.session)
    press(window, "Ctrl+Shift+X")
    workspace = read_workspace(saved)[0]
    assert (workspace.rules.read_limit, len(workspace.breakpoints)) == (800, 1)


def test_closing_during_a_compile_keeps_the_new_rules(saved, launch, slow_compiler, qtbot):
    window = launch(saved)
    slow_compiler(window.session)
    window.close()
    again = Window()
    with qtbot.waitSignal(again.session.battle.settled):
        again.start()
    assert again.session.battle.rules.read_limit == 800 and again.session.battle.own_breakpoints().breakpoints
    again.close()


@pytest.mark.parametrize("same_file", [False, True])
def test_two_windows_lose_nothing_and_the_last_to_close_comes_back(saved, launch, settle, look, same_file):
    other = saved if same_file else saved.with_name("other.toml")
    other.write_bytes(saved.read_bytes())
    first, second = launch(saved), launch(other)
    add_breakpoint(first, settle, 99)
    for window in (first, second) if same_file else (second, first):
        window.close()
    window = launch()
    assert window.workspaces.path == saved and look(window.session, breakpoints) == [77, 99]


def test_saving_over_another_programs_edit_asks_first(saved, launch):
    window = launch(saved)
    saved.write_text(edited := saved.read_text().replace("rounds = 100", "rounds = 3"))
    asked = answer_with(Button.Cancel)
    press(window, "Ctrl+Shift+X")
    assert "Another program" in asked[0] and saved.read_text() == edited


def test_unsaved_changes_are_offered_when_the_file_has_changed_too(saved, launch, settle, look):
    window = launch(saved)
    add_breakpoint(window, settle, 99)
    window.close()
    saved.write_text(saved.read_text().replace("rounds = 100", "rounds = 3"))
    window = launch(saved)
    assert window.session.battle.match.rounds == 3
    click(banner_button(window, "Open My Version"))
    settle(window.session)
    assert look(window.session, breakpoints) == [77, 99]


def test_a_demo_is_a_new_untitled_battle_and_asks_about_changes(saved, launch, settle, qtbot):
    window = launch(saved)
    add_breakpoint(window, settle, 99)
    demo = window.session.actions.menu("pairings").actions()[0]
    answer_with(Button.Cancel)
    demo.trigger()
    assert window.workspaces.path == saved and stems(window) == ["dwarf", "sitter"]
    answer_with(Button.Save)
    demo.trigger()
    qtbot.waitUntil(lambda: not window.session.battle.assembling)
    assert window.workspaces.path is None and len(read_workspace(saved)[0].breakpoints) == 2


@pytest.mark.parametrize("named", [True, False])
def test_reopening_returns_to_the_round_the_step_and_the_tabs(saved, launch, settle, look, named):
    window = launch(saved if named else "dwarf")
    session, notes = window.session, saved.with_name("notes.red")
    notes.write_text("nop 0\nnop 1\n")
    session.open_round(Match(session.battle.warriors[:1] * 2, Rules(), 9, permute=True), 5, moment=Moment(31))
    session.actions["keep_view"].trigger()
    session.actions["close_file"].trigger()
    session.selection.open_file.emit(notes, 2)
    settle(session)

    def state(window):
        editor = window.session.docks.find("editor")
        place = look(window.session, lambda debugger: (debugger.round, debugger.steps, debugger.positions))
        return place, [page.buffer.path for page in editor.pages], window.session.documents.caret()

    before = state(window)
    window.close()
    assert state(launch()) == before and before[0][:2] == (5, 31)


def test_moving_about_is_remembered_but_is_no_change(saved, launch, settle):
    window = launch(saved)
    press(window, "F10")
    settle(window.session)
    window.close()
    window = launch(saved)
    assert window.session.engine.snapshot.status.steps == 2 and not window.workspaces.modified


def test_a_line_breakpoint_survives_edits_absence_and_other_command_lines(launch, settle, look, tmp_path):
    mine = tmp_path / "mine.red"
    mine.write_text("nop 0\njmp -1\n")
    window = launch(mine, "imp")
    window.session.engine.send(lambda debugger: debugger.add_line_breakpoint(0, 2))
    settle(window.session)
    window.session.documents.replace_text(mine, "; saved, but not reloaded\nnop 0\njmp -1\n")
    window.session.actions["save_all"].trigger()
    window.close()
    launch("dwarf", "imp").close()
    found = look(launch("imp", mine).session, lambda debugger: debugger.breakpoint_set().breakpoints)
    assert [saved.lines for saved in found] == [((1, 3, 0),)]


def test_a_damaged_part_is_named_and_the_rest_opens(saved, launch):
    saved.write_text(saved.read_text().replace("current = 2", 'current = "first"'))
    window = launch(saved)
    assert "'editor' was left out" in window.banner.texts[0] and stems(window) == ["dwarf", "sitter"]


def test_the_unsaved_changes_that_version_1_left_come_back(saved, launch, look):
    text = 'version = 1\nwarriors = [{ bundled = "imp" }]\n[[breakpoints]]\naddresses = [{ first = 5 }]\n'
    (state_folder() / "last.toml").write_text(text)
    Settings().set("workspace/changed_since", saved.stat().st_mtime_ns)
    window = launch()
    assert (stems(window), look(window.session, breakpoints)) == (["imp"], [5])
    assert window.workspaces.path == saved and window.workspaces.modified


def test_starting_and_opening_assemble_in_the_background(saved, launch, settle, monkeypatch):
    threads = set()

    def assemble_and_note(*given, **named):
        threads.add(threading.current_thread().name)
        return assemble(*given, **named)

    monkeypatch.setattr(setup, "assemble", assemble_and_note)
    launch().close()
    window = launch("imp")
    window.opening.open([saved, Path("paper")])
    assert stems(window) == ["imp"]
    settle(window.session)
    assert stems(window) == ["dwarf", "sitter", "paper"] and threads == {"job"}


def test_quitting_before_the_workspace_has_opened_forgets_nothing(saved, launch):
    window = Window()
    window.start()
    window.close()
    window.deleteLater()
    assert launch().workspaces.path == saved


def test_a_workspace_whose_warriors_do_not_fit_opens_in_part(launch, tmp_path):
    write_workspace(Workspace((warrior_path("imp"),) * 81, Rules()), tmp_path / "crowd.toml")
    window = launch(tmp_path / "crowd.toml")
    assert stems(window) == [] and "The warriors were left out" in window.banner.texts[0]


def test_an_untitled_warrior_is_saved_before_the_workspace(saved, launch, settle):
    window = launch(saved)
    session, before = window.session, saved.read_text()
    for name in ("new_warrior", "add_to_battle"):
        session.actions[name].trigger()
    settle(session)
    session.engine.send(lambda debugger: debugger.add_line_breakpoint(2, 6))
    settle(session)
    asked = answer_with(Button.Cancel)
    session.actions["save_workspace"].trigger()
    assert "Untitled 1 needs a file" in asked[0] and saved.read_text() == before
    on_dialog(lambda box: (box.button(Button.Save).click(), choose_files(saved.with_name("idea.red"))))
    session.actions["save_workspace"].trigger()
    workspace, messages = read_workspace(saved)
    assert [path.stem for path in workspace.warriors] == ["dwarf", "sitter", "idea"] and not messages
    assert [line for each in workspace.breakpoints for line in each.lines] == [(2, 6, 0)]
