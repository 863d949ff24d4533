"""Going to any step of a round. The past is a checkpoint plus a replay, in which edits are made again."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from corewin_py.debug.breakpoints.table import BreakpointTable, Installed
from corewin_py.debug.timeline.chart import ChartRecorder
from corewin_py.debug.timeline.checkpoints import Checkpoint, Checkpoints
from corewin_py.debug.timeline.edit_log import Apply, EditLog
from corewin_py.mars.recorded_round import (
    NEVER,
    Array,
    ExitReason,
    HaltMode,
    HaltRecord,
    RecordedRound,
    Recording,
    SavedPSpace,
)
from corewin_py.mars.recorded_round.logs import LOG_STEPS

# Steps between reports of progress: a few milliseconds.
SLICE = 2**18
# Saving a cell costs about as much as two steps, so checkpoints this far apart slow a run by about a tenth.
_STEPS_PER_CELL = 16
# A standard round replays in a few milliseconds, and ends before its first checkpoint.
_MIN_SPACING = 2**18
# A replay of this many steps seems immediate.
_SHORT_REPLAY = 2**14
# A sampler runs in Python, so with one the replays must be shorter.
_SAMPLES_PER_CHECKPOINT = 16
_SMALL_CORE = 2**20


class Sampler(NamedTuple):
    """A function to call every so many `cycles`, with the value that it returned last time."""

    cycles: int
    update: Callable[[object], object]


class Timeline:
    """Moves one round forwards and backwards. The state at a step includes the edits made at that step.

    `pspace` is what the round inherited. `halts` holds the halts of the step that the last run reached, and
    `sample` the cycle and value of the latest sample.
    """

    def __init__(
        self,
        recorded: RecordedRound,
        pspace: SavedPSpace | None,
        edits: EditLog,
        progress: Callable[[float], None],
        breakpoints: BreakpointTable | None = None,
        sampler: Sampler | None = None,
    ) -> None:
        self.recorded, self.edits, self.sampler = recorded, edits, sampler
        self._pspace, self._progress, self._breakpoints = pspace, progress, breakpoints
        self.checkpoints, self.chart = Checkpoints(), ChartRecorder()
        self.halts: list[HaltRecord] = []
        self.sample: tuple[int, object] = (-1, None)

    @property
    def furthest(self) -> int:
        """The last step that the round has reached."""
        return max(self.recorded.steps, self.chart.furthest)

    @property
    def is_small(self) -> bool:
        """Whether a second core of this size is too small to matter. A larger one is kept only if need be."""
        return self.recorded.size <= _SMALL_CORE

    def start(self) -> None:
        """Set up step 0 of a round whose warriors have just been loaded."""
        self._reconcile(frozenset())
        self.edits.start(self.recorded)
        self.sample = (-1, None)
        self._arrive()

    def forward(
        self,
        steps: int = NEVER,
        cycle: int = NEVER,
        mode: HaltMode = HaltMode.IGNORE,
        early_draw: bool = False,
    ) -> ExitReason:
        """Run to a step or to the start of a cycle, whichever comes first."""
        recorded, start, start_cycle = self.recorded, self.recorded.steps, self.recorded.cycle
        while True:
            limits = min(steps, self._next_pause()), min(cycle, self._next_sample())
            reason = recorded.advance(*limits, mode, early_draw)
            self.halts = recorded.halts()
            if self._arrive() and mode != HaltMode.IGNORE:
                # An edit may have changed what is about to run.
                self.halts = [halt for halt in self.halts if halt.event != "execute"] + recorded.halts_ahead()
            if self.halts and mode == HaltMode.STOP:
                return ExitReason.HALT
            if recorded.over:
                return ExitReason.OVER
            if reason == ExitReason.EARLY_DRAW:
                return reason
            if recorded.steps >= steps or recorded.cycle >= cycle:
                return ExitReason.LIMIT
            if self.halts:
                recorded.last_halt = recorded.steps
            cycles = max(min(cycle, recorded.rules.max_cycles) - start_cycle, 1)
            done = max((recorded.steps - start) / (steps - start), (recorded.cycle - start_cycle) / cycles)
            self._progress(min(1.0, done))

    def read_log(self, steps: int, early_draw: bool = False) -> Iterator[Array]:
        """Run to a step or the end of the round, yielding piece by piece the log that is being kept."""
        recorded, start = self.recorded, self.recorded.steps
        while True:
            reason = self.forward(min(steps, recorded.steps + LOG_STEPS), early_draw=early_draw)
            yield recorded.take_log()
            if reason != ExitReason.LIMIT or recorded.steps >= steps:
                return
            done = (recorded.steps - start) / (steps - start)
            self._progress(min(1.0, done if steps < NEVER else recorded.cycle / recorded.rules.max_cycles))

    def seek(self, steps: int) -> None:
        self._approach(lambda at, _: at <= steps)
        # After a long replay, leave a checkpoint close by for the next step back.
        near = min(_SHORT_REPLAY, self._spacing() // 16)
        is_long = steps - self.recorded.steps > max(4 * near, self.recorded.size // 4)
        if is_long and self.forward(steps - near) == ExitReason.LIMIT:
            self._save()
        self.forward(steps)

    def seek_cycle(self, cycle: int) -> None:
        self._approach(lambda at, at_cycle: at_cycle < cycle or at == 0)
        self.forward(cycle=cycle)

    def run_back(self) -> bool:
        """Go to the latest earlier halt and return True, or else to step 0 and return False.

        The machine runs only forwards. So this replays from one checkpoint after another, latest first, in
        `HaltMode.SCAN`, which notes the last halt that it passes. It then replays up to that halt.
        """
        end = self.recorded.steps - 1
        moved = end >= 0
        while end > 0:
            self._restore_before(end)
            start, self.recorded.last_halt = self.recorded.steps, 0
            self.forward(end, mode=HaltMode.SCAN)
            if self.halts:
                return True
            if found := self.recorded.last_halt:
                self.seek(found - 1)
                self.forward(found, mode=HaltMode.STOP)
                return True
            end = start
        self.seek(0)
        self.halts = self.recorded.halts_ahead() if moved else []
        return bool(self.halts)

    def edit(self, apply: Apply, keeps_future: bool = False) -> None:
        """Change the state now, and again whenever a replay reaches this step."""
        self.edits.add(self.recorded, apply, keeps_future)
        self.checkpoints.drop_from(self.recorded.steps)
        if not keeps_future:
            self.chart.truncate(self.recorded)

    def replay_from(self, since: int) -> None:
        """Replay up to the present step, because what is recorded after step `since` has changed."""
        steps = self.recorded.steps
        self.checkpoints.drop_from(since + 1)
        self._restore_before(steps + 1)
        self.forward(steps)

    def fork(
        self, recording: Recording, budget: int = 0, prepare: Callable[[RecordedRound], None] | None = None
    ) -> "Timeline":
        """The same round at step 0 on a second machine, with the same edits but no breakpoints.

        Moving the fork leaves this timeline as it is, even if the move is cancelled. Its checkpoints may take
        `budget` bytes. `prepare` is given the machine before any edit is made.
        """
        twin = self.recorded.twin()
        twin.set_recording(recording)
        twin.begin(self.recorded.index, self._pspace)
        if prepare:
            prepare(twin)
        fork = Timeline(twin, self._pspace, self.edits.copy(), self._progress)
        fork.checkpoints.budget = budget
        fork.start()
        return fork

    def move_to(self, twin: RecordedRound) -> None:
        """Continue from this step on another machine, which has just been loaded with the same round."""
        steps, self.recorded = self.recorded.steps, twin
        self.checkpoints.drop_from(0)
        self.start()
        try:
            self.forward(steps)
        finally:
            self.chart.truncate(twin)  # The new machine has charted nothing beyond this step.

    def _approach(self, is_before: Callable[[int, int], bool]) -> None:
        """Restore the latest checkpoint that is before a target, unless the present state is closer."""
        recorded = self.recorded
        checkpoint = self.checkpoints.latest(lambda each: is_before(each.steps, each.cycle))
        if not is_before(recorded.steps, recorded.cycle) or (
            checkpoint and checkpoint.steps > recorded.steps
        ):
            self._restore(checkpoint)

    def _restore_before(self, steps: int) -> None:
        self._restore(self.checkpoints.latest(lambda each: each.steps < steps))

    def _restore(self, checkpoint: Checkpoint | None) -> None:
        self.chart.extend(self.recorded)
        if checkpoint is None:
            self.recorded.begin(self.recorded.index, self._pspace)
            self.start()
            return
        self.recorded.restore(checkpoint.saved)
        self._reconcile(checkpoint.breakpoints)
        self.edits.restored(checkpoint.steps)
        self.sample = checkpoint.sample

    def _reconcile(self, then: Installed) -> None:
        if self._breakpoints is not None:
            self._breakpoints.reconcile(then)

    def _arrive(self) -> bool:
        """Take any sample, make any edits and save any checkpoint due at this step. True if it was edited."""
        recorded, sampler = self.recorded, self.sampler
        if sampler and recorded.cycle % sampler.cycles == 0 and recorded.cycle > self.sample[0]:
            self.sample = recorded.cycle, sampler.update(self.sample[1])
        edited = self.edits.apply_due(recorded)
        if recorded.steps and recorded.steps % self._spacing() == 0:
            self._save()
        return edited

    def _save(self) -> None:
        recorded, checkpoints, size = self.recorded, self.checkpoints, self.recorded.saved_size()
        if checkpoints.has_room(size) and not checkpoints.latest(lambda each: each.steps == recorded.steps):
            checkpoints.make_room(size, recorded.steps)
            installed = frozenset() if self._breakpoints is None else self._breakpoints.installed()
            checkpoints.add(
                Checkpoint(recorded.steps, recorded.cycle, recorded.save(), installed, self.sample)
            )

    def _spacing(self) -> int:
        """The steps between checkpoints."""
        if self.sampler is None:
            return max(_MIN_SPACING, self.recorded.size * _STEPS_PER_CELL)
        steps_per_sample = self.sampler.cycles * max(1, len(self.recorded.warriors))
        return max(min(_MIN_SPACING, _SAMPLES_PER_CHECKPOINT * steps_per_sample), self.recorded.size)

    def _next_pause(self) -> int:
        """The next step at which there is progress to report, a checkpoint to save or an edit to make."""
        steps, spacing = self.recorded.steps, self._spacing()
        return min(steps + SLICE, (steps // spacing + 1) * spacing, self.edits.next_step)

    def _next_sample(self) -> int:
        return (
            (self.recorded.cycle // self.sampler.cycles + 1) * self.sampler.cycles if self.sampler else NEVER
        )
