"""An executor that runs its tasks on a Dask cluster."""

import io
import pickle
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path, PurePath
from typing import Any

from corewin_py.matches.control import Control
from corewin_py.matches.executor import ClusterError, Data, Executor, Item, Result, Task, WorkerLost

_CONNECT_SECONDS = 5
# How often to count the workers, which may come and go.
_RECOUNT_SECONDS = 1.0
_ADVICE = "install the same CoreWin-py on every machine, and restart the workers"


class Cluster(Executor):
    """The workers of the Dask scheduler at `address`. Every failure of Dask's is raised as a ClusterError."""

    task_seconds = 1.0

    def __init__(self, control: Control, address: str) -> None:
        super().__init__(control)
        try:
            self._dask = import_module("distributed")
        except ImportError:
            raise ClusterError("a cluster needs Dask, which the extra corewin-py[cluster] installs") from None
        self._address = address
        try:
            self._client = self._dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            raise ClusterError(f"no Dask scheduler answers at {address} ({error})") from error
        self._executor = self._client.get_executor(pure=False)
        # The data that was last sent, and the Dask future that holds it on the cluster.
        self._sent: tuple[object, Any] | None = None
        self._slots, self._counted_at = 0, -_RECOUNT_SECONDS

    def slots(self) -> int:
        if time.monotonic() - self._counted_at >= _RECOUNT_SECONDS:
            with self._as_cluster_error():
                self._slots = sum(self._client.nthreads().values())
            self._counted_at = time.monotonic()
        return self._slots

    def close(self) -> None:
        self._client.close()

    def _submit(self, task: Task[Data, Item, Result], data: Data, item: Item) -> Future[Result]:
        with self._as_cluster_error():
            if self._sent is None or self._sent[0] is not data:
                # A task, not scattered data, so that the scheduler can make it again if its holder dies.
                self._sent = data, self._client.submit(pickle.loads, portable_pickle(data), pure=False)
            future: Future[Result] = self._executor.submit(
                _run, engine_digest(), task, self._sent[1], portable_pickle(item)
            )
        return future

    def _result(self, future: Future[Result]) -> Result:
        # Dask gives a dead worker's tasks to the others, but gives up on one after a few such deaths.
        if not future.cancelled() and isinstance(future.exception(), self._dask.KilledWorker):
            self._sent = None  # It may have given up on the data too.
            raise WorkerLost
        with self._as_cluster_error():
            return future.result()

    def _withdraw(self, futures: list[Future[Result]]) -> list[Future[Result]]:
        if futures:
            with suppress(Exception):  # A lost scheduler has nothing left to cancel.
                self._executor.shutdown(wait=False)
            self._executor = self._client.get_executor(pure=False)
        return []

    @contextmanager
    def _as_cluster_error(self) -> Iterator[None]:
        try:
            yield
        except ClusterError:
            raise
        except Exception as error:
            if isinstance(error, ImportError):
                raise ClusterError(f"a worker cannot run this version ({error}): {_ADVICE}") from error
            if self._client.status != "running" or isinstance(error, OSError):
                raise ClusterError(f"the scheduler at {self._address} was lost") from error
            raise ClusterError(f"the cluster failed with {type(error).__name__}: {error}") from error


class _PortablePickler(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        return (str, (str(value),)) if isinstance(value, PurePath) else NotImplemented


def portable_pickle(value: object) -> bytes:
    """A pickle in which paths are strings, since Linux cannot load a Windows path, nor the reverse."""
    stream = io.BytesIO()
    _PortablePickler(stream).dump(value)
    return stream.getvalue()


class _WorkerControl(Control):
    """A task's control on a worker. Dask cannot stop a task that has started, so the task must ask."""

    def __init__(self, worker: Any) -> None:
        super().__init__()
        self.max_threads = worker.state.nthreads
        self._task = worker.state.tasks[worker.get_current_task()]

    def check(self) -> None:
        if self._task.state == "cancelled":
            # Not Cancelled: if Dask wanted the task again, it would take a partial result for the whole.
            raise import_module("distributed").Reschedule


@cache
def engine_digest() -> str:
    """A digest of all the source that a task may run, which is the same on every operating system."""
    package = Path(__file__).parents[1]
    names = sorted(path.relative_to(package).as_posix() for path in package.rglob("*.py"))
    texts = ((package / name).read_text("utf-8") for name in names if not name.startswith(("cli/", "qt/")))
    return sha256("".join(texts).encode()).hexdigest()


def _run(engine: str, task: Task[Data, Item, Result], data: Data, item: bytes) -> Result:
    worker = import_module("distributed").get_worker()
    if engine != engine_digest():  # Checked in every task, since a worker may join at any time.
        raise ClusterError(f"the worker at {worker.address} has another version of the engine: {_ADVICE}")
    return task(data, pickle.loads(item), _WorkerControl(worker))
