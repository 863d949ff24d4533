"""Playing on a Dask cluster. Its scheduler gives a lost worker's batches to the others."""

import pickle
import time
from concurrent.futures import Future
from typing import Any

from corewin_py.tournament.batch import Batch, play_batch
from corewin_py.tournament.schedule import Tournament

_CONNECT_SECONDS = 5
# How often to count the workers, which may come and go.
_CENSUS_SECONDS = 1.0


class ClusterError(RuntimeError):
    """The cluster cannot be used, or not any longer. The message is a whole sentence."""


class Cluster:
    batch_seconds = 1.0

    def __init__(self, tournament: Tournament, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise ClusterError("a cluster needs Dask: pip install 'corewin-py[cluster]'") from None
        self._address = address
        try:
            self._client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except Exception as error:  # Dask raises many kinds, also for an address that it cannot read.
            raise ClusterError(f"no Dask scheduler answers at {address}: {error}") from error
        self._executor = self._client.get_executor(pure=False)
        # A task, not scattered data, so that the scheduler can make it again if its holder dies.
        self._tournament = self._client.submit(pickle.loads, pickle.dumps(tournament.without_sources()))
        self._slots, self._counted = 0, -_CENSUS_SECONDS

    def slots(self) -> int:
        if time.monotonic() - self._counted >= _CENSUS_SECONDS:
            try:
                self._slots = sum(self._client.nthreads().values())
            except Exception as error:
                raise ClusterError(f"the scheduler at {self._address} was lost") from error
            self._counted = time.monotonic()
        return self._slots

    def submit(self, numbers: range, threads: int) -> Future[Batch]:
        future: Future[Batch] = self._executor.submit(_play_there, self._tournament, numbers, threads)
        return future

    def close(self) -> None:
        self._executor.shutdown(wait=False)
        self._client.close()


def _play_there(tournament: Tournament, numbers: range, threads: int) -> Batch:
    from distributed import get_worker

    return play_batch(tournament, numbers, min(threads, get_worker().state.nthreads), None)
