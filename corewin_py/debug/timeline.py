"""Moving about in a round. The past is a checkpoint and a replay, with the user's edits made again."""

from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple

from corewin_py.debug.breakpoints.table import BreakpointTable
from corewin_py.debug.checkpoints import Checkpoint, Checkpoints
from corewin_py.debug.edits import Apply
from corewin_py.debug.marks import Story
from corewin_py.mars.layout import NEVER, ExitReason, HaltMode
from corewin_py.mars.recorded_round import RecordedRound, SavedPSpace
from corewin_py.mars.touch import Touch

# Between reports of progress: a few milliseconds.
SLICE = 2**18
# Saving a cell costs about as much as two steps, so checkpoints this far apart slow a run by about a tenth.
# A standard round, which replays in a few milliseconds, is over before the first.
_STEPS_PER_CELL, _LEAST_SPACING = 16, 2**18
# Few enough steps to replay at once.
_NEAR = 2**14
# A sampler runs in Python, so with one the replays must be shorter.
_SAMPLES_PER_CHECKPOINT = 16

RawHalt = tuple[int, int, int, int]


class Edit(NamedTuple):
    """Something the user did when `steps` instructions had run."""

    steps: int
    apply: Apply


class Sampler(NamedTuple):
    """Folds the state at every multiple of `cycles` into a value."""

    cycles: int
    update: Callable[[object], object]


class Timeline:
    """One round, from the step 0 that `played` is at. A step's state includes the edits made at that step."""

    def __init__(
        self,
        table: BreakpointTable,
        memories: SavedPSpace | None,
        sampler: Sampler | None,
        progress: Callable[[float], None],
    ) -> None:
        self.table, self.sampler, self._memories, self._progress = table, sampler, memories, progress
        self.checkpoints, self.story = Checkpoints(), Story()
        self.edits: list[Edit] = []
        self.halts: list[RawHalt] = []
        self.sample: tuple[int, object] = (-1, None)
        self._applied = 0

    @property
    def played(self) -> RecordedRound:
        return self.table.played

    def settle(self) -> None:
        """Take up a round that has just been loaded."""
        self.table.reconcile(frozenset())
        self.sample, self._applied = (-1, None), 0
        self._arrive()

    def forward(
        self,
        steps: int = NEVER,
        cycle: int = NEVER,
        mode: HaltMode = HaltMode.IGNORE,
        early_draw: bool = False,
    ) -> ExitReason:
        """Run to a step or the start of a cycle. `halts` then holds those of the step reached."""
        played, start, start_cycle = self.played, self.played.steps, self.played.cycle
        while True:
            ending = played.advance(
                min(steps, self._next_pause()), min(cycle, self._next_sample()), mode, early_draw
            )
            self.halts = played.halts()
            if self._arrive() and mode != HaltMode.IGNORE:
                # An edit may have changed what is about to run.
                self.halts = [halt for halt in self.halts if halt[1] != Touch.EXECUTED] + self.halts_ahead()
            if self.halts and mode == HaltMode.STOP:
                return ExitReason.HALT
            if played.over:
                return ExitReason.OVER
            if ending == ExitReason.EARLY_DRAW:
                return ending
            if played.steps >= steps or played.cycle >= cycle:
                return ExitReason.LIMIT
            if self.halts:
                played.control["last_halt"] = played.steps
            cycles = max(min(cycle, played.rules.max_cycles) - start_cycle, 1)
            self._progress(
                min(1.0, max((played.steps - start) / (steps - start), (played.cycle - start_cycle) / cycles))
            )

    def halts_ahead(self) -> list[RawHalt]:
        """The halts that come before the next instruction."""
        if not self.played.control["halts_before"]:
            return []
        self.played.advance(0, 0, HaltMode.STOP, False)
        return self.played.halts()

    def seek(self, steps: int) -> None:
        self._approach(lambda at, _: at <= steps)
        # After a long replay, leave a checkpoint close by for the next step back.
        near = min(_NEAR, self._spacing() // 16)
        if (
            steps - self.played.steps > max(4 * near, self.played.size // 4)
            and self.forward(steps - near) == ExitReason.LIMIT
        ):
            self._save()
        self.forward(steps)

    def seek_cycle(self, cycle: int) -> None:
        self._approach(lambda at, at_cycle: at_cycle < cycle or at == 0)
        self.forward(cycle=cycle)

    def run_back(self) -> bool:
        """Go to the latest earlier step at which a run would halt, or else to step 0 and return False."""
        end = self.played.steps - 1
        moved = end >= 0
        while end > 0:
            self._restore_before(end)
            start, self.played.control["last_halt"] = self.played.steps, 0
            self.forward(end, mode=HaltMode.SCAN)
            if self.halts:
                return True
            if found := int(self.played.control["last_halt"]):
                self.seek(found - 1)
                self.forward(found, mode=HaltMode.STOP)
                return True
            end = start
        self.seek(0)
        self.halts = self.halts_ahead() if moved else []
        return bool(self.halts)

    def edit(self, apply: Apply, keeps_future: bool = False) -> None:
        """Change the state now, and whenever this step is reached again."""
        steps = self.played.steps
        apply(self.played)
        self.edits[self._applied : self._applied if keeps_future else None] = [Edit(steps, apply)]
        self._applied += 1
        self.checkpoints.drop_from(steps)
        if not keeps_future:
            self.story.cut(self.played)

    def replay_on(self, twin: RecordedRound) -> None:
        """Bring another machine to this step from the start, with the edits but no breakpoints."""
        twin.begin(self.played.index, self._memories)
        replay = Timeline(BreakpointTable(twin, self.table.sources), self._memories, None, self._progress)
        replay.edits, replay.checkpoints.budget = self.edits, 0
        replay.settle()
        replay.forward(self.played.steps)

    def move_to(self, twin: RecordedRound) -> None:
        """Carry on from this step on another machine, which has more guests."""
        steps = self.played.steps
        twin.begin(self.played.index, self._memories)
        self.table.carry_over(twin)
        self.checkpoints.drop_from(0)
        self.settle()
        try:
            self.forward(steps)
        finally:
            self.story.cut(twin)  # The new machine has charted no further.

    def recompute(self, since: int) -> None:
        """Come back to this step by a replay, because what is recorded after step `since` has changed."""
        steps = self.played.steps
        self.checkpoints.drop_from(since + 1)
        self._restore_before(steps + 1)
        self.forward(steps)

    def _approach(self, is_before: Callable[[int, int], bool]) -> None:
        """Go to the latest state at hand, the present one included, that is before a target."""
        played = self.played
        checkpoint = self.checkpoints.latest(lambda each: is_before(each.steps, each.cycle))
        if not is_before(played.steps, played.cycle) or (checkpoint and checkpoint.steps > played.steps):
            self._restore(checkpoint)

    def _restore_before(self, steps: int) -> None:
        self._restore(self.checkpoints.latest(lambda each: each.steps < steps))

    def _restore(self, checkpoint: Checkpoint | None) -> None:
        self.story.extend(self.played)
        if checkpoint is None:
            self.played.begin(self.played.index, self._memories)
            self.settle()
            return
        self.played.restore(checkpoint.saved)
        self.table.reconcile(checkpoint.standing)
        self.sample = checkpoint.sample
        self._applied = bisect_right(self.edits, checkpoint.steps, key=lambda edit: edit.steps)

    def _arrive(self) -> bool:
        """Do what belongs to the step just reached. True if that included an edit."""
        played, sampler, applied = self.played, self.sampler, self._applied
        if sampler and played.cycle % sampler.cycles == 0 and played.cycle > self.sample[0]:
            self.sample = played.cycle, sampler.update(self.sample[1])
        while self._applied < len(self.edits) and self.edits[self._applied].steps == played.steps:
            self.edits[self._applied].apply(played)
            self._applied += 1
        if played.steps and played.steps % self._spacing() == 0:
            self._save()
        return self._applied > applied

    def _save(self) -> None:
        played, checkpoints, size = self.played, self.checkpoints, self.played.saved_size()
        if checkpoints.has_room(size) and not checkpoints.latest(lambda each: each.steps == played.steps):
            checkpoints.make_room(size, played.steps)
            standing = self.table.standing()
            checkpoints.add(Checkpoint(played.steps, played.cycle, played.save(), standing, self.sample))

    def _spacing(self) -> int:
        least = _LEAST_SPACING
        if self.sampler:
            least = min(
                least, _SAMPLES_PER_CHECKPOINT * self.sampler.cycles * max(1, len(self.played.warriors))
            )
        return max(least, self.played.size * (1 if self.sampler else _STEPS_PER_CELL))

    def _next_pause(self) -> int:
        steps, spacing = self.played.steps, self._spacing()
        edit = self.edits[self._applied].steps if self._applied < len(self.edits) else NEVER
        return min(steps + SLICE, (steps // spacing + 1) * spacing, edit)

    def _next_sample(self) -> int:
        return (self.played.cycle // self.sampler.cycles + 1) * self.sampler.cycles if self.sampler else NEVER
