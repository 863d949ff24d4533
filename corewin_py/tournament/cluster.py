"""Playing on a Dask cluster. Its scheduler gives a lost worker's batches to the others."""

import pickle
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

from corewin_py.tournament.batch import Batch, Control, play_batch
from corewin_py.tournament.schedule import Tournament

_CONNECT_SECONDS = 5
# How often to count the workers, which may come and go.
_CENSUS_SECONDS = 1.0


class ClusterError(RuntimeError):
    """The cluster cannot be used, or not any longer. The message is a whole sentence."""


class Cluster:
    """A `Pool`. Dask raises exceptions of many kinds, and each leaves here as a ClusterError."""

    batch_seconds = 1.0

    def __init__(self, tournament: Tournament, address: str) -> None:
        try:
            distributed = import_module("distributed")
        except ImportError:
            raise ClusterError("a cluster needs Dask, which the extra corewin-py[cluster] installs") from None
        self._address = address
        try:
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            raise ClusterError(f"no Dask scheduler answers at {address} ({error})") from error
        self._executor = self._client.get_executor(pure=False)
        # A task, not scattered data, so that the scheduler can make it again if its holder dies.
        self._tournament = self._client.submit(pickle.loads, pickle.dumps(tournament.without_sources()))
        self._slots, self._counted = 0, -_CENSUS_SECONDS

    def slots(self) -> int:
        if time.monotonic() - self._counted >= _CENSUS_SECONDS:
            with self._explained():
                self._slots = sum(self._client.nthreads().values())
            self._counted = time.monotonic()
        return self._slots

    def submit(self, numbers: range, threads: int) -> Future[Batch]:
        with self._explained():
            future: Future[Batch] = self._executor.submit(_play_there, self._tournament, numbers, threads)
        return future

    def collect(self, future: Future[Batch]) -> Batch:
        with self._explained():
            return future.result()

    def close(self) -> None:
        with suppress(Exception):  # A lost scheduler has nothing left to cancel.
            self._executor.shutdown(wait=False)
        self._client.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if self._client.status != "running" or isinstance(error, OSError):
                raise ClusterError(f"the scheduler at {self._address} was lost") from error
            raise ClusterError(f"the cluster failed with {type(error).__name__}: {error}") from error


class _WorkerControl(Control):
    """Dask cannot stop a task that has started, so the task looks whether it is still wanted."""

    def __init__(self, worker: Any) -> None:
        super().__init__()
        self._task = worker.state.tasks[worker.get_current_task()]

    def hold(self) -> None:
        if self._task.state == "cancelled":
            # Not Cancelled: if Dask came to want the task again, it would take a short batch for the whole.
            raise import_module("distributed").Reschedule


def _play_there(tournament: Tournament, numbers: range, threads: int) -> Batch:
    worker = import_module("distributed").get_worker()
    return play_batch(tournament, numbers, min(threads, worker.state.nthreads), _WorkerControl(worker))
