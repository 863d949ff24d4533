"""The edits that the user has made in a round, kept so that a replay can make them again."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import NamedTuple

from corewin_py.mars.recorded_round import NEVER, RecordedRound
from corewin_py.mars.recorded_round.cycles import CycleMap
from corewin_py.redcode.warrior import Warrior

Apply = Callable[[RecordedRound], None]


class _Edit(NamedTuple):
    """A change made after `steps` instructions. It may add or remove a warrior, which affects `cycles`."""

    steps: int
    apply: Apply
    cycles: CycleMap


class RoundEdits(NamedTuple):
    """All that the user has changed in a round: its edits, and the guests that they need."""

    edits: tuple[_Edit, ...]
    guests: tuple[Warrior, ...]


class EditLog:
    """Edits in order of their steps, and how many of them the round's present state includes."""

    def __init__(self, edits: Iterable[_Edit] = ()) -> None:
        self._edits = list(edits)
        self._applied = 0
        self._first_cycles = CycleMap()

    def __len__(self) -> int:
        return len(self._edits)

    @property
    def next_step(self) -> int:
        """The step of the first edit that has yet to be applied."""
        return self._edits[self._applied].steps if self._applied < len(self._edits) else NEVER

    def copy(self) -> "EditLog":
        """The same edits, for another machine."""
        return EditLog(self._edits)

    def frozen(self, recorded: RecordedRound) -> RoundEdits | None:
        """The edits as they are now, if there are any."""
        return RoundEdits(tuple(self._edits), recorded.guests) if self._edits else None

    def start(self, recorded: RecordedRound) -> None:
        """Note that the round has just been loaded, so that no edit has been applied."""
        self._applied, self._first_cycles = 0, CycleMap().with_clock(recorded)

    def restored(self, steps: int) -> None:
        """Note that the round has been restored to a checkpoint, which includes the edits of its step."""
        self._applied = bisect_right(self._edits, steps, key=lambda edit: edit.steps)

    def add(self, recorded: RecordedRound, apply: Apply, keeps_future: bool) -> None:
        """Make an edit now. Unless it `keeps_future`, the edits of later steps are dropped."""
        cycles = self.cycles(recorded)
        apply(recorded)
        edit = _Edit(recorded.steps, apply, cycles.with_clock(recorded))
        self._edits[self._applied : self._applied if keeps_future else None] = [edit]
        self._applied += 1

    def apply_due(self, recorded: RecordedRound) -> bool:
        """Make the edits of the present step again. Returns whether there were any."""
        before = self._applied
        while self.next_step == recorded.steps:
            self._edits[self._applied].apply(recorded)
            self._applied += 1
        return self._applied > before

    def cycles(self, recorded: RecordedRound) -> CycleMap:
        """The cycle of each step so far."""
        latest = self._edits[self._applied - 1].cycles if self._applied else self._first_cycles
        return latest.with_deaths(recorded)
