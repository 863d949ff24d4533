"""Running, stepping and seeking, within a round and from one round to another."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from corewin_py.debug import looks
from corewin_py.debug.breakpoints import EVENT_OF, BreakpointTable
from corewin_py.debug.series import Series
from corewin_py.debug.sources import Sources
from corewin_py.debug.stop import Halt, Stop
from corewin_py.debug.timeline import RawHalt, Sampler, Timeline
from corewin_py.mars.kernel.layout import CHANGE, EVERY_TOUCH, NEVER, Ending, Halting, Signal
from corewin_py.mars.match import MAX_ROUNDS, Match
from corewin_py.mars.probed import ProbedRound
from corewin_py.mars.touch import Touch
from corewin_py.redcode import Rules, Warrior
from corewin_py.redcode.limits import MAX_WARRIORS

_RECENT_HITS = 256


class Navigator:
    """`on_progress`, if set, is told the share done of any long move, and may raise `Cancelled`."""

    _series: Series
    _timeline: Timeline
    # Whether nothing has been run since the round began, and the step at which an early draw was reported.
    _fresh: bool
    _drawn_at: int | None

    def __init__(self, match: Match, round: int) -> None:
        self.on_progress: Callable[[float], None] | None = None
        self._drawn, self._logs_hits = EVERY_TOUCH, False
        self._sampler: Sampler | None = None
        played = ProbedRound(match)
        self._table = BreakpointTable(played, Sources(played))
        self._enter(played, Series(match, self._progress), round, reloaded=True)

    @property
    def match(self) -> Match:
        return self._played.match

    @property
    def warriors(self) -> tuple[Warrior, ...]:
        return self._played.warriors

    @property
    def rules(self) -> Rules:
        return self._played.rules

    @property
    def core_size(self) -> int:
        """This round's, which differs from the rules' if sizes are drawn from a range."""
        return self._played.size

    @property
    def round(self) -> int:
        return self._played.index

    @property
    def positions(self) -> tuple[int, ...]:
        return self._played.positions

    @property
    def steps(self) -> int:
        """Instructions run in this round."""
        return self._played.steps

    @property
    def cycle(self) -> int:
        """Cycles completed in this round."""
        return self._played.cycle

    @property
    def turn(self) -> int | None:
        """The warrior to move next, until the round is over."""
        return self._played.turn

    @property
    def outcome(self) -> str | None:
        """None until the round is over, then "win", "draw" or "dead"."""
        return looks.outcome(self._played)

    # Within a round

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
        timeline, fresh, self._fresh = self._timeline, self._fresh, False
        if fresh and self.steps == 0 and (halts := timeline.halts_ahead()):
            return self._halted(halts)
        limit = NEVER if max_steps is None else min(self.steps + _not_negative(max_steps), NEVER)
        if limit == self.steps:
            return Stop("paused", steps=self.steps)
        early_draw = self.rules.early_draw and (self._drawn_at is None or self.steps < self._drawn_at)
        ending = timeline.forward(limit, mode=Halting.STOP, early_draw=early_draw)
        if ending == Ending.HALT:
            return self._halted(timeline.halts)
        if ending == Ending.LIMIT:
            return Stop("paused", steps=self.steps)
        self._clear_aim()
        if ending == Ending.EARLY_DRAW:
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

    # From round to round

    def restart(self) -> None:
        """Start this round afresh: without its edits, and with every breakpoint counting from step 0."""
        self.enter_round(self.round)

    def enter_round(self, index: int) -> None:
        """Go to the start of any round, also one past the match's last."""
        played = ProbedRound(self.match) if len(self.warriors) > len(self.match.warriors) else self._played
        self._enter(played, self._series, index, reloaded=False)

    def next_round(self) -> None:
        """If this round was edited, it is played out as it stands and the next inherits its P-space."""
        if self._timeline.edits or self._played.over:
            self._timeline.forward(early_draw=True)
            self._series.remember(self.round + 1, self._played.memories())
        self.enter_round(self.round + 1)

    def next_lost_round(self, warrior: int) -> int | None:
        """Go to the next round of the match that a warrior does not survive, if there is one."""
        if not 0 <= warrior < len(self.match.warriors):
            raise ValueError("there is no such warrior in the match")
        index = self._series.find_loss(warrior, range(self.round + 1, self.match.rounds))
        if index is not None:
            self.enter_round(index)
        return index

    def reload(self, match: Match, same_cycle: bool = False) -> None:
        """Start this round again with other warriors or rules. Breakpoints follow their source lines."""
        cycle = self.cycle
        self._enter(ProbedRound(match), Series(match, self._progress), self.round, reloaded=True)
        if same_cycle:
            self.seek_cycle(cycle)

    # What is recorded. Each change replays the round, so that the past is recorded in the same way.

    def draw_events(self, events: Iterable[Touch]) -> None:
        """Which touches the map records."""
        drawn = sum(1 << touch for touch in {Touch.NONE, Touch.LOADED, *events})
        if drawn != self._drawn:
            self._drawn = drawn
            self._record_again()

    def log_hits(self, on: bool) -> None:
        """Whether to count and log writes to other warriors' cells."""
        if on != self._logs_hits:
            self._logs_hits = on
            self._record_again()

    def sample_every(self, cycles: int, update: Callable[[Any, Any], object] | None) -> None:
        """Call `update(self.sampled, self)` at cycle 0 and every `cycles`. None turns that off."""
        if cycles < 1:
            raise ValueError("samples are at least one cycle apart")
        self._sampler = None if update is None else Sampler(cycles, lambda previous: update(previous, self))
        self._record_again()

    @property
    def sampled(self) -> Any:
        """What `update` last returned, as of this step."""
        return self._timeline.sample[1]

    @property
    def _played(self) -> ProbedRound:
        return self._table.played

    @property
    def _sources(self) -> Sources:
        return self._table.sources

    def _warrior(self, number: int) -> int:
        if not 0 <= number < len(self.warriors):
            raise ValueError(f"there is no such warrior: the battle has {len(self.warriors)}")
        return number

    def _progress(self, done: float) -> None:
        if self.on_progress is not None:
            self.on_progress(done)

    def _enter(self, played: ProbedRound, series: Series, index: int, reloaded: bool) -> None:
        if not 0 <= index < MAX_ROUNDS:
            raise ValueError("there is no such round")
        memories = series.memories(index)
        self._set_recording(played)
        played.begin(index, memories)
        self._table.move_to(played, Sources(played), reloaded)
        self._series, self._fresh = series, True
        self._drawn_at = None
        self._timeline = Timeline(self._table, memories, self._sampler, self._progress)
        self._timeline.settle()

    def _set_recording(self, played: ProbedRound) -> None:
        played.control["drawn"], played.control["log_hits"] = self._drawn, self._logs_hits
        played.control["halt_on"] = self._table.played.control["halt_on"]
        warriors = len(played.warriors) * self._logs_hits
        played.probe = played.probe._replace(
            last_runs=np.zeros(len(played.probe.runs) * self._logs_hits, np.int64),
            hit_log=np.zeros(_RECENT_HITS * self._logs_hits, CHANGE),
            hit_counts=np.zeros((warriors, warriors), np.int64),
        )

    def _record_again(self) -> None:
        self._set_recording(self._played)
        self._table.install()
        self._timeline.sampler = self._sampler
        self._timeline.recompute(0)

    def _add_guest(self) -> None:
        """Make a warrior with no code. The arrays are sized by the warriors, so the round is replayed."""
        if len(self.warriors) >= MAX_WARRIORS:
            raise ValueError(f"a core holds {MAX_WARRIORS:,} warriors at most")
        guest = Warrior(
            f"Warrior {len(self.warriors) + 1}", "Anonymous", 0, (), core_size=self.rules.core_size
        )
        played, steps = (
            ProbedRound(self.match, (*self.warriors[len(self.match.warriors) :], guest)),
            self.steps,
        )
        self._set_recording(played)
        played.begin(self.round, self._series.memories(self.round))
        self._table.played, self._table.sources = played, Sources(played)
        self._table.install()
        self._timeline.checkpoints.drop_from(0)
        self._timeline.settle()
        self._timeline.forward(steps)
        self._timeline.story.cut(played)

    def _clear_aim(self) -> None:
        for hidden in [each for each in self._table if not each.id]:
            self._table.remove(hidden)

    def _halted(self, raw: list[RawHalt]) -> Stop:
        numbered = self._table.numbered()

        def halt(number: int, event: int, warrior: int, address: int) -> Halt:
            name = EVENT_OF[Touch(event)] if event <= Touch.WRITTEN else Signal(event).name.lower()
            if number >= 0 and not numbered[number].id:
                return Halt(None, "cursor", warrior, address)
            return Halt(numbered[number].id if number >= 0 else None, name, warrior, address)

        # In the order in which they happened: what was just done, then what is about to be.
        ordered = sorted(raw, key=lambda each: (each[1] == Touch.EXECUTED, each[0] < 0, each[0]))
        halts = tuple(halt(*each) for each in ordered)
        self._clear_aim()
        self._timeline.story.mark_halt(self._played, halts[0].warrior)
        return Stop("breakpoint", halts[0].address, self.steps, halts)


def _not_negative(number: int) -> int:
    if number < 0:
        raise ValueError(f"steps and cycles are counted from 0, so {number} is not a count")
    return int(number)
