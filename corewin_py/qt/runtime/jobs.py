"""Background jobs: all slow work that does not need the debugger, which has the engine's thread."""

import sys
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from corewin_py.base.refusal import Refusal
from corewin_py.mars.cancel import Cancelled
from corewin_py.matches.control import Control
from corewin_py.qt.runtime.dispatcher import Dispatcher, is_alive

T = TypeVar("T")

# Errors that the user can do something about. Any other is a bug.
_EXPECTED = (Refusal, OSError)


class Job(Control):
    """One piece of background work, as both the work and its caller see it. Any thread may use it.

    A cancelled job still delivers what it reports or returns. Unless the work sets `on_progress`, to add to
    it, each `Progress` is reported as it is.
    """

    def __init__(self, dispatcher: Dispatcher, on_report: Callable[[Any], object] | None) -> None:
        super().__init__(self.report)
        self.discarded = False
        self._dispatcher = dispatcher
        self._on_report = on_report
        self._latest: object = None

    def report(self, progress: object) -> None:
        """Send progress to the UI thread. If that is busy, it gets only the latest."""
        self._latest = progress
        self._dispatcher.post(self._deliver_progress, progress)

    def discard(self) -> None:
        """Cancel, and deliver nothing more."""
        self.discarded = True
        self.cancel()

    def _deliver_progress(self, progress: object) -> None:
        if self._on_report and progress is self._latest and not self.discarded:
            self._on_report(progress)


class Jobs(QObject):
    """Runs each job on a thread of its own, so that a long one never holds up a short one."""

    refused = Signal(str)  # an expected error in a job that has no `failed` callback

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._dispatcher = Dispatcher(self)
        self._running: dict[Job, tuple[Hashable, threading.Thread]] = {}
        self._closed = False

    def start(
        self,
        work: Callable[[Job], T],
        done: Callable[[T], object] | None = None,
        *,
        progress: Callable[[Any], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
        key: Hashable = None,
    ) -> Job:
        """Run `work(job)` in the background. The callbacks run on the UI thread.

        `done` gets the result, or else `failed` gets the exception, even Cancelled. A bug is also logged.
        A job discards the earlier jobs that have the same `key`, and starts when they have ended.
        """
        job = Job(self._dispatcher, progress)
        if self._closed:
            job.discard()
            return job
        self.discard(key)
        earlier = [self._running[each][1] for each in self._with_key(key)]

        def run() -> None:
            for thread in earlier:
                thread.join()
            try:
                if job.discarded:
                    raise Cancelled
                self._dispatcher.post(self._finish, job, done, work(job))
            except Exception as error:
                self._dispatcher.post(self._fail, job, failed, error)

        self._running[job] = key, threading.Thread(target=run, name="job")
        self._running[job][1].start()
        return job

    def busy(self, key: Hashable) -> bool:
        """Whether a job with this key has yet to deliver its result."""
        return any(not job.discarded for job in self._with_key(key))

    def discard(self, key: Hashable) -> None:
        for job in self._with_key(key):
            job.discard()

    def close(self) -> None:
        """Discard every job, and wait for its thread."""
        self._closed = True
        for job in self._running:
            job.discard()
        for _, thread in self._running.values():
            thread.join()

    def _with_key(self, key: Hashable) -> list[Job]:
        return [job for job, (each, _) in self._running.items() if key is not None and each == key]

    def _finish(self, job: Job, callback: Callable[[T], object] | None, outcome: T) -> None:
        del self._running[job]
        if callback and not job.discarded and is_alive(callback):
            callback(outcome)

    def _fail(self, job: Job, failed: Callable[[Exception], object] | None, error: Exception) -> None:
        if not isinstance(error, (*_EXPECTED, Cancelled)):
            sys.excepthook(type(error), error, error.__traceback__)
        elif isinstance(error, _EXPECTED) and not failed and not job.discarded:
            self.refused.emit(str(error))
        self._finish(job, failed, error)
