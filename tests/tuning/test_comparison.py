import numpy as np
import pytest
from support.tournaments import STUBBORN, TINY, bomber, played, tournament_of, write_field

from corewin_py.mars.play import play_match
from corewin_py.matches.control import Control
from corewin_py.matches.counts import Outcome
from corewin_py.matches.executor import Threads
from corewin_py.redcode.assembler.assemble import assemble
from corewin_py.redcode.rules import Rules
from corewin_py.store.store import Store
from corewin_py.tuning.comparison import compare

SMALL = Rules(core_size=200, max_cycles=600, max_length=10)


class Counting(Threads):
    matches = 0

    def _submit(self, task, work, batch):
        self.matches += len(batch.matches)
        return super()._submit(task, work, batch)


def compared(old, new, tournament, entrant=0, threads=2, times=1):
    versions = (assemble(text, tournament.rules) for text in (old, new))
    with Counting(Control(), tournament.rules, threads) as executor:
        comparison = compare(*versions, tournament, entrant, executor, Store(pytest.fail), times)
    return comparison, executor.matches


@pytest.fixture
def mine(tmp_path):
    path = tmp_path / "c.red"
    path.write_text(bomber(28))
    return path


@pytest.mark.parametrize("kind", ["challenge", "hill"])
def test_the_scores_are_the_tournaments_and_their_matches_are_not_played_again(kind, mine, tmp_path):
    field, records = write_field(tmp_path / "field", 3), []
    for text in (bomber(2), bomber(28)):
        mine.write_text(text)
        standings = Store(pytest.fail).finish(played(tournament_of(kind, [mine], [field], rounds=40)))
        records.append(standings.details(standings.tournament.challenger))
    tournament = standings.tournament
    comparison, matches = compared(bomber(2), bomber(28), tournament, tournament.challenger)
    assert matches == 0
    assert [each.old_score for each in comparison.matchups] == pytest.approx(
        [each.score for each in records[0]]
    )
    assert [each.new_score for each in comparison.matchups] == pytest.approx(
        [each.score for each in records[1]]
    )
    assert comparison.change.value == pytest.approx(standings.challenger_record.change)
    assert {each.position for each in comparison.matchups} == ({0, 1} if kind == "hill" else {0})
    for matchup in comparison.matchups:
        for match, outcomes in zip(comparison.matches(matchup, 0), (matchup.old, matchup.new), strict=True):
            assert np.array_equal(play_match(match).alive[:, matchup.position], outcomes[0] != Outcome.LOSS)


def test_the_same_code_differs_by_exactly_nothing(mine):
    comparison, _ = compared(
        STUBBORN, "; Reworded\n" + STUBBORN, tournament_of("challenge", [mine], ["dwarf", "imp"])
    )
    assert (comparison.change.value, comparison.change.margin) == (0, 0)
    assert comparison.sentences()[0].startswith("No real change: +0.0 ±0.0 points")


def test_the_interval_covers_the_difference_over_every_placement_95_times_in_100(mine):
    def change(**options):
        return compared(
            bomber(3),
            bomber(44),
            tournament_of("challenge", [mine], ["dwarf", mine], rules=SMALL, **options),
            threads=1,
        )[0].change

    truth = change(rounds=None, permute=True)
    assert truth.margin == 0
    estimates = [change(rounds=60, seed=seed) for seed in range(150)]
    assert 0.91 <= np.mean([abs(each.value - truth.value) <= each.margin for each in estimates]) < 1


def test_a_warrior_whose_first_round_decides_its_match_gets_a_wide_interval(mine):
    tournament = tournament_of("challenge", [mine], ["dwarf"], rules=TINY, rounds=100)
    comparison, matches = compared(bomber(4), STUBBORN, tournament)
    (matchup,) = comparison.matchups
    assert (matches, matchup.new.shape) == (16, (8, 100))
    lost_nearly_all = (matchup.new == Outcome.LOSS).mean(axis=1) > 0.95
    assert 0 < lost_nearly_all.sum() < 8
    assert comparison.change.margin > 30
    assert "P-space" in comparison.sentences()[1]


@pytest.mark.parametrize(("opponent", "matches"), [(bomber(12), 1), (STUBBORN, 8)])
def test_playing_more_plays_only_the_new_rounds(mine, tmp_path, opponent, matches):
    (path := tmp_path / "opponent.red").write_text(opponent)
    tournament = tournament_of("challenge", [mine], [path], rounds=30)
    first, _ = compared(bomber(8), bomber(28), tournament)
    more, fresh = compared(bomber(8), bomber(28), tournament, times=4)
    assert fresh == 2 * 3 * matches
    assert more.matchups[0].new.shape == (4 * matches, 30)
    assert np.array_equal(more.matchups[0].new[:matches], first.matchups[0].new)
    assert more.change.margin < first.change.margin
    assert any("P-space" in each for each in more.sentences()) == (matches > 1)
