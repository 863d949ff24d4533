"""Running, stepping and seeking within a round."""

from corewin_py.debug.breakpoints.table import EVENT_OF
from corewin_py.debug.current import CurrentRound
from corewin_py.debug.stop import Halt, Stop
from corewin_py.debug.timeline import RawHalt
from corewin_py.mars.layout import NEVER, ExitReason, HaltCause, HaltMode
from corewin_py.mars.touch import Touch
from corewin_py.redcode import Refusal


class Navigator(CurrentRound):
    def step(self, n: int = 1) -> None:
        """Run `n` more instructions, counting hits but halting for none."""
        self._timeline.forward(min(self.steps + _not_negative(n), NEVER))

    def step_cycle(self) -> None:
        self._timeline.forward(cycle=self.cycle + 1)

    def step_process(self) -> None:
        """Run the next instruction, and then on until that same process is next again, if it lives."""
        warrior, cycle = self.turn, self.cycle
        if warrior is None:
            return
        others = int(self._played.counts()[warrior]) - 1
        self.step()
        if self._played.counts()[warrior] > others:
            self._timeline.forward(cycle=cycle + others + 1)
            while self.turn not in (warrior, None) and self._played.counts()[warrior]:
                self.step()

    def back(self, n: int = 1) -> None:
        self.seek(max(0, self.steps - _not_negative(n)))

    def back_cycle(self) -> None:
        """To the start of this cycle or, from there, of the one before."""
        steps = self.steps
        self.seek_cycle(self.cycle)
        if self.steps == steps:
            self.seek_cycle(max(0, self.cycle - 1))

    def seek(self, steps: int) -> None:
        """Go to any step, or to the end of the round if that comes first."""
        self._timeline.seek(min(_not_negative(steps), NEVER))

    def seek_cycle(self, cycle: int) -> None:
        self._timeline.seek_cycle(min(_not_negative(cycle), NEVER))

    def run(self, max_steps: int | None = None) -> Stop:
        """Run to the next halt or the end of the round. After `max_steps` the reason is "paused"."""
        limit = NEVER if max_steps is None else min(self.steps + _not_negative(max_steps), NEVER)
        timeline, fresh, self._fresh = self._timeline, self._fresh, False
        if fresh and self.steps == 0 and (halts := timeline.halts_ahead()):
            return self._halted(halts)
        if limit == self.steps:
            return Stop("paused", steps=self.steps)
        early_draw = self.rules.early_draw and (self._drawn_at is None or self.steps < self._drawn_at)
        ending = timeline.forward(limit, mode=HaltMode.STOP, early_draw=early_draw)
        if ending == ExitReason.HALT:
            return self._halted(timeline.halts)
        if ending == ExitReason.LIMIT:
            return Stop("paused", steps=self.steps)
        self._clear_aim()
        if ending == ExitReason.EARLY_DRAW:
            self._drawn_at = self.steps
            return Stop("early_draw", steps=self.steps)
        return Stop(self.outcome or "dead", steps=self.steps)

    def run_back(self) -> Stop:
        """Go back to the latest step at which a run would have halted, or else to the start."""
        self._clear_aim()
        if not self._timeline.run_back():
            return Stop("start")
        self._fresh = False
        return self._halted(self._timeline.halts)

    def _clear_aim(self) -> None:
        for hidden in [each for each in self._table if not each.id]:
            self._table.remove(hidden)

    def _halted(self, raw: list[RawHalt]) -> Stop:
        numbered = self._table.numbered

        def halt(number: int, event: int, warrior: int, address: int) -> Halt:
            name = EVENT_OF[Touch(event)] if event <= Touch.WRITTEN else HaltCause(event).name.lower()
            if number >= 0 and not numbered[number].id:
                return Halt(None, "cursor", warrior, address)
            return Halt(numbered[number].id if number >= 0 else None, name, warrior, address)

        def order(raw: RawHalt) -> tuple[bool, int]:
            """What was just done, then what is about to be; and of each, the older breakpoint first."""
            number, event, _, _ = raw
            return event == Touch.EXECUTED, self._table.row(numbered[number]).serial if number >= 0 else NEVER

        halts = tuple(halt(*each) for each in sorted(raw, key=order))
        self._clear_aim()
        self._timeline.story.mark_halt(self._played, halts[0].warrior)
        return Stop("breakpoint", halts[0].address, self.steps, halts)


def _not_negative(number: int) -> int:
    if number < 0:
        raise Refusal(f"steps and cycles are counted from 0, so {number} is not a count")
    return int(number)
