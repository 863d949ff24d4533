"""What a release stored must open whole. The files in version1/ and version2/ never change."""

import shutil
from pathlib import Path

from PySide6.QtWidgets import QApplication

from corewin_py.qt.state.settings import APPLICATION, state_folder

VERSION1 = Path(__file__).parent / "version1"


def put(name, folder):
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(VERSION1 / name, folder)


def test_settings_and_layout_of_version_1(make_window, user_home):
    put("settings.ini", user_home / "config" / APPLICATION)
    session = make_window("imp").session
    docks, actions = session.docks, session.actions
    assert (session.theme.dark, session.theme.warrior(0).name()) == (True, "#12ab34")
    switches = [actions[name].isChecked() for name in ("signed_numbers", "map_fade", "wrap_lines")]
    assert switches == [False, True, True]
    assert docks.find("timeline").isHidden() and docks.find("console").isFloating()
    assert docks.find("coreview-3").isVisible()


def test_unsaved_text_of_version_1(make_window):
    put("unsaved.json", state_folder() / "recovery")
    pages = make_window("imp").session.docks.find("editor").pages
    assert [page.buffer.text for page in pages if page.buffer.unsaved] == ["; half a thought\nmov 0, 1\n"]


def test_docks_that_version_1_lacked_find_their_places_in_its_layout(make_window, user_home):
    put("settings.ini", user_home / "config" / APPLICATION)
    window = make_window("imp")
    docks = window.session.docks
    assert docks.find("breakpoints").on_screen and docks.find("versions").isHidden()
    assert docks.find("watch") in window.tabifiedDockWidgets(docks.find("breakpoints"))
    assert (
        docks.find("check") in window.tabifiedDockWidgets(docks.find("map"))
        and docks.find("warriors").on_screen
    )
    layout = {dock: (dock.on_screen, dock.isFloating()) for dock in docks.all}
    for name in ("layout_tune", "layout_debug"):
        window.session.actions[name].trigger()
    QApplication.processEvents()
    assert {dock: (dock.on_screen, dock.isFloating()) for dock in docks.all} == layout


def test_a_workspace_of_version_2_brings_back_every_panels_part(make_window, settle, qtbot):
    window = make_window()
    session = window.session
    window.workspaces.open(Path(__file__).parent / "version2" / "window.toml")
    settle(session)
    assert not window.banner.texts and not window.workspaces.modified
    assert (session.engine.snapshot.status.round, session.engine.snapshot.status.steps) == (1, 12)
    assert [page.buffer.path.stem for page in session.docks.find("editor").pages] == ["imp", "stone"]
    assert [each.expression for each in session.docks.find("watch").watches.items] == ["CYCLE"]
    session.actions["run_again"].trigger()
    qtbot.waitUntil(session.actions["export_results"].isEnabled, timeout=400_000)
