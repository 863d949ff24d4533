"""What an analysis costs against the plain challenge, its memory, and how it behaves while it runs.

    python tests/benchmarks/bench_losses.py FOLDER WARRIOR... [--rounds 200] [--memory-rounds 200 2000]

Times are processor times on one thread, the best of `--repeats`, without assembling. An analysis's includes
its sentences and tables. Memory is the peak of `corewin analyse`, for the first warrior.
"""

import argparse
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.tournaments import played, tournament_of

from corewin_py import Debugger, Rules
from corewin_py.anatomy import find
from corewin_py.mars.native.build import build
from corewin_py.mars.native.variants import Job, variants_for
from corewin_py.matches.control import Control
from corewin_py.matches.counts import Outcome
from corewin_py.matches.executor import Threads
from corewin_py.tuning.losses.analysis import analyse
from corewin_py.tuning.losses.causes import cause_columns, causes
from corewin_py.tuning.losses.sentences import findings


def analyse_in_full(challenge):
    find._anatomy_of_code.cache_clear()  # A command finds every warrior's parts afresh.
    with Threads(Control(), challenge.rules, 1) as executor:
        analysis = analyse(challenge, executor)
    cells = [
        column.text(cause)
        for outcome in Outcome
        for cause in causes(analysis, outcome)
        for column in cause_columns(outcome)
    ]
    return findings(analysis), cells


def processor_seconds(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def peak_megabytes(*arguments):
    command = [sys.executable, "-m", "corewin_py", "analyse", *map(str, arguments)]
    child, peak = psutil.Popen(command, stdout=subprocess.DEVNULL), 0
    while child.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, child.memory_info().rss)
        time.sleep(0.02)
    if child.returncode:
        sys.exit(child.returncode)
    return peak / 2**20


def debug_and_cancel(challenge):
    """Step a debugger until the analysis is half done, and then cancel it. These times are by the clock."""
    debugger, control = Debugger.of(challenge.match(0), 0), Control()
    debugger.step()
    reports, steps = [(time.perf_counter(), 0.0)], []

    control.on_progress = lambda progress: reports.append((time.perf_counter(), progress.share))

    with Threads(control, challenge.rules) as executor, ThreadPoolExecutor(1) as background:
        analysis = background.submit(analyse, challenge, executor)
        while reports[-1][1] < 0.5 and not analysis.done():
            started = time.perf_counter()
            debugger.step()
            steps.append(time.perf_counter() - started)
            time.sleep(0.01)
        started = time.perf_counter()
        control.cancel()
        analysis.result()
        cancel = time.perf_counter() - started
    gap = max(later - earlier for (earlier, _), (later, _) in pairwise(reports))
    print(f"longest gap between progress reports {gap:.2f} s; cancelled in {1000 * cancel:.0f} ms")
    print(f"{len(steps)} debugger steps meanwhile, the slowest {1000 * max(steps):.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("warriors", type=Path, nargs="+")
    parser.add_argument("--preset", default="94")
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--memory-rounds", type=int, nargs="*", default=[200, 2000])
    options = parser.parse_args()
    rules = Rules.preset(options.preset)
    build([*variants_for(Job.DUEL, rules), *variants_for(Job.DUEL_STATISTICS, rules)])
    challenges = [
        tournament_of("challenge", [warrior], [options.folder], rules, options.rounds)
        for warrior in options.warriors
    ]
    print(f"{options.preset}, {challenges[0].matches} opponents, {options.rounds} rounds a match")
    for challenge in challenges:
        pairs = [
            (processor_seconds(played, challenge, 1), processor_seconds(analyse_in_full, challenge))
            for _ in range(options.repeats)
        ]
        plain, analysis = map(min, zip(*pairs, strict=True))
        name = challenge.entrants[0].name
        print(f"{name}: challenge {plain:.2f} s, analysis {analysis:.2f} s, {analysis / plain:.1f} times")
    debug_and_cancel(challenges[0])
    for rounds in options.memory_rounds:
        arguments = options.warriors[0], "--against", options.folder, "--preset", options.preset, "-r", rounds
        print(f"{rounds:,} rounds a match: {peak_megabytes(*arguments):.0f} MB")


if __name__ == "__main__":
    main()
