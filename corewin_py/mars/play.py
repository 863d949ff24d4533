"""Playing a match, on as many threads as will help."""

import time
from collections.abc import Callable, Iterator
from operator import index

import numpy as np

from corewin_py.mars import arrays, machine, memory
from corewin_py.mars.cancel import Cancel, Cancelled
from corewin_py.mars.layout import Array, ExitReason, Rounds, Scheduler, Work, queue_capacity
from corewin_py.mars.match import Match
from corewin_py.mars.native.library import available, load
from corewin_py.mars.native.variants import match_job, variant_for
from corewin_py.mars.placement import schedule
from corewin_py.mars.record_layout import Counters, Sizes, Statistics, new_statistics
from corewin_py.mars.results import MatchResult
from corewin_py.redcode.instruction import Opcode
from corewin_py.redcode.rules import RulesError

# Work is estimated in steps, counting every round as drawn. Less than this is not worth starting a thread.
_THREAD_STEPS = 200_000
# Up to this much, about a quarter of a second, Ctrl-C can wait for the kernel to return.
_UNINTERRUPTED_STEPS = 32_000_000
# A thread takes about this much at a time, so that on `nano` two do not contend for each row of results.
_BATCH_STEPS = 50_000
# From about this much, a match ends sooner if it waits for its fast variant.
_WORTH_COMPILING_STEPS = 2_000_000_000
_STAGE_SECONDS = 0.2


def play_match(
    match: Match, threads: int | None = None, cancel: Cancel | None = None, statistics: bool = False
) -> MatchResult:
    """Play every round. The result does not depend on `threads`, which by default is one for each core."""
    arena = Arena(match, threads, cancel, statistics)
    return MatchResult(match, arena.play(match.rounds), arena.statistics)


def play_stages(
    match: Match, threads: int | None = None, cancel: Cancel | None = None, statistics: bool = False
) -> Iterator[tuple[MatchResult, int]]:
    """Several times a second, the result so far and its number of rounds. The last is the whole match."""
    arena = Arena(match, threads, cancel, statistics)
    done, stage = 0, max(arena.threads, _UNINTERRUPTED_STEPS // arena.round_steps)
    while True:
        started, done = time.perf_counter(), min(done + stage, match.rounds)
        result = MatchResult(match, arena.play(done), arena.statistics)
        pace = _STAGE_SECONDS / max(time.perf_counter() - started, _STAGE_SECONDS / 4)
        stage = max(arena.threads, int(stage * pace))
        yield result, done
        if done == match.rounds:
            return


class Arena:
    """A match under way, with a machine for each thread.

    With `statistics`, no round is drawn early, so that they are those of the whole round. With `brief` they
    cover just the rounds of the last call to `play`, and have only what an analysis needs: see `Statistics`.
    They then take less time, and do not grow with the match.
    """

    def __init__(
        self,
        match: Match,
        threads: int | None = None,
        cancel: Cancel | None = None,
        statistics: bool = False,
        brief: bool = False,
    ) -> None:
        rules, warriors = match.rules, match.warriors
        if not warriors:
            raise RulesError("warriors", "must be at least one")
        if threads is not None and index(threads) < 1:
            raise RulesError("threads", "must be at least 1")
        memory.check_memory(rules, len(warriors), statistics=statistics)
        self.round_steps = len(warriors) * rules.max_cycles + rules.core_size
        self.threads = _useful_threads(match, threads, match.rounds * self.round_steps, statistics)
        self._cancel, self._done = cancel or Cancel(), 0
        self._imp_draws = rules.early_draw and not statistics
        self._late_draws = self._imp_draws and not match.uses(Opcode.STP)
        variant = variant_for(match_job(len(warriors), statistics, brief), rules)
        if match.rounds * self.round_steps < _WORTH_COMPILING_STEPS:
            variant = available(variant)
        (self._kernel,) = load(variant, self._cancel.is_set).values()
        self._rounds, self._code = schedule(match, match.rounds), machine.new_code(rules, warriors)
        self._machines = [machine.new_machine(rules, warriors, variant.narrow) for _ in range(self.threads)]
        self._scheduler = machine.new_scheduler(rules, len(warriors), variant.narrow)
        self._counters: list[Counters] = []
        self.statistics: Statistics | None = None
        self._brief = statistics and brief
        self._sizes = Sizes(
            rules.core_size, len(warriors), len(self._code.cells) + 1, wounds=True, visits=not brief
        )
        if statistics:
            rows = 0 if brief else match.rounds
            row_bytes = sum(array.nbytes for array in new_statistics(1, self._sizes))
            memory.require(rows * row_bytes, "rounds", f"of {match.rounds:,} with statistics")
            self.statistics = new_statistics(rows, self._sizes)
            self._counters = [arrays.allocate(Counters, self._sizes) for _ in range(self.threads)]

    def play(self, count: int) -> Rounds:
        """Play on until `count` rounds are done, and return those."""
        # The kernel takes row 0 for the start of a match, so it is always shown the last round played.
        first = max(0, self._done - 1) if self._brief else 0
        rounds, played = Rounds(*(column[first:count] for column in self._rounds)), self._done - first
        if self._brief:
            self.statistics = new_statistics(count - first, self._sizes)
        pspace = self._machines[0].pspace.copy()
        while count > self._done and ExitReason.NEEDS_ROOM in self._run(rounds, played):
            # Rare enough that starting again is simpler than resuming, and at most a third more work.
            self._make_room()
            self._machines[0].pspace[:] = pspace
        if self._brief and self.statistics:
            self.statistics = Statistics(*(column[played:] for column in self.statistics))
        self._done = count
        return Rounds(*(column[:count] for column in self._rounds))

    def pspace(self, warrior: int) -> Array:
        """A copy of a warrior's P-space as the next round will find it. This needs `threads=1`."""
        return machine.pspace_of(self._machines[0], warrior)

    def _make_room(self) -> None:
        if self._scheduler.processes.shape[1] < queue_capacity(self._machines[0].max_processes):
            self._scheduler = self._scheduler._replace(processes=machine.larger_queues(self._scheduler))
        self._counters = [each._replace(wounds=machine.larger_wounds(each.wounds)) for each in self._counters]

    def _run(self, rounds: Rounds, played: int) -> list[int]:
        next_round, batch = np.array([played], np.int64), max(1, _BATCH_STEPS // self.round_steps)
        work = Work(self._imp_draws, self._late_draws, next_round, batch, self._cancel.flag)
        calls = [self._bind(thread, rounds, work) for thread in range(self.threads)]
        # For long work this thread only waits, and so can be interrupted.
        own = int((len(rounds.sizes) - played) * self.round_steps <= _UNINTERRUPTED_STEPS)
        reasons = [calls[0]()] if own == self.threads else self._run_on_threads(calls[:own], calls[own:])
        if self._cancel.is_set():
            raise Cancelled
        return reasons

    def _bind(self, thread: int, rounds: Rounds, work: Work) -> Callable[[], int]:
        scheduler = self._scheduler
        if self.threads > 1:
            scheduler = Scheduler(*(arrays.zeros(each.shape, each.dtype) for each in scheduler))
        counting = (self._counters[thread], self.statistics) if self._counters else ()
        return self._kernel.bind(self._machines[thread], scheduler, self._code, rounds, work, *counting)

    def _run_on_threads(self, here: list[Callable[[], int]], others: list[Callable[[], int]]) -> list[int]:
        from concurrent.futures import ThreadPoolExecutor  # slow to import, and a short match needs none

        with ThreadPoolExecutor(self.threads, "corewin-match") as pool:
            try:
                futures = [pool.submit(call) for call in others]
                return [call() for call in here] + [future.result() for future in futures]
            except BaseException:
                self._cancel.set()
                raise


def _useful_threads(match: Match, threads: int | None, steps: int, statistics: bool) -> int:
    useful = min(match.rounds, steps // _THREAD_STEPS)
    if useful <= 1 or match.uses(Opcode.LDP):  # With P-space, each round may depend on the one before.
        return 1
    return min(useful, memory.threads_that_fit(match.rules, len(match.warriors), threads, statistics))
