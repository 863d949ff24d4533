"""What is known of a round, also beyond the present step: its chart, and the moments marked on it."""

from collections import deque

import numpy as np

from corewin_py.debug.provenance import Mark
from corewin_py.debug.views import Chart
from corewin_py.mars.encoding import step_of, warrior_of
from corewin_py.mars.recorded_round import RecordedRound
from corewin_py.mars.records import chart_cycles

# More marks than this would only paint the timeline over.
_HALTS_KEPT = 200


def first_contact(played: RecordedRound) -> Mark | None:
    """The first write to a cell that another warrior had loaded or written."""
    stamp, cycle = int(played.totals["contact"]), int(played.totals["contact_cycle"])
    return Mark("contact", step_of(stamp), cycle, warrior_of(stamp)) if stamp else None


class Story:
    """A round up to the furthest step that it has reached."""

    def __init__(self) -> None:
        self.furthest = self._cycle = 0
        self._counts = np.zeros(0, np.int64)
        self._contact: Mark | None = None
        self._deaths: tuple[Mark, ...] = ()
        self._halts: deque[Mark] = deque(maxlen=_HALTS_KEPT)

    def extend(self, played: RecordedRound) -> None:
        """Take in the present step, which must be done before going back from it."""
        if played.steps < self.furthest:
            return
        self.furthest, self._cycle, self._counts = played.steps, played.cycle, played.counts()
        self._contact, deaths = first_contact(played), played.records.deaths
        dead = np.flatnonzero((self._counts == 0) & (deaths["step"] > 0)).tolist()
        self._deaths = tuple(Mark("death", int(deaths["step"][w]), int(deaths["cycle"][w]), w) for w in dead)

    def cut(self, played: RecordedRound) -> None:
        """Forget all after the present step."""
        self.furthest = played.steps
        self._halts = deque((mark for mark in self._halts if mark.steps <= played.steps), _HALTS_KEPT)
        self.extend(played)

    def mark_halt(self, played: RecordedRound, warrior: int) -> None:
        if (mark := Mark("halt", played.steps, played.cycle, warrior)) not in self._halts:
            self._halts.append(mark)

    def chart(self, played: RecordedRound) -> Chart:
        """The kernel's samples, and the furthest step's counts as the last."""
        self.extend(played)
        cycles = chart_cycles(self._cycle - 1)
        processes = np.vstack((played.records.chart[: len(cycles)], self._counts))
        marks = [*filter(None, [self._contact]), *self._deaths, *self._halts]
        return Chart(np.append(cycles, self._cycle), processes, tuple(sorted(marks, key=lambda m: m.steps)))
