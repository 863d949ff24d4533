import shutil
from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog
from support.tournaments import TINY, write_field
from support.window import accept_file_dialog, on_dialog, type_file_name

from corewin_py.qt.features.tournament.dialog import SetupDialog
from corewin_py.qt.features.tournament.feature import Tournaments
from corewin_py.qt.features.tournament.panel import Page
from corewin_py.qt.widgets.challenge_bar import ChallengeBar

pytestmark = pytest.mark.slow

PATIENCE_MS = 400_000


@pytest.fixture
def session(make_window):
    return make_window("tiny", "dwarf", rules=TINY).session


@pytest.fixture
def wait(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)


def test_an_archive_is_chosen_and_scored_and_its_round_opens_read_only(session, wait, tmp_path):
    field = write_field(tmp_path / "field", 3)
    archive = Path(shutil.make_archive(tmp_path / "hill", "gztar", field))
    own, panel = session.battle.paths, session.findChild(Tournaments).dock.panel
    bar = panel.findChild(ChallengeBar)

    def choose(dialog: QFileDialog):
        offered = dialog.selectedNameFilter()
        type_file_name(dialog, archive)
        accept_file_dialog(dialog)
        return offered

    offered = on_dialog(choose)
    next(each for each in bar.opponents.menu().actions() if "Archive" in each.text()).trigger()
    assert "*.zip" in offered[0] and "*.tar.gz" in offered[0]
    wait(lambda: bar.opponents.text() == "hill.tar.gz (3 warriors)")
    session.actions["score_warrior"].trigger()
    wait(lambda: panel.standings and panel.bar.progress.isHidden())
    panel.show_page(Page.ROUNDS)
    wait(lambda: panel.rounds.pairing)
    member = panel.rounds.pairing.match.warriors[1]
    panel.rounds.table.opened.emit(0)
    wait(lambda: session.battle.viewing)
    session.selection.show_source.emit(1, 1)
    page = session.docks.find("editor").page
    assert member.path.parent == archive and page.code.isReadOnly()
    assert page.buffer.text == (field / member.path.name).read_text()
    assert session.battle.own.paths == own


def test_subfolders_that_are_left_out_and_a_damaged_archive_are_reported(session, wait, tmp_path):
    field, warned = write_field(tmp_path / "field", 2), []
    write_field(field / "old", 2)
    (damaged := tmp_path / "hill.zip").write_text("Not found")
    session.notices.warned.connect(lambda text, *_: warned.append(text))
    for source, says in ((field, "leaves out 1 subfolder (old)"), (damaged, "damaged or incomplete")):
        session.tuning.choose_opponents([source])
        wait(lambda says=says: warned and says in warned[-1])
        session.actions["new_tournament"].trigger()
        dialog = next(each for each in session.window.findChildren(SetupDialog) if each.isVisible())
        wait(lambda says=says, dialog=dialog: says in dialog.notes.text() + dialog.problem.text())
        assert dialog.start.isEnabled() == (source == field)
        dialog.reject()
