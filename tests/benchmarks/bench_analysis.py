"""What an analysis costs, in plain challenges of the same rounds. Run `corewin compile` first.

    python tests/benchmarks/bench_analysis.py WARRIOR ... --against OPPONENT ... [--preset 94] [--rounds 200]

Times are processor times on one thread. The three kinds of run take turns, and each figure is a median.
A first analysis has yet to find the parts of the warrior and of every opponent.
"""

import argparse
import statistics
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from rows.row import seconds
from support.tournaments import played, tournament_of

from corewin_py import Rules
from corewin_py.anatomy import find
from corewin_py.mars.native.library import load
from corewin_py.mars.native.variants import Job, variant_for
from corewin_py.matches.control import Control
from corewin_py.matches.executor import Threads
from corewin_py.tuning.losses.analysis import analyse


def analysed(challenge):
    with Threads(Control(), challenge.rules, 1, statistics=True) as executor:
        return analyse(challenge, executor)


def times(challenge):
    find._anatomy_of_code.cache_clear()
    return seconds(played, challenge, 1), seconds(analysed, challenge), seconds(analysed, challenge)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("warriors", nargs="+")
    parser.add_argument("--against", nargs="+", required=True)
    parser.add_argument("--preset", default="94")
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    rules = Rules.preset(options.preset)
    for job in (Job.DUEL, Job.ANALYSIS):  # so that no general variant stands in
        load(variant_for(job, rules))
    print(f"{'':24}{'challenge':>10}{'first analysis':>16}{'again':>8}")
    for warrior in options.warriors:
        challenge = tournament_of("challenge", [warrior], options.against, rules, options.rounds)
        runs = [times(challenge) for _ in range(options.repeats)]
        plain = statistics.median(run[0] for run in runs)
        first, again = (statistics.median(run[kind] / run[0] for run in runs) for kind in (1, 2))
        print(f"{Path(warrior).stem:24}{plain:8.2f} s{first:15.2f}x{again:7.2f}x", flush=True)


if __name__ == "__main__":
    main()
