"""The object that owns the round being debugged, and goes from one round to another."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from threading import RLock
from typing import Any, TypeVar

from corewin_py.base.refusal import Refusal
from corewin_py.debug.breakpoints.breakpoint import RoundContext
from corewin_py.debug.breakpoints.saved import BreakpointSet
from corewin_py.debug.breakpoints.table import BreakpointTable
from corewin_py.debug.sources import Sources
from corewin_py.debug.timeline.edit_log import Apply, EditLog, RoundEdits
from corewin_py.debug.timeline.lineage import Lineage
from corewin_py.debug.timeline.pspace_replay import LoggedRound
from corewin_py.debug.timeline.rounds import MatchRounds
from corewin_py.debug.timeline.timeline import Sampler, Timeline
from corewin_py.debug.timeline.wound_replay import WoundReplay
from corewin_py.mars.match import MAX_ROUNDS, Match
from corewin_py.mars.recorded_round import RecordedRound, Recording, SavedPSpace
from corewin_py.mars.recorded_round.breakpoints import BreakpointSlots
from corewin_py.redcode.limits import MAX_WARRIORS
from corewin_py.redcode.warrior import Warrior

T = TypeVar("T")
# Each replay that is kept holds a second core.
_MAX_REPLAYS = 8


@dataclass
class Progress:
    """Passes reports of progress on to a listener that can be changed later."""

    listener: Callable[[float], None] | None = None

    def __call__(self, done: float) -> None:
        if self.listener is not None:
            self.listener(done)


class DebugState:
    """The machine, sources, breakpoints and timeline of the present round.

    Nothing that it owns refers back to it, so a large core is freed as soon as it is replaced.
    """

    recorded: RecordedRound
    sources: Sources
    timeline: Timeline
    wounds: WoundReplay
    # A run always makes progress, except that the first in a round may halt at step 0.
    may_halt_at_start: bool
    # The step at which a run reported an early draw. A run from there on plays the round out.
    early_draw_step: int | None
    _rounds: MatchRounds
    _replays: dict[Hashable, Any]
    _inherited_pspace: SavedPSpace | None

    def __init__(self, match: Match, round: int, breakpoints: BreakpointSet, lock: RLock) -> None:
        self.progress = Progress()
        self.recording = Recording(halt_on=breakpoints.halt_on)
        self.breakpoints = BreakpointTable(breakpoints, lock)
        self._sampler: Sampler | None = None
        self.load(match, round)

    def check_warrior(self, number: int) -> int:
        """The number, if the battle has such a warrior."""
        if not 0 <= number < len(self.recorded.warriors):
            raise Refusal(f"there is no such warrior: the battle has {len(self.recorded.warriors)}")
        return number

    # Replays

    def replay(self, key: Hashable, make: Callable[[], T]) -> T:
        """A replay of this round, which is kept until the round is edited or left."""
        found: T = self._replays.pop(key, None) or make()
        self._replays = dict([*self._replays.items(), (key, found)][-_MAX_REPLAYS:])
        return found

    def lineage(self, warrior: int) -> Lineage:
        return self.replay((Lineage, warrior), lambda: Lineage(self.timeline, warrior))

    def round_edits(self) -> RoundEdits | None:
        return self.timeline.edits.frozen(self.recorded)

    def logged_rounds(self, count: int) -> list[LoggedRound]:
        """The match's first rounds with their uses of P-space, as the user has edited them."""
        edits, index = self._rounds.edits, self.recorded.index
        if present := self.round_edits():
            edits = {each: edits[each] for each in edits if each < index} | {index: present}
        return self._rounds.replay.rounds(count, edits)

    def _drop_replays(self) -> None:
        self.wounds, self._replays = WoundReplay(self.timeline), {}

    # From round to round

    def load(self, match: Match, index: int) -> None:
        """Go to the start of a round of another match."""
        self._enter(RecordedRound(match), MatchRounds(match, self.progress), index, new_match=True)

    def place(self, warrior: int, address: int) -> None:
        """Start this round again with a warrior at another address, and all of them fixed where they are."""
        recorded, positions = self.recorded, list(self.recorded.positions)
        if not 0 <= warrior < len(positions):
            raise Refusal("there is no such warrior in the match")
        positions[warrior] = address % recorded.size
        self.load(replace(recorded.match, positions=positions, permute=False), recorded.index)

    def enter_round(self, index: int) -> None:
        recorded = RecordedRound(self.recorded.match) if self.recorded.guests else self.recorded
        self._enter(recorded, self._rounds, index, new_match=False)

    def next_round(self) -> None:
        recorded, edits = self.recorded, self.round_edits()
        if edits or recorded.over:
            if not recorded.over:
                self.timeline.forward(early_draw=True)
            self._rounds.finished(recorded.index, recorded.saved_pspace(), edits)
        self.enter_round(recorded.index + 1)

    def next_lost_round(self, warrior: int) -> int | None:
        match = self.recorded.match
        if not 0 <= warrior < len(match.warriors):
            raise Refusal("there is no such warrior in the match")
        index = self._rounds.find_loss(warrior, range(self.recorded.index + 1, match.rounds))
        if index is not None:
            self.enter_round(index)
        return index

    # Changes within a round

    def edit(self, apply: Apply) -> None:
        """Change the round at this step, discarding whatever had been played after it."""
        self.timeline.edit(apply)
        self.early_draw_step = None
        self._drop_replays()

    def add_guest(self) -> None:
        """Add a guest: a warrior with no code and no process, for `add_process` to give one.

        The kernel's arrays are sized by the number of warriors, so the round is replayed on a new machine.
        """
        old = self.recorded
        if len(old.warriors) >= MAX_WARRIORS:
            raise Refusal(f"a core holds {MAX_WARRIORS:,} warriors at most")
        guest = Warrior(f"Warrior {len(old.warriors) + 1}", "Anonymous", 0, (), core_size=old.rules.core_size)
        context = self._begin(old.twin(guest), old.index, self._inherited_pspace, self.timeline.edits)
        self.breakpoints.move_to(context)
        self._drop_replays()
        self.timeline.move_to(context.recorded)

    def record(self, **changes: Any) -> None:
        """Change fields of the `Recording`. If the past must be recorded differently, it is replayed."""
        old, new = self.recording, replace(self.recording, **changes)
        self.recorded.set_recording(new)
        self.recording = new
        if new.needs_replay_after(old):
            self.timeline.replay_from(0)

    def set_sampler(self, sampler: Sampler | None) -> None:
        self._sampler = self.timeline.sampler = sampler
        self.timeline.replay_from(0)

    def _enter(self, recorded: RecordedRound, rounds: MatchRounds, index: int, new_match: bool) -> None:
        if not 0 <= index < MAX_ROUNDS:
            raise Refusal("there is no such round")
        pspace, edits = rounds.pspace_before(index), EditLog()
        rounds.drop_edits(index)
        if (wounds := self.breakpoints.any_measures_distance()) != self.recording.wounds:
            self.recording = replace(self.recording, wounds=wounds)
        self.breakpoints.enter_round(self._begin(recorded, index, pspace, edits), new_match)
        self._rounds, self._inherited_pspace = rounds, pspace
        self.may_halt_at_start, self.early_draw_step = True, None
        self.timeline = Timeline(recorded, pspace, edits, self.progress, self.breakpoints, self._sampler)
        self._drop_replays()
        self.timeline.start()

    def _begin(
        self, recorded: RecordedRound, index: int, pspace: SavedPSpace | None, edits: EditLog
    ) -> RoundContext:
        """Load a round into a machine, and make that the present one."""
        if recorded.recording is not self.recording:
            recorded.set_recording(self.recording)
        recorded.begin(index, pspace)
        self.recorded, self.sources = recorded, Sources(recorded)
        return RoundContext(recorded, self.sources, BreakpointSlots(recorded), edits)
