import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget
from support.optimiser import BOMBER, NANO, SAMPLED, SPOILT, write_files
from support.window import choose_files

from corewin_py.matches.counts import Outcome
from corewin_py.qt.features.optimiser import runner
from corewin_py.qt.features.optimiser.constants import BEST, NAME, RANGE

PATIENCE_MS = 400_000


class Player:
    """A window with the Optimiser in front."""

    def __init__(self, qtbot, window, field):
        self.session, self.path = window.session, window.session.battle.paths[0]
        self.wait = lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)
        self.session.tuning.choose_opponents([field])
        self.session.actions["show_optimiser"].trigger()
        self.panel = window.findChild(QDockWidget, "optimiser").panel
        self.code = window.findChild(QDockWidget, "editor").page.code
        self.wait(lambda: self.panel.headline.text())

    @property
    def text(self):
        return self.session.documents.text(self.path)

    def start(self, rounds):
        self.panel.budget.unit.setCurrentText("rounds")
        self.panel.budget.amount.setValue(rounds)
        self.wait(self.panel.start.isEnabled)
        self.panel.start.click()

    def finish(self):
        self.wait(lambda: not self.panel.runner.running)
        return self.panel.report and self.panel.report.verdict


@pytest.fixture
def make_player(qtbot, make_window, tmp_path):
    def make(source=BOMBER, rules=NANO):
        mine, field = write_files(tmp_path, source)
        return Player(qtbot, make_window(mine, field / "dwarf.red", rules=rules), field)

    return make


def test_ticking_a_constant_and_typing_its_range_write_the_comment(make_player):
    player = make_player("STEP equ 4\njmp STEP\n")
    table = player.panel.constants
    player.wait(table.rowCount)
    assert not player.panel.start.isEnabled()
    table.item(0, NAME).setCheckState(Qt.CheckState.Checked)
    player.wait(lambda: table.item(0, RANGE).text() == "any")
    assert player.text.splitlines()[0].split() == ["STEP", "equ", "4", ";tune"]
    table.item(0, RANGE).setText("2..20 by 2")
    player.wait(lambda: table.constants[0].tune == "2..20 by 2")
    table.item(0, RANGE).setText("20..2")
    player.wait(lambda: table.item(0, RANGE).text() == "2..20 by 2")
    table.item(0, NAME).setCheckState(Qt.CheckState.Unchecked)
    player.wait(lambda: player.text == "STEP equ 4\njmp STEP\n")


def test_a_number_becomes_a_tuned_equ_in_one_step_of_undo(make_player):
    player = make_player()
    player.code.moveCursor(player.code.textCursor().MoveOperation.Start)
    player.code.find("<-9")
    player.session.actions["tune_number"].trigger()
    player.wait(lambda: player.panel.constants.rowCount() == 3)
    assert "<-CONST1" in player.text and player.panel.constants.constants[2].tune == ""
    player.code.undo()
    assert player.text == BOMBER


def test_every_number_in_a_selection_is_tuned_in_one_step_of_undo(make_player):
    player = make_player(source := "add #4, 3 ; 9\nmov 2, @2\njmp -2\n")
    cursor = player.code.textCursor()
    cursor.setPosition(source.index(", @"))
    cursor.setPosition(0, cursor.MoveMode.KeepAnchor)
    player.code.setTextCursor(cursor)
    player.session.actions["tune_number"].trigger()
    player.wait(lambda: player.panel.constants.rowCount() == 3)
    assert player.text.endswith("add #CONST1, CONST2 ; 9\nmov CONST3, @2\njmp -2\n")
    player.code.undo()
    assert player.text == source


def test_the_editor_offers_to_convert_another_optimisers_markers(make_player):
    player = make_player()
    offer = player.session.docks.find("editor").footer.convert
    assert offer.isHidden()
    player.session.documents.replace_text(player.path, "step equ !(4..40, 4):8\njmp step\n")
    player.wait(lambda: not offer.isHidden())
    offer.click()
    player.wait(offer.isHidden)
    assert player.text == "step equ 8 ;tune 4..40 by 4\njmp step\n"


def test_a_search_fills_the_panel_and_apply_is_one_change_and_a_version(make_player):
    player = make_player()
    player.start(20_000)
    verdict, panel = player.finish(), player.panel
    step, first = verdict.values
    assert "is real" in panel.headline.text() and "exact" in panel.detail.text()
    assert panel.results.leaderboard.rows[0].values == verdict.values
    assert [row.name for row in panel.results.final.rows] == ["Dwarf", "Sweep"]
    player.wait(lambda: bool(panel.results.families.rows))
    by_family = {row.family: row.scores for row in panel.results.families.rows}
    assert by_family["stone"] == panel.results.final.rows[0].scores
    assert panel.constants.item(0, BEST).text() == str(step)
    assert [plot.points[-1][0] for plot in panel.plots.plots[1:]] == [step, first]
    panel.apply.click()
    player.wait(lambda: panel.apply.text() == "Applied")
    assert player.text == verdict.winner.source and player.path.read_text() == BOMBER
    store = player.session.tuning.store()
    player.wait(lambda: len(store.versions(player.path)) == 2)
    assert (
        store.versions(player.path)[1].note == f"Optimised: STEP={step}, FIRST={first}. {verdict.summary()}"
    )
    scores = [each.scores[0].score for each in store.versions(player.path)]
    assert scores == pytest.approx([verdict.total.baseline.value, verdict.total.score.value])
    player.code.undo()
    assert player.text == BOMBER


def test_the_figures_lead_to_their_rounds(make_player, settle, look):
    player = make_player()
    player.start(20_000)
    verdict, panel, session = player.finish(), player.panel, player.session
    panel.results.final.opened.emit(1)
    settle(session)
    assert [each.instructions for each in session.battle.warriors] == [
        verdict.winner.instructions,
        verdict.problem.opponents[1].warrior.instructions,
    ]
    number = look(session, lambda debugger: debugger.round)
    row = verdict.opponents[1]
    assert (row.old_outcomes[0, number], row.new_outcomes[0, number]) == (Outcome.LOSS, Outcome.WIN)
    assert look(session, lambda debugger: (debugger.run(), bool(debugger.processes(1)))[1]) is False

    plot = panel.plots.plots[1]
    assert "STEP" in plot.describe(*plot.points[0])
    plot.open_at(*plot.points[0])
    wanted = verdict.problem.warrior(plot.entries[0].values)
    player.wait(lambda: session.battle.warriors[0].source == wanted.source)
    assert player.text == BOMBER and session.tuning.warrior == player.path and panel.report.verdict is verdict


def test_a_search_can_be_paused_stopped_and_resumed_in_another_window(make_player):
    player = make_player(rules=SAMPLED)
    player.start(10**7)
    panel = player.panel
    player.wait(lambda: panel.report and panel.report.leaders)
    panel.pause.click()
    player.wait(lambda: panel.headline.text() == "Paused")
    panel.stop.click()
    assert player.finish()
    stopped = panel.report

    panel = (player := make_player(rules=SAMPLED)).panel
    player.wait(panel.resume.isVisible)
    player.code.setPlainText(BOMBER.replace("0..39", "0..38"))
    player.wait(panel.resume.isHidden)
    player.code.setPlainText(f"; A remark\n{BOMBER}")
    player.wait(panel.resume.isVisible)
    panel.resume.click()
    player.wait(lambda: panel.report)
    assert panel.report.history[: len(stopped.history)] == stopped.history
    assert panel.report.problem.budget.rounds == 10**7


def test_a_bad_range_is_reported_with_its_line(make_player):
    player = make_player(BOMBER.replace("0..39", "0.."))
    player.start(20_000)
    assert not player.finish()
    assert player.panel.detail.text().startswith("Line 3: a number is missing")
    player.code.setPlainText(BOMBER)
    player.wait(lambda: player.panel.headline.text().startswith("Ready"))


def test_a_result_is_a_version_at_once_and_shows_only_under_its_own_rules(make_player, settle, tmp_path):
    player = make_player()
    player.start(20_000)
    verdict, panel, session = player.finish(), player.panel, player.session
    assert session.tuning.store().versions(player.path)[1].source == verdict.winner.source
    for change, undo in (
        (
            lambda: session.tuning.choose_warrior(session.battle.paths[1]),
            lambda: session.tuning.choose_warrior(player.path),
        ),
        (
            lambda: session.battle.change(rules=NANO.replace(max_cycles=99)),
            lambda: session.battle.change(rules=NANO),
        ),
    ):
        change()
        player.wait(lambda: panel.report is None and not panel.apply.isVisible())
        undo()
        player.wait(lambda: panel.report and panel.report.verdict is verdict)

    session.selection.open_file.emit(player.path, 0)
    choose_files(copy := tmp_path.resolve() / "copy.red")
    session.actions["save_as"].trigger()
    player.wait(lambda: panel.report and panel.report.path == copy and panel.apply.isVisible())
    player.wait(lambda: len(session.tuning.store().versions(copy)) == 2)


def test_edits_are_searched_in_the_ticked_lines_and_can_be_taken_one_by_one(
    make_player, settle, look, monkeypatch
):
    monkeypatch.setattr(runner, "new_seed", lambda: 1)
    player = make_player(SPOILT.replace("add.ab", "add.a "), SAMPLED)
    panel, session, source = player.panel, player.session, player.text
    assert not panel.start.isEnabled()
    panel.try_edits.click()
    player.wait(panel.lines.topLevelItemCount)
    lines = panel.lines.findItems("jmp aim", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive)
    lines[0].setCheckState(0, Qt.CheckState.Unchecked)
    player.code.setPlainText(source := f"; The choice follows its line.\n{source}")
    player.start(20_000)
    verdict, tree = player.finish(), panel.results.edits
    assert 2 not in verdict.problem.edits and 1 in verdict.problem.edits
    assert session.tuning.store().versions(player.path)[1].source == verdict.winner.source
    first, *others = verdict.changes
    assert others and panel.results.currentWidget() is tree
    assert f"adds {verdict.own_gains[first].gain.value:+.1f}" in tree.topLevelItem(0).text(0)

    tree.topLevelItem(0).setCheckState(0, Qt.CheckState.Unchecked)
    assert panel.apply.text() == f"Apply {len(others)} of {len(verdict.changes)}"
    panel.apply.click()
    player.wait(lambda: panel.apply.text() == "Applied")
    assert player.text == verdict.own_gains[first].without.source
    tree.topLevelItem(0).setCheckState(0, Qt.CheckState.Checked)
    panel.apply.click()
    player.wait(lambda: player.text == verdict.winner.source)

    tree.itemActivated.emit(tree.topLevelItem(0).child(0), 0)
    settle(session)
    number, opponent = look(session, lambda debugger: debugger.round), session.battle.warriors[1].name
    (row,) = (each for each in verdict.own_gains[first].opponents if each.name == opponent)
    assert row.new_outcomes[0, number] < row.old_outcomes[0, number]


def test_a_search_for_edits_resumes_as_one_after_a_comment_is_edited(make_player):
    player = make_player(SPOILT, SAMPLED)
    panel = player.panel
    panel.try_edits.click()
    player.start(10**7)
    player.wait(lambda: panel.report and panel.report.leaders)
    panel.stop.click()
    player.finish()
    stopped = panel.report
    panel.try_edits.click()
    player.code.setPlainText(SPOILT.replace("throw", "drop a bomb"))
    player.wait(panel.resume.isVisible)
    panel.resume.click()
    player.wait(lambda: panel.report)
    assert panel.try_edits.isChecked() and panel.report.history[: len(stopped.history)] == stopped.history
