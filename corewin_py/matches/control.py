"""Pausing and cancelling work that runs on other threads."""

import threading

from corewin_py.mars.cancel import Cancel, Cancelled
from corewin_py.mars.layout import Array


class Control:
    """Lets any thread pause, resume or cancel the tasks that an executor runs."""

    def __init__(self, max_threads: int | None = None) -> None:
        # The most threads that one task may use. A cluster's worker has fewer than the whole cluster.
        self.max_threads = max_threads
        # For the kernel, which can be stopped in the middle of a round.
        self.stop = Cancel()
        # Long matches leave their counts so far here, by match number. A cluster's workers cannot.
        self.partial_rows: dict[int, Array] = {}
        self._running = threading.Event()
        self._running.set()

    @property
    def paused(self) -> bool:
        return not self._running.is_set()

    @property
    def cancelled(self) -> bool:
        return self.stop.is_set()

    def pause(self) -> None:
        if not self.cancelled:
            self._running.clear()

    def resume(self) -> None:
        self._running.set()

    def cancel(self) -> None:
        self.stop.set()
        self._running.set()

    def check(self) -> None:
        """Wait while paused, and raise Cancelled once cancelled. Tasks call this between matches."""
        if self.paused:
            self._running.wait()
        if self.cancelled:
            raise Cancelled
