"""Playing a tournament, and recording its matches as they come back."""

from functools import partial

import numpy as np

from corewin_py.matches.counts import ROUNDS, PlayedMatch, count_match
from corewin_py.matches.driver import Driver
from corewin_py.matches.executor import Executor
from corewin_py.tournament.journal import Journal
from corewin_py.tournament.results import Results
from corewin_py.tournament.schedule import Kind

# Each round's outcome takes a byte, and is kept only in a tournament of up to so many rounds.
_MOST_OUTCOMES = 10_000_000


def play_tournament(results: Results, executor: Executor, journal: Journal | None = None) -> None:
    """Play the matches that `results` lacks, until they are done or the executor's control is cancelled.

    The control's `on_progress` may read `results`.
    """
    tournament = results.tournament
    unplayed = results.rows[:, ROUNDS] < tournament.rounds
    # For comparing versions. In a round robin few of the many matches would ever be wanted.
    keep_outcomes = tournament.match_size == 2 and tournament.kind is not Kind.ROUND_ROBIN
    keep_outcomes &= int(unplayed.sum()) * tournament.rounds <= _MOST_OUTCOMES

    def record(first: int, matches: list[PlayedMatch]) -> None:
        rows = np.array([each.counts for each in matches])
        results.record(first, rows)
        for number, match in enumerate(matches, first):
            if match.outcomes is not None:
                results.outcomes[number] = match.outcomes
        if journal and matches[0].played == tournament.rounds:
            journal.add(first, rows)

    driver = Driver(
        executor,
        tournament.lineup.without_sources(),
        partial(count_match, keep_outcomes=keep_outcomes),
        record,
    )
    driver.play(tournament.spec, unplayed, results.rounds_played, results.rounds_planned)
