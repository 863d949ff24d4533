"""How long the window takes to appear, and to take its first step.

    python tests/benchmarks/bench_start.py [--runs N] [--empty-cache] [OTHER_PYTHON ...]

Each other interpreter has another version of CoreWin-py installed, and takes turns with this one. The
figures are medians, in seconds of the clock and (in brackets) of processor time, the compiler's included.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time

# Runs `corewin`, and presses Step as soon as the window has been painted.
PROBE = """
import json, os, sys, time
import corewin_py.qt  # before Qt, as in the real command
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QMainWindow
from corewin_py.cli import main

marks, run_events = {}, QApplication.exec

def mark(name):
    clock, processor = time.time() - float(sys.argv[1]), sum(os.times()[:4])
    if psutil := sys.modules.get("psutil"):  # A compiler that has yet to exit is not in os.times.
        processor += sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())
    marks.setdefault(name, (clock, processor))

class Probe(QObject):
    def eventFilter(self, window, event):
        if event.type() == QEvent.Type.Paint:
            window.removeEventFilter(self)
            self.window = window
            self.due = QEvent(QEvent.Type.User)
            QApplication.postEvent(self, self.due, 1)  # ahead of all else, once the painting is done
        return False

    def customEvent(self, event):
        mark("visible")
        self.window.session.engine.published.connect(self.check)
        self.window.session.actions["step"].trigger()

    def check(self, snapshot):
        if snapshot.status.steps:
            mark("first step")
            docks = [dock for dock in self.window.session.docks.all if dock.on_screen]
            if self.window.session.engine.idle and all(getattr(dock, "built", True) for dock in docks):
                mark("all painted")
                QTimer.singleShot(0, self.window.close)

def run_probed(application):
    (window,) = (each for each in application.topLevelWidgets() if isinstance(each, QMainWindow))
    window.installEventFilter(Probe(window))
    return run_events()

if __name__ == "__main__":
    QApplication.exec = run_probed
    main([])
    print(json.dumps(marks))
"""


def start_once(python, empty_cache):
    with tempfile.TemporaryDirectory() as home:
        folders = ["XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"]
        folders += ["XDG_CACHE_HOME", "NUMBA_CACHE_DIR"] * empty_cache
        command = [python, "-c", PROBE, str(time.time())]
        environment = os.environ | dict.fromkeys(folders, home)
        return json.loads(subprocess.check_output(command, env=environment, cwd=home))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("others", nargs="*")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--empty-cache", action="store_true")
    options = parser.parse_args()
    runs = {python: [] for python in (sys.executable, *options.others)}
    for python in () if options.empty_cache else runs:
        start_once(python, False)  # fills the caches
    for _ in range(options.runs):
        for python, marks in runs.items():
            marks.append(start_once(python, options.empty_cache))
    for python, marks in runs.items():
        print(python)
        for name in marks[0]:
            clock, processor = (statistics.median(each[name][index] for each in marks) for index in (0, 1))
            print(f"  {name:12}{clock:6.2f}  ({processor:.2f})")


if __name__ == "__main__":
    main()
