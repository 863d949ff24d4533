"""What the first release stored must open whole. The files in version1/ are its own, and never change."""

import shutil
from pathlib import Path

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
