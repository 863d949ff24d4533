"""Stepping back and seeking at the end of a drawn round of two papers, and the memory that history takes.

python tests/benchmarks/bench_history.py
"""

import random
import time
from statistics import median

from corewin_py import Debugger, Rules, assemble_file

CASES = {
    "standard": Rules(),
    "94x": Rules.preset("94x"),
    "1,000,000 cells": Rules(1_000_000, max_cycles=10_000_000, max_processes=100_000),
}


def milliseconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - start)


def measure(name, rules):
    debugger = Debugger([assemble_file("paper", rules)] * 2, rules, seed=1)
    debugger.track(4)
    debugger.step(2)
    run, steps = milliseconds(debugger.run), debugger.steps
    first = milliseconds(debugger.back)
    later = median(milliseconds(debugger.back) for _ in range(20))
    seeks = [milliseconds(debugger.seek, step) for step in random.Random(1).sample(range(steps), 20)]
    history = debugger._state.timeline.checkpoints.size / 2**20
    print(
        f"{name}: {steps:,} steps in {run:.0f} ms; back {first:.1f} ms, then {later:.1f} ms; "
        f"seek {median(seeks):.1f} ms, at most {max(seeks):.1f} ms; history {history:.0f} MB"
    )


if __name__ == "__main__":
    for case in CASES.items():
        measure(*case)
