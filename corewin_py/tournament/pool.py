"""Where batches are played: what the runner needs of an executor, and this machine's threads."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from corewin_py.mars import memory
from corewin_py.tournament.batch import Batch, Control, play_batch
from corewin_py.tournament.schedule import Tournament


class Pool(Protocol):
    """An executor that plays one tournament's batches."""

    # Long enough to dwarf the cost of handing a batch out, short enough for a lively progress bar.
    batch_seconds: float

    def slots(self) -> int:
        """How many batches can be played at once just now."""

    def submit(self, numbers: range, threads: int) -> Future[Batch]:
        """Start a batch, with so many threads to a match if there are that many."""

    def collect(self, future: Future[Batch]) -> Batch:
        """What a finished future holds."""

    def close(self) -> None:
        """Settle every future: those that cannot return at once are cancelled."""


class Threads:
    """The kernel releases the GIL, so threads use every core."""

    batch_seconds = 0.15

    def __init__(self, tournament: Tournament, control: Control, threads: int | None = None) -> None:
        self._tournament, self._control = tournament, control
        self._threads = memory.threads_that_fit(tournament.rules, tournament.seats, threads)
        self._executor = ThreadPoolExecutor(self._threads, "corewin-tournament")

    def slots(self) -> int:
        return self._threads

    def submit(self, numbers: range, threads: int) -> Future[Batch]:
        return self._executor.submit(play_batch, self._tournament, numbers, threads, self._control)

    def collect(self, future: Future[Batch]) -> Batch:
        return future.result()

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)
