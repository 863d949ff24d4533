"""The timeline's chart of processes and its marks, which reach beyond the present step after going back."""

from collections import deque

import numpy as np

from corewin_py.debug.provenance import Mark
from corewin_py.debug.views import Chart
from corewin_py.mars.recorded_round import RecordedRound, reading

# More marks than this would hide the chart.
_MAX_HALT_MARKS = 200


def contact_mark(recorded: RecordedRound) -> Mark | None:
    """The first write to a cell that another warrior had loaded or written."""
    contact = reading.first_contact(recorded)
    return contact and Mark("contact", contact.step, contact.cycle, contact.warrior)


class ChartRecorder:
    """What is known of a round up to the `furthest` step that it has reached."""

    def __init__(self) -> None:
        self.furthest = self._cycle = 0
        self._counts = np.zeros(0, np.int64)
        self._marks: list[Mark] = []
        self._halts: deque[Mark] = deque(maxlen=_MAX_HALT_MARKS)

    def extend(self, recorded: RecordedRound) -> None:
        """Include the present step. Call this before going back from it."""
        if recorded.steps < self.furthest:
            return
        self.furthest, self._cycle, self._counts = recorded.steps, recorded.cycle, recorded.counts()
        deaths = [
            Mark("death", d.step, d.cycle, d.warrior, d.address) for d in reading.deaths(recorded).values()
        ]
        self._marks = [*filter(None, [contact_mark(recorded)]), *deaths]

    def truncate(self, recorded: RecordedRound) -> None:
        """Forget everything after the present step."""
        self.furthest = recorded.steps
        self._halts = deque((mark for mark in self._halts if mark.steps <= recorded.steps), _MAX_HALT_MARKS)
        self.extend(recorded)

    def mark_halt(self, recorded: RecordedRound, warrior: int) -> None:
        if (mark := Mark("halt", recorded.steps, recorded.cycle, warrior)) not in self._halts:
            self._halts.append(mark)

    def chart(self, recorded: RecordedRound) -> Chart:
        """The kernel's samples, followed by the counts at the furthest step."""
        self.extend(recorded)
        cycles, processes = reading.process_chart(recorded, self._cycle - 1)
        marks = sorted([*self._marks, *self._halts], key=lambda mark: mark.steps)
        return Chart(np.append(cycles, self._cycle), np.vstack((processes, self._counts)), tuple(marks))
