"""Playing a tournament, and recording its matches as they come back."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

from corewin_py.matches.counts import ROUNDS, CountedMatch, count_match
from corewin_py.matches.driver import Driver
from corewin_py.matches.executor import Executor
from corewin_py.tournament.journal import Journal
from corewin_py.tournament.results import Results
from corewin_py.tournament.schedule import Kind

# Each round's outcome takes a byte, and is kept only in a tournament of up to so many rounds.
_MOST_OUTCOMES = 10_000_000
_KEEP_SECONDS = 5


def play_tournament(
    results: Results,
    executor: Executor,
    journal: Journal | None = None,
    keep: Callable[[Results], None] = lambda _: None,
) -> None:
    """Play the matches that `results` lacks, until they are done or the executor's control is cancelled.

    The control's `on_progress` may read `results`. `keep` is called every few seconds and at the end.
    """
    tournament = results.tournament
    unplayed = results.all_rows[:, ROUNDS] < tournament.rounds
    # For comparing versions. In a round robin few of the many matches would ever be wanted.
    keep_outcomes = tournament.match_size == 2 and tournament.kind is not Kind.ROUND_ROBIN
    keep_outcomes &= int(unplayed.sum()) * tournament.rounds <= _MOST_OUTCOMES
    kept_at = time.monotonic()

    def record(first: int, matches: list[CountedMatch]) -> None:
        nonlocal kept_at
        rows = np.array([each.counts for each in matches])
        results.record(first, rows)
        for number, match in enumerate(matches, first):
            if match.outcomes is not None:
                results.outcomes[number] = match.outcomes
        if journal and matches[0].played == tournament.rounds:
            journal.add(first, rows)
        if time.monotonic() - kept_at >= _KEEP_SECONDS:
            keep(results)
            kept_at = time.monotonic()

    driver = Driver(
        executor,
        tournament.lineup.without_sources(),
        partial(count_match, keep_outcomes=keep_outcomes),
        record,
    )
    driver.play(results.spec, unplayed, results.rounds_played, results.rounds_planned)
    keep(results)
