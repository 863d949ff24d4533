import json
import os
import subprocess
import sys

import pytest
from support.editor import BOMBER

from corewin_py.qt.features.editor.buffer import DiskState
from corewin_py.qt.state.settings import state_folder

pytestmark = pytest.mark.slow

# Edits a file and an untitled text, and then waits to be killed.
DOOMED = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from corewin_py.qt.features.editor.buffers import Buffers
from corewin_py.qt.features.editor.recovery import Recovery
from corewin_py.qt.state.documents import Documents
from corewin_py.qt.state.notices import Notices
from corewin_py.qt.state.settings import state_folder
application = QApplication([])
buffers = Buffers(Documents(application))
Recovery(buffers, state_folder() / "recovery", Notices())
buffers.open(Path(sys.argv[1])).set_text("half a thought\\xa0")
buffers.untitled().set_text("an idea")
application.exec()
"""


def copies():
    return sorted((state_folder() / "recovery").glob("*.json"))


def unsaved(desk):
    return {page.buffer.path.name: page.buffer.text for page in desk.dock.pages if page.buffer.unsaved}


@pytest.fixture
def interrupted(desk):
    """The window ends with no questions asked, as it does on Ctrl-C."""
    desk.type(";")
    desk.session.close()


def test_text_comes_back_after_a_kill_but_not_before(qtbot, make_desk, bomber):
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    with subprocess.Popen([sys.executable, "-c", DOOMED, bomber], env=environment) as other:
        try:
            qtbot.waitUntil(lambda: len(copies()) == 2, timeout=60_000)
            assert not unsaved(make_desk())
        finally:
            other.kill()
    assert unsaved(make_desk()) == {"bomber.red": "half a thought\xa0", "Untitled 1": "an idea"}
    assert not unsaved(make_desk())
    assert bomber.read_text() == BOMBER


def test_the_last_keystroke_survives_an_interrupt(interrupted, make_desk):
    desk = make_desk()
    assert unsaved(desk) == {"bomber.red": ";" + BOMBER}
    desk.press("Ctrl+S")
    assert not copies()


def test_text_that_was_discarded_stays_away(desk):
    desk.type(";")
    desk.wait(copies)
    with desk.answering("Discard"):
        assert desk.session.may_close()
    desk.session.close()
    assert not list((state_folder() / "recovery").iterdir())


def test_a_file_that_changed_since_the_crash_is_not_overwritten_unasked(interrupted, make_desk, bomber):
    bomber.write_text("jmp 0\n")
    desk = make_desk()
    assert (desk.buffer.text, desk.buffer.disk) == (";" + BOMBER, DiskState.CHANGED)
    with desk.answering("Cancel"):
        desk.press("Ctrl+S")
    assert bomber.read_text() == "jmp 0\n"


def test_two_texts_for_one_file_both_come_back(interrupted, make_desk, bomber):
    (first,) = copies()
    first.with_name("z.json").write_text(json.dumps(json.loads(first.read_text()) | {"text": "other"}))
    assert unsaved(make_desk()) == {"bomber.red": ";" + BOMBER, "Recovered bomber 1": "other"}


@pytest.mark.parametrize(("content", "why"), [('{"version": 2}', "newer version"), ('{"vers', "damaged")])
def test_a_copy_that_cannot_be_read_is_explained_and_kept(make_desk, content, why):
    path = state_folder() / "recovery" / "x.json"
    path.parent.mkdir(parents=True)
    path.write_text(content)
    desk = make_desk()
    desk.session.close()
    assert why in desk.warned[0] and path.read_text() == content


def test_undoing_a_recovery_leaves_the_file_s_own_text_to_save(interrupted, make_desk, bomber, tmp_path):
    bomber.write_text("jmp 0\n")
    desk = make_desk()
    desk.press("Ctrl+Z")
    with desk.answering(tmp_path / "copy.red"):
        desk.press("Ctrl+Shift+S")
    assert (tmp_path / "copy.red").read_text() == "jmp 0\n"
