"""Playing many matches on an executor: in batches, sharing out the threads, and reporting progress."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from math import ceil
from typing import Generic, NamedTuple, Protocol, TypeVar, cast

import numpy as np

from corewin_py.mars.cancel import Cancel, Cancelled
from corewin_py.mars.layout import Array
from corewin_py.matches.control import Control, Progress, Stage
from corewin_py.matches.executor import TASKS_PER_SLOT, ClusterError, Executor, FatalTask
from corewin_py.matches.lineup import Lineup, MatchSpec

# In matches. It bounds a batch's memory, its line in a journal, and the time that slow warriors can take.
_LARGEST_BATCH = 2000


class _Summary(Protocol):
    """What is kept of the first `played` rounds of a match."""

    @property
    def played(self) -> int: ...


Summary = TypeVar("Summary", bound=_Summary)
# Plays one match on so many threads, and yields its summary so far several times a second and at the end.
Player = Callable[[Lineup, MatchSpec, int, Cancel], Iterator[Summary]]


def play_matches(
    executor: Executor, lineup: Lineup, specs: Iterable[MatchSpec], player: Player[Summary]
) -> dict[MatchSpec, Summary]:
    """Each match's summary. After a cancel some are missing or unfinished, so check the control."""
    wanted = list(dict.fromkeys(specs))
    summaries: dict[int, Summary] = {}

    def record(first: int, batch: list[Summary]) -> None:
        summaries.update(enumerate(batch, first))

    total = sum(spec.rounds or lineup.rounds for spec in wanted)
    Driver(executor, lineup, player, record).play(wanted.__getitem__, np.ones(len(wanted), bool), 0, total)
    return {wanted[number]: summaries[number] for number in sorted(summaries)}


class _Batch(NamedTuple):
    """Consecutive matches, numbered from `first`. Each may use `threads` threads."""

    first: int
    matches: tuple[MatchSpec, ...]
    threads: int


@dataclass(frozen=True)
class _Work(Generic[Summary]):
    """What every batch needs. Long matches show how far they are in `unfinished`, except on a cluster."""

    lineup: Lineup
    player: Player[Summary]
    unfinished: dict[int, Summary] = field(default_factory=dict)


class Driver(Generic[Summary]):
    """One run of numbered matches, for a caller that has too many to list or wants each as it comes.

    `record(first, summaries)` is called on the caller's thread with consecutive finished matches, or with a
    single unfinished one.
    """

    def __init__(
        self,
        executor: Executor,
        lineup: Lineup,
        player: Player[Summary],
        record: Callable[[int, list[Summary]], None],
    ) -> None:
        self._executor, self._record = executor, record
        self._work = _Work(lineup, player)
        self._batch_size, self._finished_rounds = 1, 0
        self._seconds, self._clock = 0.0, time.monotonic()

    def play(self, spec: Callable[[int], MatchSpec], unplayed: Array, played: int, total: int) -> None:
        """Play the matches marked `unplayed`, or until a cancel. `played` of `total` rounds are done."""
        executor, work = self._executor, self._work
        try:
            for _, (first, summaries, seconds) in executor.as_completed(
                _play_batch, work, self._batches(spec, unplayed), lambda: self._report(played, total)
            ):
                for number, summary in enumerate(summaries, first):
                    work.unfinished.pop(number, None)
                    self._finished_rounds += summary.played
                if summaries:
                    self._record(first, summaries)
                # Some pairings take a hundred times as long as others, so the size at most doubles.
                fitting = int(len(summaries) * executor.task_seconds / max(seconds, 1e-6))
                self._batch_size = max(1, min(fitting, 2 * len(summaries), _LARGEST_BATCH))
        except Cancelled:
            pass
        except FatalTask as error:
            batch = cast(_Batch, error.item)
            names = " against ".join(work.lineup.warriors[each].name for each in batch.matches[0].warriors)
            others = f", or one of the {len(batch.matches) - 1:,} after it" * (len(batch.matches) > 1)
            raise ClusterError(f"{error}. The match is {names}{others}") from error
        self._report(played, total)

    def _batches(self, spec: Callable[[int], MatchSpec], unplayed: Array) -> Iterator[_Batch]:
        first, left = 0, int(unplayed.sum())
        while left:
            # Towards the end batches shrink, and the last matches share out the idle cores.
            slots = max(1, self._executor.slots())
            first += int(np.argmax(unplayed[first:]))
            ahead = unplayed[first : first + min(self._batch_size, ceil(left / (TASKS_PER_SLOT * slots)))]
            count = len(ahead) if ahead.all() else int(np.argmin(ahead))
            yield _Batch(first, tuple(map(spec, range(first, first + count))), ceil(slots / left))
            first, left = first + count, left - count

    def _report(self, earlier: int, total: int) -> None:
        control, slots, fresh = self._executor.control, self._executor.slots(), self._finished_rounds
        for number, summary in self._work.unfinished.copy().items():
            self._record(number, [summary])
            fresh += summary.played
        before, self._clock = self._clock, time.monotonic()
        if slots and not control.paused:
            self._seconds += self._clock - before
        left = self._seconds * (total - earlier - fresh) / fresh if fresh else None
        control.on_progress(Progress(Stage.PLAYING, earlier + fresh, total, self._seconds, left))


def _play_batch(work: _Work[Summary], batch: _Batch, control: Control) -> tuple[int, list[Summary], float]:
    """The batch's first number, the matches that were finished before any cancel, and the seconds taken."""
    started, finished = time.perf_counter(), []
    threads = min(batch.threads, control.max_threads or batch.threads)
    with suppress(Cancelled):
        for number, spec in enumerate(batch.matches, batch.first):
            control.check()
            for summary in work.player(work.lineup, spec, threads, control.stop):
                if summary.played < (spec.rounds or work.lineup.rounds):
                    work.unfinished[number] = summary
                    control.check()
            finished.append(summary)
    return batch.first, finished, time.perf_counter() - started
