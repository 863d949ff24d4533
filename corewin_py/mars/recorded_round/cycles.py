"""The cycle in which each step of a round ran. The records hold only steps."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import NamedTuple

from corewin_py.mars.recorded_round.round import RecordedRound


class _Clock(NamedTuple):
    """The round's clock after `steps` instructions. `turn` is an index among the `alive` warriors."""

    steps: int
    cycle: int
    turn: int
    alive: int

    def at(self, steps: int) -> "_Clock":
        """The clock at a later step, if the same warriors are alive."""
        cycles, turn = divmod(self.turn + steps - self.steps, max(self.alive, 1))
        return _Clock(steps, self.cycle + cycles, turn, self.alive)


@dataclass(frozen=True)
class CycleMap:
    """The clock at each step at which the number of living warriors changed, by a death or an edit."""

    _changes: tuple[_Clock, ...] = ()

    def with_clock(self, recorded: RecordedRound) -> "CycleMap":
        """This map, continued from the round's present clock. Use it at the start and after each edit."""
        now = _Clock(
            recorded.steps, recorded.cycle, int(recorded.clock["turn"]), int(recorded.clock["alive"])
        )
        if self._changes and self._changes[-1].at(now.steps) == now:
            return self
        return CycleMap((*self._changes, now))

    def with_deaths(self, recorded: RecordedRound) -> "CycleMap":
        """This map, with the deaths of warriors since its last entry."""
        changes = list(self._changes)
        steps = recorded.records.deaths["step"][recorded.counts() == 0]
        for step in sorted(steps[steps > changes[-1].steps].tolist()):
            before = changes[-1].at(step - 1)
            changes.append(before._replace(steps=step, alive=before.alive - 1))
        return CycleMap(tuple(changes))

    def cycle_of(self, step: int) -> int:
        """The cycle in which an instruction ran. The round's first instruction is step 1."""
        index = bisect_left(self._changes, step, key=lambda clock: clock.steps) - 1
        return self._changes[index].at(step - 1).cycle
