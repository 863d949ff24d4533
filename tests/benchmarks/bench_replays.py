"""The questions that take a replay with a log, at the end of a drawn round, in milliseconds of CPU time.

python tests/benchmarks/bench_replays.py
"""

import time

from corewin_py import Debugger, Rules, assemble_file

CASES = {
    "standard": Rules(),
    "94x": Rules.preset("94x"),
    "1,000,000 cells": Rules(1_000_000, max_cycles=10_000_000, max_processes=100_000),
}
ROUNDS = 200


def milliseconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return f"{1000 * (time.process_time() - start):.1f}"


def measure_round(name, rules):
    debugger = Debugger([assemble_file("paper", rules)] * 2, rules, seed=1)
    tracker = debugger.track(4)
    debugger.run()
    debugger.restart()
    print(
        f"{name}: run {milliseconds(debugger.run)}; trail {milliseconds(debugger.trail, 0)},",
        f"then {milliseconds(debugger.trail, 0, 1)}; process back {milliseconds(debugger.back_process, 0)};",
        f"overwritten copies {milliseconds(debugger.overwritten_copies, tracker)};",
        f"groups by line {milliseconds(debugger.process_groups, 0)}",
    )


def measure_match(rules):
    warriors = [assemble_file(name, rules) for name in ("switcher", "paper")]
    Debugger(warriors, rules, seed=1).pspace_rounds(0)
    debugger = Debugger(warriors, rules, seed=1, rounds=ROUNDS)
    rounds = milliseconds(debugger.pspace_rounds, 0)
    debugger.enter_round(ROUNDS - 1)
    history = milliseconds(debugger.pspace_history, 0, 1)
    print(f"{ROUNDS} rounds of P-space {rounds}; then a cell's history {history}")


if __name__ == "__main__":
    for case in CASES.items():
        measure_round(*case)
    measure_match(Rules())
