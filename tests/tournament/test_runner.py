import threading

import numpy as np
import pytest
from support.tournaments import play_on_threads, played, tournament_of, write_field

from corewin_py.mars.play import play_match
from corewin_py.matches.control import Control
from corewin_py.matches.counts import ROUNDS, count_rounds
from corewin_py.matches.executor import Threads
from corewin_py.redcode.rules import Rules
from corewin_py.tournament.export import export
from corewin_py.tournament.results import Results
from corewin_py.tournament.runner import play_tournament
from corewin_py.tournament.standings import Standings

pytestmark = pytest.mark.slow


class Watched(Threads):
    """Real threads, with a note of what they were given."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.given, self.futures, self.most_in_flight = [], [], 0

    def _submit(self, task, lineup, batch):
        self.given.append((range(batch.first, batch.first + len(batch.matches)), batch.threads))
        self.futures.append(super()._submit(task, lineup, batch))
        self.most_in_flight = max(self.most_in_flight, sum(not each.done() for each in self.futures))
        return self.futures[-1]


def test_results_depend_on_neither_the_threads_nor_the_order_of_the_files(tmp_path):
    files = sorted(write_field(tmp_path, 9).iterdir())
    texts = {
        "".join(
            export(Standings(played(tournament_of("round-robin", order), threads)), "csv", {}, details=True)
        )
        for order, threads in ((files, 1), (files, 5), (files[::-1], 2))
    }
    assert len(texts) == 1


@pytest.mark.parametrize("rules", [Rules(), Rules(min_core_size=7000)], ids=["one size", "many sizes"])
def test_a_long_match_with_p_space_is_the_same_in_stages(rules):
    tournament = tournament_of("melee", ["switcher", "stone"], rules=rules, rounds=450)
    whole = play_match(tournament.match(0))
    assert played(tournament).rows[0].tolist() == count_rounds(whole, 0, 450).tolist()


def test_matches_go_out_in_batches_a_few_at_a_time(tmp_path):
    tournament = tournament_of("round-robin", [write_field(tmp_path, 60)], rounds=1)
    results = Results(tournament)
    with Watched(Control(), tournament.rules, 2) as pool:
        play_tournament(results, pool)
    assert results.complete
    assert [number for numbers, _ in pool.given for number in numbers] == list(range(1770))
    assert len(pool.given) < 1770 / 4
    assert pool.most_in_flight <= 4


def test_a_lone_match_gets_every_thread():
    tournament = tournament_of("melee", ["imp", "dwarf"])
    with Watched(Control(), tournament.rules, 6) as pool:
        play_tournament(Results(tournament), pool)
    assert pool.given == [(range(1), 6)]


@pytest.mark.parametrize("warriors", [2, 3])
def test_cancelling_a_lone_match_keeps_its_first_rounds(warriors):
    tournament = tournament_of("melee", ["dwarf", "imp", "dwarf"][:warriors], rounds=2_000_000)
    results, control = Results(tournament), Control()
    play_on_threads(results, control, lambda now: now.played and control.cancel())
    assert 0 < results.rounds_played < 2_000_000
    shorter = tournament_of("melee", ["dwarf", "imp", "dwarf"][:warriors], rounds=results.rounds_played)
    assert np.array_equal(results.rows, played(shorter).rows)


def test_a_paused_tournament_rests_and_then_ends_as_it_would_have(tmp_path):
    tournament = tournament_of("round-robin", [write_field(tmp_path, 12)], rounds=100)
    results, control, seen = Results(tournament), Control(), []

    def watch(progress):
        seen.append(progress)
        if len(seen) == 5:
            control.resume()

    control.pause()
    play_on_threads(results, control, watch)
    assert [(each.played, each.seconds, each.seconds_left) for each in seen[:5]] == [(0, 0, None)] * 5
    assert (seen[-1].played, seen[-1].total, seen[-1].seconds_left) == (6600, 6600, 0)
    assert np.array_equal(results.rows, played(tournament).rows)


def test_a_long_match_can_be_paused_and_then_cancelled():
    tournament = tournament_of("melee", ["dwarf", "imp"], rounds=2_000_000)
    results, control, paused = Results(tournament), Control(), []
    threads = threading.active_count()

    def watch(progress):
        if progress.played:
            assert progress.seconds_left > 0
            control.pause()
            paused.append(progress.played)
        if len(paused) > 10 and len(set(paused[-10:])) == 1:
            control.cancel()

    play_on_threads(results, control, watch)
    assert results.rows[0, ROUNDS] == paused[-1] < 2_000_000
    assert threading.active_count() == threads
