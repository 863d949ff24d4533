"""Running many small tasks, such as batches of rounds, on this machine's threads or on a cluster.

A task is a module-level function `task(data, item, control)`. `data` is the same for every item, and is sent
to a cluster only once. For a cluster, data, items and results must be picklable; paths arrive as strings.
"""

import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Self, TypeVar

from corewin_py.mars import memory
from corewin_py.mars.cancel import Cancelled
from corewin_py.mars.native.build import prepare
from corewin_py.mars.native.variants import Job, match_job
from corewin_py.matches.control import Control, Progress, Stage
from corewin_py.redcode.rules import Rules

Data = TypeVar("Data")
Item = TypeVar("Item")
Result = TypeVar("Result")
Task = Callable[[Data, Item, Control], Result]

# One task is running in each slot, and one is ready to follow it.
TASKS_PER_SLOT = 2
_TICK_SECONDS = 0.1
# How often a task is submitted again after it has lost its worker.
_RETRIES = 2


class ClusterError(RuntimeError):
    """The cluster cannot be used, or not any longer. The message is a whole sentence."""


class FatalTask(ClusterError):
    """A task has killed one worker after another. `item` is the task's."""

    def __init__(self, item: object) -> None:
        super().__init__("workers keep dying on the same task, perhaps for lack of memory: see their logs")
        self.item = item


class WorkerLost(Exception):
    """The worker died before it finished a task, which must be submitted again."""


class Executor(ABC):
    """Runs tasks, a few at a time, until `control` is cancelled. Use it in a `with` statement."""

    # How long a task should take: much longer than submitting it, but short enough for a progress bar.
    task_seconds: float

    def __init__(self, control: Control) -> None:
        self.control = control

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type:
            self.control.cancel()
        self.close()

    @abstractmethod
    def slots(self) -> int:
        """How many tasks can run at once. On a cluster this changes, and may be 0."""

    @abstractmethod
    def close(self) -> None:
        """Release the threads or the connection."""

    def as_completed(
        self,
        task: Task[Data, Item, Result],
        data: Data,
        items: Iterable[Item],
        on_tick: Callable[[], object] = lambda: None,
    ) -> Iterator[tuple[int, Result]]:
        """Each item's index and result, as soon as it is ready. Items are taken only as slots come free.

        `on_tick` is called on this thread ten times a second, also while paused. After a cancel, the results
        of tasks that still return are yielded, and then Cancelled is raised.
        """
        control, waiting = self.control, enumerate(items)
        upcoming = next(waiting, None)
        submitted: dict[Future[Result], tuple[int, Item]] = {}
        losses: Counter[int] = Counter()
        next_tick = time.monotonic() + _TICK_SECONDS
        try:
            while (upcoming or submitted) and not control.cancelled:
                while upcoming and not control.paused and len(submitted) < TASKS_PER_SLOT * self.slots():
                    submitted[self._submit(task, data, upcoming[1])] = upcoming
                    upcoming = next(waiting, None)
                for future in _wait_for_any(submitted, max(0, next_tick - time.monotonic())):
                    index, item = submitted.pop(future)
                    try:
                        yield index, self._result(future)
                    except WorkerLost:
                        losses[index] += 1
                        if losses[index] > _RETRIES:
                            raise FatalTask(item) from None
                        submitted[self._submit(task, data, item)] = index, item
                    except Cancelled:
                        control.cancel()
                if time.monotonic() >= next_tick:
                    on_tick()
                    next_tick = time.monotonic() + _TICK_SECONDS
        finally:
            started = self._withdraw(list(submitted))
        for future in started:
            with suppress(Cancelled):
                yield submitted[future][0], self._result(future)
        if control.cancelled:
            raise Cancelled

    @abstractmethod
    def _submit(self, task: Task[Data, Item, Result], data: Data, item: Item) -> Future[Result]:
        """Start a task, or queue it."""

    @abstractmethod
    def _result(self, future: Future[Result]) -> Result:
        """A task's result. Raises WorkerLost if it must be run again."""

    @abstractmethod
    def _withdraw(self, futures: list[Future[Result]]) -> list[Future[Result]]:
        """Cancel tasks that are no longer wanted, and return those that are worth waiting for."""


def _wait_for_any(futures: Iterable[Future[Result]], seconds: float) -> set[Future[Result]]:
    if futures := list(futures):
        return wait(futures, seconds, FIRST_COMPLETED).done
    time.sleep(seconds)
    return set()


def match_jobs(warriors: int, statistics: bool) -> list[Job]:
    """What must be compiled for matches. Statistics are read by parts, which a trace finds."""
    return [match_job(warriors, statistics, brief=True), *[Job.TRACE] * statistics]


def wait_for_simulator(control: Control, rules: Rules, warriors: int, statistics: bool = False) -> None:
    """Have a child process compile what matches under these rules need, unless that is done already."""
    jobs = match_jobs(warriors, statistics)
    prepare(rules, jobs, lambda: control.on_progress(Progress(Stage.COMPILING)), control.stop.is_set)


class Threads(Executor):
    """This machine's threads, by default one for each core. The kernel releases the GIL.

    There are fewer if memory will not hold a core for each, with these rules and so many warriors.
    Making it waits for the simulator to be compiled.
    """

    task_seconds = 0.15

    def __init__(
        self,
        control: Control,
        rules: Rules,
        threads: int | None = None,
        warriors: int = 2,
        statistics: bool = False,
    ) -> None:
        super().__init__(control)
        wait_for_simulator(control, rules, warriors, statistics)
        self._threads = memory.threads_that_fit(rules, warriors, threads, statistics)
        self._pool = ThreadPoolExecutor(self._threads, "corewin-executor")

    def slots(self) -> int:
        return self._threads

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _submit(self, task: Task[Data, Item, Result], data: Data, item: Item) -> Future[Result]:
        return self._pool.submit(task, data, item, self.control)

    def _result(self, future: Future[Result]) -> Result:
        return future.result()

    def _withdraw(self, futures: list[Future[Result]]) -> list[Future[Result]]:
        return [future for future in futures if not future.cancel()]
