"""The work that a thread or a cluster's worker is given: a run of consecutive matches."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from corewin_py.mars.cancel import Cancel, Cancelled
from corewin_py.mars.layout import Array
from corewin_py.tournament.results import row_width, tally
from corewin_py.tournament.schedule import Tournament


class Control:
    """Pauses and cancels a tournament from any thread, and hears how far its long matches have got."""

    def __init__(self) -> None:
        self.stop = Cancel()
        self.unfinished: dict[int, Array] = {}
        self._going = threading.Event()
        self._going.set()

    @property
    def paused(self) -> bool:
        return not self._going.is_set()

    @property
    def cancelled(self) -> bool:
        return self.stop.is_set()

    def pause(self) -> None:
        if not self.cancelled:
            self._going.clear()

    def resume(self) -> None:
        self._going.set()

    def cancel(self) -> None:
        self.stop.set()
        self._going.set()

    def hold(self) -> None:
        """Wait while paused, and raise Cancelled once cancelled."""
        if self.paused:
            self._going.wait()
        if self.cancelled:
            raise Cancelled


@dataclass(frozen=True)
class Batch:
    """A row for each finished match from `first` on, and the time that they took."""

    first: int
    rows: Array
    seconds: float


def play_batch(tournament: Tournament, numbers: range, threads: int | None, control: Control) -> Batch:
    """When cancelled, it returns the matches that it has finished."""
    # Here, so that a cluster's client and the window's own thread never load Numba.
    from corewin_py.mars.play import play_stages

    rows = np.zeros((len(numbers), row_width(tournament.seats)), np.int64)
    started, finished = time.perf_counter(), 0
    with suppress(Cancelled):
        for number, row in zip(numbers, rows, strict=True):
            control.hold()
            counted = 0
            for result, played in play_stages(tournament.match(number), threads, control.stop):
                row += tally(result, counted, played)
                counted = played
                if played < tournament.rounds:
                    control.unfinished[number] = row.copy()
                    control.hold()
            finished += 1
    return Batch(numbers.start, rows[:finished], time.perf_counter() - started)
