"""Choosing opponents, rules and rounds in the bar that the tuning panels share."""

import pytest
from PySide6.QtWidgets import QInputDialog
from support.tournaments import TINY, write_field
from support.window import banner_button, click

from corewin_py.qt.features.tournament.feature import Tournaments
from corewin_py.qt.state.opponent_sets import OpponentSet, OpponentSets
from corewin_py.qt.state.settings import Settings
from corewin_py.qt.widgets.challenge_bar import ChallengeBar
from corewin_py.redcode.rules import Rules
from corewin_py.tournament.entrants import bundled_folder

pytestmark = pytest.mark.slow

PATIENCE_MS = 400_000
NANO = Rules.preset("nano")


class Player:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.session = qtbot, window, window.session
        self.tuning, self.tournaments = self.session.tuning, self.session.findChild(Tournaments)
        self.session.actions["show_results"].trigger()
        self.panel = self.tournaments.dock.panel
        self.bar = self.panel.findChild(ChallengeBar)

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def choose(self, button, text):
        button.menu().aboutToShow.emit()
        next(each for each in button.menu().actions() if text in each.text().replace("&", "")).trigger()

    def play(self, start):
        start()
        self.wait(lambda: not self.session.jobs.busy(self.tournaments))
        return self.panel.standings and self.panel.standings.tournament


@pytest.fixture
def start(qtbot, make_window):
    return lambda: Player(qtbot, make_window("mov 0, 1", rules=TINY))


@pytest.fixture
def nano_hill(tmp_path):
    for path in write_field(tmp_path / "nano", 3).iterdir():
        path.write_text(";assert CORESIZE == 80\n" + path.read_text())
    return tmp_path / "nano"


def test_named_and_recent_opponents_come_back_with_their_rules_after_a_restart(start, nano_hill, tmp_path):
    player, picked = start(), tuple(sorted(write_field(tmp_path / "field", 10).iterdir()))
    player.tuning.choose_opponents(picked)
    player.tuning.choose_opponents([nano_hill])
    player.session.battle.change(rules=NANO)
    player.choose(player.bar.opponents, "Name These")
    dialog = player.bar.findChild(QInputDialog)
    dialog.setTextValue(" Q&A ")
    dialog.accept()
    assert player.bar.opponents.text() == "Q&&A"

    player = start()
    for item, opponents, rules in (
        ("QA · nano rules", (nano_hill,), NANO),
        ("bomber001.red and 9 more · tiny rules", picked, TINY),
        ("QA", (nano_hill,), NANO),
    ):
        player.choose(player.bar.opponents, item)
        player.wait(lambda: not player.session.battle.assembling)
        assert (player.tuning.opponents, player.tuning.challenge.rules) == (opponents, rules)
    player.choose(player.bar.opponents, "Forget")
    assert (player.tuning.sets.named, player.tuning.sets.recent[0].opponents) == ([], (nano_hill,))


def test_the_opponents_that_the_release_stored_become_a_recent_set(start, nano_hill, tmp_path):
    picked = tuple(sorted(write_field(tmp_path / "field", 3).iterdir()))
    settings = Settings()
    settings.set("tournament/opponents", list(map(str, picked)))
    settings.set("opponents/recent", [7, {"kind": "challenge", "opponents": [1]}, {"kind": "challenge"}])
    player = start()
    assert player.tuning.opponents == picked
    player.tuning.choose_opponents([nano_hill])
    assert [each.opponents for each in player.tuning.sets.recent] == [(nano_hill,), picked]


def test_a_name_that_is_used_again_loses_no_opponents(qapp, tmp_path):
    sets, rules = OpponentSets(Settings()), Rules(shape=(20, 6, 6))
    for name in "ab":
        sets.add(OpponentSet((tmp_path / name,), rules, "Hill"))
    assert sets.named == [OpponentSet((tmp_path / "b",), rules, "Hill")]
    assert sets.recent == [OpponentSet((tmp_path / "a",), rules)]


def test_two_windows_keep_each_others_names_and_what_is_stored_stays_readable(qapp, tmp_path):
    first, second = Settings(), OpponentSets(Settings())
    stored = {"name": "A", "kind": "challenge", "opponents": ["bundled warriors"], "rules": {"dialect": "88"}}
    first.set("opponents/named", [stored])
    second.add(mine := OpponentSet((tmp_path,), NANO, "B"))
    assert OpponentSets(Settings()).named == [OpponentSet((bundled_folder(),), Rules.preset("88"), "A"), mine]


def test_opponents_for_other_rules_are_explained_and_nano_plays_every_placement(start, nano_hill):
    player = start()
    player.tuning.choose_opponents([nano_hill])
    player.wait(player.bar.switch.isVisible)
    assert player.bar.problem.text().startswith("None of the 3 opponents assembles under the tiny rules")
    assert player.play(player.bar.score.click) is None
    assert player.panel.bar.status.text() == (
        "Not played: none of the 3 opponents assembles under the tiny rules, "
        "but all would with the nano preset"
    )
    for switch in (banner_button(player.window, "Switch to nano"), player.bar.switch):
        player.session.battle.change(rules=TINY)
        player.wait(lambda: player.bar.switch.text() == "Switch to nano")
        assert player.tuning.challenge.rounds == 200
        switch.click()
        player.wait(lambda: player.bar.rules.text() == "nano rules")
    assert player.bar.rounds.text() == "142 placements" and not player.bar.problem.isVisible()
    assert player.play(player.session.actions["run_again"].trigger).rounds == 142
    assert player.panel.tables.details_heading.text().endswith("±0.0")
    player.session.battle.add([nano_hill / "imp.red"])
    player.wait(player.session.actions["play_match"].isEnabled)
    assert player.play(player.session.actions["play_match"].trigger).lineup.exhaustive


def test_rank_and_the_rounds_are_beside_score(start, tmp_path):
    player = start()
    player.tuning.choose_opponents([write_field(tmp_path / "field", 3)])
    player.choose(player.bar.rounds, "Other")
    dialog = player.bar.findChild(QInputDialog)
    dialog.setIntValue(7)
    dialog.accept()
    assert player.play(lambda: click(player.bar.rank)).rounds == 7
    assert " would rank " in player.panel.tables.summary_heading.text()
    player.play(lambda: click(player.bar.rank))
    assert "with 6 stored matches" in player.panel.bar.status.text()
    player.choose(player.bar.rounds, "100")
    assert player.play(player.session.actions["run_again"].trigger).rounds == 100
    assert start().bar.rounds.text() == "100 rounds"
