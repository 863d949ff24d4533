"""The window flat out, with four core views and tracked papers: frames a second, and the longest stall.

    python tests/benchmarks/bench_window.py [SECONDS]

It needs a display: on a server, put `xvfb-run -a -s "-screen 0 1366x768x24"` before the command.
A frame is a snapshot after which the window was painted. A stall is a gap between ticks of a 1 ms timer.
Each paper has one line tracked, and then all of them.
A round that ends is followed at once by the next, so loading rounds is part of what is measured.
"""

import sys
from itertools import pairwise
from pathlib import Path
from time import perf_counter

sys.path.insert(0, str(Path(__file__).parents[1]))

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from support.bench_home import open_window, settle, wait

from corewin_py.redcode.rules import Rules

SIZES = (8000, 1_000_000, 10_000_000)
CORE_VIEWS = 4


class Frames(QObject):
    def __init__(self, window):
        super().__init__(window)
        self.count = self.steps = 0
        self._fresh = False
        self._last = (0, 0)
        window.session.engine.published.connect(self._note)
        window.installEventFilter(self)

    def _note(self, snapshot):
        status, (round, steps) = snapshot.status, self._last
        self.steps += status.steps - (steps if status.round == round else 0)
        self._last, self._fresh = (status.round, status.steps), True

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.UpdateRequest and self._fresh:
            self.count, self._fresh = self.count + 1, False
        return False


def measure(size, seconds, tracking):
    with open_window("paper", "paper", rules=Rules(size, max_cycles=10**9)) as window:
        session = window.session
        while sum(dock.objectName().startswith("coreview") for dock in session.docks.all) < CORE_VIEWS:
            session.actions["new_core_view"].trigger()
        paper = session.battle.warriors[0]
        middle = next(index for index, labels in enumerate(paper.labels) if "middle" in labels)
        first, count = (0, len(paper.instructions)) if tracking == "all" else (middle, 1)
        session.engine.send(lambda d: [d.track(position + first, count) for position in d.positions])
        session.engine.set_speed(None)
        settle(window)
        frames, ticks = Frames(window), []
        ticker = QTimer(window, interval=1, timerType=Qt.TimerType.PreciseTimer)
        ticker.timeout.connect(lambda: ticks.append(perf_counter()))
        ticker.timeout.connect(lambda: session.engine.running or session.actions["run"].trigger())
        ticker.start()
        wait(seconds)
        ticker.stop()
        session.engine.pause()
        copies = []
        session.engine.ask(
            lambda debugger: sum(b.state().places for b in debugger.breakpoints), copies.append
        )
        settle(window)
        stalls = sorted(1000 * (after - before) for before, after in pairwise(ticks))
        took = ticks[-1] - ticks[0]
        print(
            f"{tracking:>5} {size:>12,} {frames.count / took:9.1f} {stalls[-1]:9.1f}"
            f" {stalls[len(stalls) * 99 // 100]:9.1f} {frames.steps / took:14,.0f} {copies[0]:9,}"
        )


if __name__ == "__main__":
    print("lines        cells  frames/s  stall ms    99% ms        steps/s    places")
    for tracking in ("one", "all"):
        for size in SIZES:
            measure(size, float(sys.argv[1]) if sys.argv[1:] else 10, tracking)
