"""Playing a tournament: handing out batches, a few at a time, and taking in what comes back."""

import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from math import ceil

import numpy as np

from corewin_py.tournament.batch import Batch, Control
from corewin_py.tournament.journal import Journal
from corewin_py.tournament.pool import Pool
from corewin_py.tournament.results import ROUNDS, Results

# Batches in flight for each slot: one playing, and one ready to follow it.
_DEPTH = 2
# Bounds a batch's memory and its line in the journal, and what a run of slow warriors can cost.
_LARGEST_BATCH = 2000
_TICK_SECONDS = 0.1


@dataclass(frozen=True)
class Progress:
    """In rounds. `seconds` leaves out pauses, and `seconds_left` is None until there is a pace to go by."""

    played: int
    total: int
    seconds: float
    seconds_left: float | None
    slots: int


def play_tournament(
    results: Results,
    pool: Pool,
    control: Control,
    journal: Journal | None = None,
    on_progress: Callable[[Progress], None] = lambda _: None,
) -> None:
    """Play the matches that `results` lacks, until done or cancelled, and close the pool.

    `on_progress` is called on this thread, some ten times a second, and may read `results`.
    """
    run = _Run(results, pool, control, journal)
    try:
        while not results.complete and not control.cancelled:
            run.tick()
            on_progress(run.progress())
    finally:
        if not results.complete:
            control.cancel()
        pool.close()
    run.take_in()
    on_progress(run.progress())


class _Run:
    def __init__(self, results: Results, pool: Pool, control: Control, journal: Journal | None) -> None:
        self._results, self._pool, self._control, self._journal = results, pool, control, journal
        self._in_flight: set[Future[Batch]] = set()
        self._wanted = results.rows[:, ROUNDS] < results.tournament.rounds
        self._next, self._left = 0, int(self._wanted.sum())
        self._batch_size, self._slots = 1, 0
        self._resumed_from, self._seconds = results.rounds_played, 0.0

    def tick(self) -> None:
        started = time.monotonic()
        self._slots = self._pool.slots()
        while (remaining := started + _TICK_SECONDS - time.monotonic()) > 0 and not self._results.complete:
            self._hand_out()
            if self._in_flight:
                wait(self._in_flight, remaining, FIRST_COMPLETED)
            else:
                time.sleep(remaining)
            self.take_in()
        if self._slots and not self._control.paused:
            self._seconds += time.monotonic() - started

    def progress(self) -> Progress:
        played, total = self._results.rounds_played, self._results.rounds_planned
        fresh = played - self._resumed_from
        left = self._seconds * (total - played) / fresh if fresh > 0 else None
        return Progress(played, total, self._seconds, left, self._slots)

    def take_in(self) -> None:
        unfinished = self._control.unfinished
        for number in list(unfinished):
            row = unfinished.pop(number)
            if row[ROUNDS] > self._results.rounds_of(number):
                self._results.record(number, row[None])
        for future in [future for future in self._in_flight if future.done()]:
            self._in_flight.remove(future)
            if not (future.cancelled() and self._control.cancelled):
                self._keep(self._pool.collect(future))

    def _keep(self, batch: Batch) -> None:
        if not len(batch.rows):
            return
        self._results.record(batch.first, batch.rows)
        if self._journal:
            self._journal.add(batch.first, batch.rows)
        # Some pairings take a hundred times as long as others, so a quick batch proves little.
        fitting = int(len(batch.rows) * self._pool.batch_seconds / max(batch.seconds, 1e-6))
        self._batch_size = max(1, min(fitting, 2 * len(batch.rows), _LARGEST_BATCH))

    def _hand_out(self) -> None:
        room = _DEPTH * self._slots
        while self._left and len(self._in_flight) < room:
            if self._control.paused or self._control.cancelled:
                return
            # Towards the end batches shrink, and the last matches share out the idle cores.
            threads = ceil(self._slots / self._left)
            numbers = self._take(min(self._batch_size, ceil(self._left / room)))
            self._in_flight.add(self._pool.submit(numbers, threads))

    def _take(self, most: int) -> range:
        """The next consecutive matches that are still wanted."""
        first = self._next + int(np.argmax(self._wanted[self._next :]))
        ahead = self._wanted[first : first + most]
        count = len(ahead) if ahead.all() else int(np.argmin(ahead))
        self._next, self._left = first + count, self._left - count
        return range(first, first + count)
