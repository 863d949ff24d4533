"""The Versions panel, in the whole window."""

import subprocess
import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication, QInputDialog
from support.tables import column
from support.tournaments import TINY, bomber, write_field
from support.window import choose_files, click, press

from corewin_py.qt.features.tournament.feature import Tournaments
from corewin_py.qt.features.versions.comparison_view import Tab
from corewin_py.qt.widgets.default_layouts import DEBUG, TUNE
from corewin_py.redcode.rules import Rules
from corewin_py.store.store import store_path

PATIENCE_MS = 400_000
WEAK, STRONG = bomber(400, "Mine"), bomber(28, "Mine")


class Player:
    """Edits a warrior, scores it, and reads the Versions panel."""

    def __init__(self, qtbot, window, field):
        self.qtbot, self.window, self.session = qtbot, window, window.session
        self.path = self.session.battle.paths[0]
        self.session.tuning.choose_opponents([field])
        self.session.actions["show_versions"].trigger()
        self.panel = self.session.docks.find("versions").panel
        self.view = self.panel.comparison

    def wait(self):
        """Until the tournament has ended, the store has been read, and the comparison has been made."""
        keys = (self.session.findChild(Tournaments), self.panel, self.view)
        self.qtbot.waitUntil(lambda: not any(map(self.session.jobs.busy, keys)), timeout=PATIENCE_MS)

    def wait_for(self, condition):
        self.qtbot.waitUntil(condition, timeout=PATIENCE_MS)
        self.wait()

    def score(self, text, **changes):
        self.session.documents.replace_text(self.path, text)
        plan = replace(self.session.tuning.challenge, **{"rounds": 40, "seed": 1} | changes)
        self.session.findChild(Tournaments).start(plan)
        self.wait()

    def select(self, title):
        self.panel.versions.table.selectRow(column(self.panel.versions.table, "#").index(title))
        self.wait()

    @property
    def text(self):
        return self.session.documents.text(self.path)


@pytest.fixture
def player(qtbot, make_window, tmp_path):
    return Player(qtbot, make_window(WEAK, "imp", rules=TINY), write_field(tmp_path / "field", 3))


def test_versions_are_listed_charted_and_compared_with_their_diff(qtbot, player):
    panel, view = player.panel, player.view
    player.score(WEAK)
    assert "no earlier version" in view.remark.text()
    assert "add #400, 3" in view.diff.toPlainText()
    player.score(STRONG)
    assert column(panel.versions.table, "#") == ["v2", "v1"]
    assert view.opponents.isVisible()
    assert column(panel.versions.table, "Name or edit") == ["add #28, 3", ""]
    new, old = column(panel.versions.table, "Score")
    assert [f"{each:.1f}" for each in panel.versions.chart.line.yData] == [old, new]
    assert view.verdict.text().startswith("v2 against v1. Better: +")
    assert view.verdict.text().endswith(f"from {old} to {new}.")
    assert sorted(column(view.opponents, "Opponent")) == ["Imp", "Step 4", "Step 8"]
    assert "   2 - add #400, 3\n   2 + add #28, 3\n" in view.diff.toPlainText()
    flips = sum(int(each) for title in ("Improved", "Worsened") for each in column(view.opponents, title))
    assert view.flipped.model().rowCount() == flips > 0
    player.wait_for(lambda: bool(view.families.rows))
    imp = column(view.opponents, "Family").index("imp")
    by_family = dict(zip(column(view.families, "Family"), column(view.families, "Change"), strict=True))
    assert by_family["imp"] == column(view.opponents, "Change")[imp]

    player.score(STRONG + "; A comment\n", seed=2)
    assert "No real change: +0.0 ±0.0" in view.verdict.text()
    point = panel.versions.chart.mapFromScene(
        panel.versions.chart.view.mapViewToScene(QPointF(1, float(old)))
    )
    qtbot.mouseClick(panel.versions.chart.viewport(), Qt.MouseButton.LeftButton, pos=point)
    assert panel.versions.table.chosen.number == 1


def test_a_version_is_named_pinned_and_restored_undoably(player):
    panel = player.panel
    for text in (STRONG, bomber(8, "Mine"), WEAK):
        player.score(text)
    player.select("v1")
    panel.rename.trigger()
    dialog = panel.findChild(QInputDialog)
    dialog.setTextValue("<b>best</b>")
    dialog.accept()
    panel.pin.trigger()
    player.wait_for(
        lambda: (
            column(panel.versions.table, "")[2] == "pinned"
            and "best" in panel.versions.history.versions[0].name
        )
    )
    player.select("v3")
    assert player.view.verdict.text().startswith("v3 against v1 <b>best</b>. Worse")
    assert not panel.restore.isEnabled()

    player.select("v1")
    panel.restore.trigger()
    player.wait_for(lambda: player.text == STRONG)
    assert column(panel.versions.table, "") == ["", "", "in the editor, pinned"]
    player.session.actions["show_editor"].trigger()
    press(player.window, "Ctrl+Z")
    assert player.text == WEAK
    assert column(panel.versions.table, "") == ["in the editor", "", "pinned"]


def test_a_long_name_is_cut_before_the_marks_beside_it(player):
    player.score(WEAK)
    table = player.panel.versions.table
    history = player.panel.versions.history
    named = [replace(each, name="a name that is far too long for the list " * 3) for each in history.versions]
    player.panel.versions.show_history(replace(history, versions=named), WEAK, None)
    table.setFixedWidth(table.horizontalHeader().length() - table.columnWidth(3) + 170)
    assert column(table, "") == ["in the editor"]
    assert table.columnWidth(4) > table.fontMetrics().horizontalAdvance(" in the editor ") + 6
    assert table.horizontalHeader().length() <= table.viewport().width()


def test_a_flipped_round_opens_and_one_key_swaps_the_versions_at_the_same_cycle(player, look, settle):
    session, view = player.session, player.view
    look(session, lambda debugger: debugger.add_line_breakpoint(0, 3, frequency=0))
    for text in (WEAK, STRONG):
        player.score(text)
    assert not session.actions["swap_versions"].isEnabled()
    view.tabs.setCurrentIndex(Tab.FLIPPED)
    row = list(zip(column(view.flipped, "With v1"), column(view.flipped, "With v2"), strict=True)).index(
        ("Loss", "Win")
    )
    view.flipped.selectRow(row)
    view.flipped.setFocus()
    press(player.window, "Return")
    round = int(column(view.flipped, "Round")[row]) - 1

    def state():
        settle(session)
        assert look(session, lambda debugger: (debugger.round, len(debugger.breakpoints))) == (round, 1)
        return session.battle.warriors[0].source, session.engine.snapshot.status.steps

    def swap():
        before = session.battle.match
        press(player.window, "Ctrl+D")
        player.qtbot.waitUntil(lambda: session.battle.match is not before, timeout=PATIENCE_MS)
        return state()

    def survives():
        session.engine.move(lambda debugger: debugger.seek(10**6))
        return look(session, lambda debugger: bool(debugger.processes(0)))

    assert (state(), session.docks.layout) == ((STRONG, 0), DEBUG)
    session.engine.move(lambda debugger: debugger.step(7))
    assert swap() == (WEAK, 7)
    assert session.documents.text(session.documents.caret().path) == WEAK
    assert not survives()
    old_end = state()[1]
    swap()
    assert survives()
    new_end = state()[1]
    assert new_end != old_end
    if new_end < old_end:
        swap()
        survives()
    # The other round ends earlier, and swapping back returns to where the user was.
    assert [swap()[1], swap()[1]] == sorted([old_end, new_end])

    press(player.window, "Alt+Left")
    assert (session.docks.layout, QApplication.focusWidget(), view.flipped.currentIndex().row()) == (
        TUNE,
        view.flipped,
        row,
    )
    assert session.tuning.warrior == player.path


def test_scores_against_other_opponents_are_kept_apart_and_a_run_can_be_shown_again(player):
    panel, session = player.panel, player.session
    player.score(WEAK)
    (first,) = column(panel.versions.table, "Score")
    session.tuning.choose_opponents(session.battle.paths[1:])
    player.score(STRONG)
    assert column(panel.versions.table, "Score")[1] == ""
    assert column(player.view.opponents, "Opponent") == ["Imp"]
    panel.versions.conditions.setFocus()
    press(player.window, "Down")
    assert column(panel.versions.table, "Score") == ["", first]
    player.select("v1")
    panel.show_results.trigger()
    player.wait()
    results = session.docks.find("results").panel
    assert results.bar.status.text().startswith("An earlier run · Challenge by Mine against 3 opponents")
    assert f" scores {first} ±" in results.tables.details_heading.text()


def test_a_recorded_version_is_compared_at_once_or_says_why_not(player):
    player.score(WEAK)
    player.session.tuning.record_version(player.path, STRONG, "Optimised")
    player.wait_for(lambda: player.view.comparison is not None)
    assert column(player.panel.versions.table, "Name or edit")[0] == "Optimised"
    assert "Better" in player.view.verdict.text()
    player.session.tuning.record_version(player.path, "mov nowhere, 1")
    player.wait_for(lambda: "v3 does not assemble" in player.view.remark.text())


def test_a_damaged_store_is_reported_in_the_banner(qtbot, player):
    player.score(WEAK)
    store_path().write_text("damaged")
    with qtbot.waitSignal(player.session.notices.warned, timeout=PATIENCE_MS) as warned:
        player.score(STRONG)
    assert "The store of results was damaged" in warned.args[0]
    assert column(player.panel.versions.table, "#") == ["v1"]


def test_a_new_warrior_that_joins_the_battle_is_the_one_to_score(player, settle):
    press(player.window, "Ctrl+N")
    press(player.window, "Ctrl+Shift+A")
    settle(player.session)
    assert player.session.tuning.warrior.name == "Untitled 1"


def test_a_new_warrior_keeps_its_versions_when_it_is_first_saved(player, settle, tmp_path):
    session, table = player.session, player.panel.versions.table
    session.battle.remove(0)
    press(player.window, "Ctrl+N")
    press(player.window, "Ctrl+Shift+A")
    settle(session)
    untitled = player.path = session.tuning.warrior
    assert untitled.name == "Untitled 1"
    player.score(WEAK)
    player.score(STRONG)
    scores = column(table, "Score")

    player.path = tmp_path.resolve() / "saved.red"
    choose_files(player.path)
    with player.qtbot.waitSignal(session.tuning.store_changed, timeout=PATIENCE_MS):
        press(player.window, "Ctrl+S")
    assert session.tuning.store().versions(untitled) == []

    session.documents.replace_text(player.path, bomber(8, "Mine"))
    press(player.window, "Ctrl+Return")
    player.wait()
    assert column(table, "#") == ["v3", "v2", "v1"] and column(table, "Score")[1:] == scores


def test_other_rules_hide_the_verdict_and_are_what_run_again_plays(player):
    for text in (WEAK, STRONG):
        player.score(text)
    assert "Better" in player.view.verdict.text()
    player.session.battle.change(rules=(rules := TINY.replace(max_cycles=500)))
    player.wait()
    assert player.view.verdict.text() == "v2 against v1" and "Press Score" in player.view.remark.text()
    assert column(player.panel.versions.table, "Score") == ["", ""]
    press(player.window, "Ctrl+Return")
    player.wait()
    assert player.session.findChild(Tournaments).report.standings.tournament.rules == rules
    assert player.view.comparison is not None


def test_the_next_untitled_warrior_does_not_inherit_versions(player, settle):
    session, paths = player.session, []
    for _ in range(2):
        press(player.window, "Ctrl+N")
        paths.append(session.documents.caret().path)
        session.tuning.store().add_version(paths[-1], f"; {len(paths)}")
        session.actions["close_file"].trigger()
    assert [(path.name, len(session.tuning.store().versions(path))) for path in paths] == [
        ("Untitled 1", 1)
    ] * 2


def test_against_one_opponent_the_verdict_is_that_of_corewin_compare(player, tmp_path):
    opponent = tmp_path / "opponent.red"
    for path, text in (
        (opponent, bomber(12, "Other")),
        (tmp_path / "old.red", WEAK),
        (tmp_path / "new.red", STRONG),
    ):
        path.write_text(text)
    player.session.tuning.choose_opponents([opponent])
    for text in (WEAK, STRONG):
        player.score(text, rules=Rules.preset("tiny"))
    command = "compare old.red new.red --against opponent.red --preset tiny -r 40 --seed 1"
    printed = subprocess.check_output(
        [sys.executable, "-m", "corewin_py", *command.split()], cwd=tmp_path, text=True
    )
    assert player.view.comparison.sentences()[0] in printed


def test_an_earlier_sessions_verdict_shows_only_under_its_own_opponents(qtbot, player, make_window):
    for text in (WEAK, STRONG):
        player.score(text)
    (field,) = player.session.tuning.opponents
    later = Player(qtbot, make_window(player.path, "imp", rules=TINY), field)
    later.wait_for(lambda: later.view.comparison is not None)
    later.session.tuning.choose_opponents(sorted(field.iterdir())[:2])
    later.wait_for(lambda: "Press Score" in later.view.remark.text())
    assert later.view.comparison is None
    later.score(STRONG)
    later.session.tuning.choose_opponents([field])
    later.wait()
    assert len(later.view.comparison.matchups) == 3


def test_play_more_adds_rounds_until_a_change_is_real(player):
    view = player.view
    for text in (WEAK, STRONG):
        player.score(text, rounds=2)
    assert "No real change" in view.verdict.text()
    first = view.comparison
    click(view.more)
    assert view.more.text() == "Cancel"
    click(view.more)
    player.wait()
    assert view.comparison is first
    for rounds in (8, 32, 128):
        if view.more.isVisible():
            click(view.more)
            player.wait()
            assert f"Played on to {rounds} rounds" in view.remark.text()
    assert view.verdict.text().startswith("v2 against v1. Better") and not view.more.isVisible()
    verdict = view.verdict.text()
    player.select("v1")
    player.select("v2")
    assert view.verdict.text() == verdict
    player.score(STRONG + "; A comment\n")
    assert "No real change" in view.verdict.text() and not view.more.isVisible()
