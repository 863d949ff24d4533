"""Playing a match, on as many threads as will help."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from corewin_py.mars import machine, memory
from corewin_py.mars.cancel import Cancel, Cancelled
from corewin_py.mars.kernel.jit import compiled
from corewin_py.mars.kernel.rounds import play_duels, play_melees
from corewin_py.mars.layout import Array, ExitReason, Machine, Orders, Rounds, Scheduler
from corewin_py.mars.match import Match
from corewin_py.mars.placement import schedule
from corewin_py.mars.results import MatchResult
from corewin_py.redcode.instruction import Opcode
from corewin_py.redcode.rules import RulesError

# Work is reckoned in steps, counting every round as drawn. Less than this is not worth a thread's start.
_THREAD_STEPS = 200_000
# Up to this much, about a quarter of a second, Ctrl-C can wait for the kernel to return.
_UNINTERRUPTED_STEPS = 32_000_000
# A thread takes about this much at a time, so that on `nano` two do not fight over each row of results.
_BATCH_STEPS = 50_000
_STAGE_SECONDS = 0.2


def play_match(match: Match, threads: int | None = None, cancel: Cancel | None = None) -> MatchResult:
    """Play every round. The result does not depend on `threads`, which by default is one for each core."""
    return MatchResult(match, Arena(match, threads, cancel).play(match.rounds))


def play_stages(
    match: Match, threads: int | None = None, cancel: Cancel | None = None
) -> Iterator[tuple[MatchResult, int]]:
    """Several times a second, the result so far and its number of rounds. The last is the whole match."""
    arena = Arena(match, threads, cancel)
    done, stage = 0, max(arena.threads, _UNINTERRUPTED_STEPS // arena.round_steps)
    while True:
        started, done = time.perf_counter(), min(done + stage, match.rounds)
        result = MatchResult(match, arena.play(done))
        pace = _STAGE_SECONDS / max(time.perf_counter() - started, _STAGE_SECONDS / 4)
        stage = max(arena.threads, int(stage * pace))
        yield result, done
        if done == match.rounds:
            return


class Arena:
    """A match under way, with a machine for each thread."""

    def __init__(self, match: Match, threads: int | None = None, cancel: Cancel | None = None) -> None:
        rules, warriors = match.rules, match.warriors
        if not warriors:
            raise RulesError("warriors", "must be at least one")
        if threads is not None and threads < 1:
            raise RulesError("threads", "must be at least 1")
        memory.check_memory(rules, len(warriors))
        self.round_steps = len(warriors) * rules.max_cycles + rules.core_size
        self.threads = _useful_threads(match, threads, match.rounds * self.round_steps)
        self._rules, self._cancel, duel = rules, cancel or Cancel(), len(warriors) == 2
        self._rounds, self._done = schedule(match, match.rounds), 0
        self._code = machine.new_code(rules, warriors)
        variant = machine.variant(rules, debugging=False)
        self._kernel = compiled(play_duels if duel else play_melees, variant.name)
        self._machines = [machine.new_machine(rules, warriors, variant.narrow) for _ in range(self.threads)]
        self._scheduler = machine.new_scheduler(rules, len(warriors), variant.narrow)

    def play(self, count: int) -> Rounds:
        """Play on until `count` rounds are done, and return those."""
        rounds = Rounds(*(column[:count] for column in self._rounds))
        pspace = self._machines[0].pspace.copy()
        while count > self._done and ExitReason.NEEDS_ROOM in self._run(rounds):
            # Rare enough that starting again is simpler than resuming, and at most a third more work.
            self._scheduler = self._scheduler._replace(processes=machine.larger_queues(self._scheduler))
            self._machines[0].pspace[:] = pspace
        self._done = count
        return rounds

    def _run(self, rounds: Rounds) -> list[int]:
        ticket, batch = np.array([self._done], np.int64), max(1, _BATCH_STEPS // self.round_steps)
        orders = Orders(self._rules.early_draw, ticket, batch, self._cancel.flag)

        def work(m: Machine) -> int:
            # P-space is as the last round left it, in that round's core size.
            m = m._replace(size=int(rounds.sizes[self._done - 1])) if self._done else m
            scheduler = self._scheduler if self.threads == 1 else Scheduler(*map(_unshared, self._scheduler))
            return self._kernel(m, scheduler, self._code, rounds, orders)

        # For long work this thread only waits, and so can be interrupted.
        own = int((len(rounds.sizes) - self._done) * self.round_steps <= _UNINTERRUPTED_STEPS)
        if own == self.threads:
            endings = [work(self._machines[0])]
        else:
            with ThreadPoolExecutor(self.threads, "corewin-match") as pool:
                try:
                    futures = [pool.submit(work, m) for m in self._machines[own:]]
                    endings = [work(m) for m in self._machines[:own]] + [each.result() for each in futures]
                except BaseException:
                    self._cancel.set()
                    raise
        if self._cancel.is_set():
            raise Cancelled
        return endings


def _unshared(like: Array) -> Array:
    """An array for one thread alone, with a cache line to spare at each end."""
    spare = 64 // like.itemsize + 1
    return np.empty(like.size + 2 * spare, like.dtype)[spare:-spare].reshape(like.shape)


def _useful_threads(match: Match, threads: int | None, steps: int) -> int:
    useful = min(match.rounds, steps // _THREAD_STEPS)
    if useful <= 1 or match.uses(Opcode.LDP):  # With P-space, each round may depend on the one before.
        return 1
    return min(useful, memory.threads_that_fit(match.rules, len(match.warriors), threads))
