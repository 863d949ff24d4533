"""The round that the debugger is in: what is recorded of it, and going from one round to another."""

import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from corewin_py.debug import looks
from corewin_py.debug.breakpoints.saved import BreakpointSet
from corewin_py.debug.breakpoints.table import BreakpointTable
from corewin_py.debug.series import Series
from corewin_py.debug.sources import Sources
from corewin_py.debug.timeline import Sampler, Timeline
from corewin_py.mars.layout import CHANGE, EVERY_TOUCH
from corewin_py.mars.match import MAX_ROUNDS, Match
from corewin_py.mars.recorded_round import RecordedRound
from corewin_py.mars.touch import Touch
from corewin_py.redcode import Refusal, Rules, Warrior
from corewin_py.redcode.limits import MAX_WARRIORS

_RECENT_HITS = 256


@dataclass
class _Progress:
    listener: Callable[[float], None] | None = None

    def __call__(self, done: float) -> None:
        if self.listener is not None:
            self.listener(done)


class CurrentRound:
    """Nothing that it owns refers back to it, so a dropped debugger's core is freed at once."""

    _series: Series
    _timeline: Timeline
    # Whether nothing has been run since the round began, and the step at which an early draw was reported.
    _fresh: bool
    _drawn_at: int | None

    def __init__(self, match: Match, round: int, breakpoints: BreakpointSet | None = None) -> None:
        self._progress = _Progress()
        self._drawn, self._logs_hits = EVERY_TOUCH, False
        self._sampler: Sampler | None = None
        played = RecordedRound(match)
        self._table = BreakpointTable(played, Sources(played), breakpoints)
        self._enter(played, Series(match, self._progress), round, reloaded=True)

    @property
    def on_progress(self) -> Callable[[float], None] | None:
        """If set, it is told the share done of any long move, and may raise `Cancelled`."""
        return self._progress.listener

    @on_progress.setter
    def on_progress(self, listener: Callable[[float], None] | None) -> None:
        self._progress.listener = listener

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

    # From round to round

    def restart(self) -> None:
        """Start this round afresh: without its edits, and with every breakpoint counting from step 0."""
        self.enter_round(self.round)

    def enter_round(self, index: int) -> None:
        """Go to the start of any round, also one past the match's last."""
        played = RecordedRound(self.match) if self._played.guests else self._played
        self._enter(played, self._series, index, reloaded=False)

    def next_round(self) -> None:
        """If this round was edited, it is played out as it stands and the next inherits its P-space."""
        if self._timeline.edits or self._played.over:
            self._timeline.forward(early_draw=True)
            self._series.remember(
                self.round + 1, self._played.saved_pspace(), edited=bool(self._timeline.edits)
            )
        self.enter_round(self.round + 1)

    def next_lost_round(self, warrior: int) -> int | None:
        """Go to the next round of the match that a warrior does not survive, if there is one."""
        if not 0 <= warrior < len(self.match.warriors):
            raise Refusal("there is no such warrior in the match")
        index = self._series.find_loss(warrior, range(self.round + 1, self.match.rounds))
        if index is not None:
            self.enter_round(index)
        return index

    def reload(self, match: Match, same_cycle: bool = False, round: int | None = None) -> None:
        """Start this round again with other warriors or rules. Breakpoints follow their source lines."""
        cycle = self.cycle
        self._enter(
            RecordedRound(match),
            Series(match, self._progress),
            self.round if round is None else round,
            reloaded=True,
        )
        if same_cycle:
            self._timeline.seek_cycle(cycle)

    # What is recorded. Each change replays the round, so that the past is recorded in the same way.

    def draw_events(self, events: Iterable[Touch]) -> None:
        """Which touches the map records."""
        drawn = sum(1 << touch for touch in {Touch.NONE, Touch.LOADED, *events})
        if drawn != self._drawn:
            self._drawn = drawn
            self._record_again()

    def log_attacks(self, on: bool) -> None:
        """Whether to count and log writes to other warriors' cells."""
        if on != self._logs_hits:
            self._logs_hits = on
            self._record_again()

    def sample_every(self, cycles: int, update: Callable[[Any, Any], object] | None) -> None:
        """Call `update(self.sampled, self)` at cycle 0 and every `cycles`. None turns that off."""
        if cycles < 1:
            raise Refusal("samples are at least one cycle apart")
        me = weakref.ref(self)
        self._sampler = None if update is None else Sampler(cycles, lambda previous: update(previous, me()))
        self._record_again()

    @property
    def sampled(self) -> Any:
        """What `update` last returned, as of this step."""
        return self._timeline.sample[1]

    @property
    def _played(self) -> RecordedRound:
        return self._table.played

    @property
    def _sources(self) -> Sources:
        return self._table.sources

    def _warrior(self, number: int) -> int:
        if not 0 <= number < len(self.warriors):
            raise Refusal(f"there is no such warrior: the battle has {len(self.warriors)}")
        return number

    def _enter(self, played: RecordedRound, series: Series, index: int, reloaded: bool) -> None:
        if not 0 <= index < MAX_ROUNDS:
            raise Refusal("there is no such round")
        memories = series.saved_pspace(index)
        self._set_recording(played)
        played.begin(index, memories)
        self._table.move_to(played, reloaded)
        self._series, self._fresh = series, True
        self._drawn_at = None
        self._timeline = Timeline(self._table, memories, self._sampler, self._progress)
        self._timeline.settle()

    def _set_recording(self, played: RecordedRound) -> None:
        played.control["drawn"], played.control["log_hits"] = self._drawn, self._logs_hits
        played.control["halt_on"] = self._table.played.control["halt_on"]
        warriors = len(played.warriors) * self._logs_hits
        played.records = played.records._replace(
            last_runs=np.zeros(len(played.records.runs) * self._logs_hits, np.int64),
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
            raise Refusal(f"a core holds {MAX_WARRIORS:,} warriors at most")
        name = f"Warrior {len(self.warriors) + 1}"
        twin = self._played.twin(Warrior(name, "Anonymous", 0, (), core_size=self.rules.core_size))
        self._set_recording(twin)
        self._timeline.move_to(twin)
