import pytest
from support.window import SITTER, answer_with, banner_button, choose_files, click, on_dialog, press

from corewin_py.qt.shell.window import Window
from corewin_py.qt.state.settings import state_folder
from corewin_py.qt.widgets.plain import Button
from corewin_py.redcode import Rules
from corewin_py.workspace import read_workspace


@pytest.fixture
def launch(start_session, settle):
    """Start the program as its command does."""

    def start(*files, rules=None):
        window = Window()
        window.start([str(each) for each in files], rules)
        settle(start_session(window.session))
        return window

    return start


@pytest.fixture
def saved(launch, settle, tmp_path):
    """A workspace file with a warrior beside it, and a breakpoint."""
    (tmp_path / "sitter.red").write_text(SITTER)
    window = launch("dwarf", tmp_path / "sitter.red", rules=Rules(max_cycles=5000))
    window.session.engine.send(lambda debugger: debugger.add_breakpoint(77, {"write"}))
    choose_files(tmp_path / "mine")
    press(window, "Ctrl+Alt+S")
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
    press(window, "Ctrl+Alt+S")
    settle(window.session)
    assert "only in part" in asked[0] and saved.read_bytes() == before
    warrior.write_text(SITTER)
    click(banner_button(window, "Try Again"))
    assert stems(window) == ["dwarf", "sitter"]


def test_a_workspace_from_a_newer_version_is_refused_and_left_alone(saved, launch):
    saved.write_text(newer := saved.read_text().replace("version = 1", "version = 99"))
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
    press(window, "Ctrl+Alt+S")
    settle(window.session)
    assert (tmp_path / "dwarf-vs-imp.toml").is_file()


def test_a_failed_save_says_so(saved, launch, settle):
    window = launch(saved)
    saved.unlink()
    saved.mkdir()
    press(window, "Ctrl+Alt+S")
    settle(window.session)
    assert "mine.toml" in window.banner.texts[0]


def test_the_command_line_loads_what_it_can_and_offers_rules_for_the_rest(launch):
    window = launch("imp", "tiny")
    assert stems(window) == ["imp"]
    click(banner_button(window, "Switch to tiny"))
    assert stems(window) == ["imp", "tiny"]
