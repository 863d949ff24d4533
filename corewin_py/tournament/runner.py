"""Playing a tournament: splitting its matches into batches, and recording what comes back."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from math import ceil

import numpy as np

from corewin_py.mars.cancel import Cancelled
from corewin_py.matches.batch import Batch, PlayedBatch, play_batch
from corewin_py.matches.counts import ROUNDS
from corewin_py.matches.executor import TASKS_PER_SLOT, Executor
from corewin_py.tournament.journal import Journal
from corewin_py.tournament.results import Results
from corewin_py.tournament.schedule import Kind

# In matches. It bounds a batch's memory, its line in the journal, and the time that slow warriors can take.
_LARGEST_BATCH = 2000
# Each round's outcome takes a byte, and is kept only in a tournament of up to so many rounds.
_MOST_OUTCOMES = 10_000_000


@dataclass(frozen=True)
class Progress:
    """How far a run is, in rounds. `seconds` leaves out pauses; `seconds_left` is None until it is known."""

    played: int
    total: int
    seconds: float
    seconds_left: float | None
    slots: int


def play_tournament(
    results: Results,
    executor: Executor,
    journal: Journal | None = None,
    on_progress: Callable[[Progress], None] = lambda _: None,
) -> None:
    """Play the matches that `results` lacks, until they are done or the executor's control is cancelled.

    `on_progress` is called on this thread, ten times a second and at the end, and may read `results`.
    """
    executor.control.partial_rows.clear()  # Rows left by earlier work belong to other matches.
    run = _Run(results, executor, journal)
    lineup = results.tournament.lineup.without_sources()

    def report() -> None:
        on_progress(run.progress())

    with suppress(Cancelled):
        for _, played in executor.as_completed(play_batch, lineup, run.batches(), report):
            run.record(played)
    report()


class _Run:
    """The state of `play_tournament`: which matches are left, how many make a batch, and the clock."""

    def __init__(self, results: Results, executor: Executor, journal: Journal | None) -> None:
        self._results, self._executor, self._journal = results, executor, journal
        self._batch_size = 1
        self._rounds_at_start, self._seconds, self._clock = results.rounds_played, 0.0, time.monotonic()

    def batches(self) -> Iterator[Batch]:
        """The unplayed matches, in batches whose size follows the speed of those recorded so far."""
        tournament = self._results.tournament
        unplayed = self._results.rows[:, ROUNDS] < tournament.rounds
        # For comparing versions. In a round robin few of the many matches would ever be wanted.
        keep_outcomes = tournament.match_size == 2 and tournament.kind is not Kind.ROUND_ROBIN
        keep_outcomes &= int(unplayed.sum()) * tournament.rounds <= _MOST_OUTCOMES
        first, left = 0, int(unplayed.sum())
        while left:
            # Towards the end batches shrink, and the last matches share out the idle cores.
            slots = max(1, self._executor.slots())
            first += int(np.argmax(unplayed[first:]))
            ahead = unplayed[first : first + min(self._batch_size, ceil(left / (TASKS_PER_SLOT * slots)))]
            count = len(ahead) if ahead.all() else int(np.argmin(ahead))
            matches = tuple(map(tournament.spec, range(first, first + count)))
            yield Batch(first, matches, ceil(slots / left), keep_outcomes)
            first, left = first + count, left - count

    def record(self, batch: PlayedBatch) -> None:
        if not len(batch.rows):
            return
        self._results.record(batch.first, batch.rows)
        self._results.outcomes.update(enumerate(batch.outcomes, batch.first))
        if self._journal:
            self._journal.add(batch.first, batch.rows)
        # Some pairings take a hundred times as long as others, so the size at most doubles.
        fitting = int(len(batch.rows) * self._executor.task_seconds / max(batch.seconds, 1e-6))
        self._batch_size = max(1, min(fitting, 2 * len(batch.rows), _LARGEST_BATCH))

    def progress(self) -> Progress:
        """Bring the results up to date with the matches under way, and say how far they are."""
        results, control, slots = self._results, self._executor.control, self._executor.slots()
        for number in list(control.partial_rows):
            row = control.partial_rows.pop(number)
            if row[ROUNDS] > results.rounds_of(number):
                results.record(number, row[None])
        before, self._clock = self._clock, time.monotonic()
        if slots and not control.paused:
            self._seconds += self._clock - before
        played, total = results.rounds_played, results.rounds_planned
        fresh = played - self._rounds_at_start
        left = self._seconds * (total - played) / fresh if fresh > 0 else None
        return Progress(played, total, self._seconds, left, slots)
