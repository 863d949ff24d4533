"""The engine beside exhaust-ma, and the start-up time of `corewin mars`.

    pip install exhaust-ma
    python tests/benchmarks/bench_engine.py [WARRIOR ...]

Every pair of warriors plays the same positions on both engines, turn about, with early draw off.
Without arguments the warriors are the bundled ones. A ratio above 1 means that CoreWin-py is the faster.
"""

import subprocess
import sys
import time
from collections import Counter
from functools import partial
from itertools import combinations

import _exhaust_ma as peer
import exhaust_ma

from corewin_py import Debugger, Rules, assemble_file, play

BUNDLED = ["dwarf", "impring", "stone", "paper", "scanner", "vampire", "clear", "hybrid"]
RULES = Rules(early_draw=False)
SETTINGS = exhaust_ma.CoreSettings()
ROUNDS, DEBUGGED_ROUNDS = 100, 4


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def peer_seconds(pair, setups):
    """exhaust-ma's time for rounds given as (positions, first mover)."""
    texts = ([line.text(RULES.core_size) for line in warrior.instructions] for warrior in pair)
    loaded = [exhaust_ma.Warrior.from_lines(SETTINGS, lines) for lines in texts]
    deaths = peer.ffi.new("unsigned int[]", 2)

    def work():
        peer.lib.sim_reset_pspaces()
        for positions, first in setups:
            peer.lib.sim_clear_core()
            for position, code in zip(positions, loaded, strict=True):
                peer.lib.sim_load_warrior(position, code.code_ptr, len(code))
            starts = [(positions[w] + pair[w].start) % RULES.core_size for w in (first, 1 - first)]
            peer.lib.sim_mw(2, peer.ffi.new("field_t[]", starts), deaths)

    return seconds(work)


def tracked(pair, positions):
    debugger = Debugger(pair, RULES, positions=positions)
    for address in range(len(pair[0].instructions)):
        debugger.track(address)
    return debugger


def watched(pair, positions):
    """An execute and a write breakpoint that could halt, if they were hit often enough."""
    debugger = Debugger(pair, RULES, positions=positions)
    debugger.add_breakpoint(RULES.core_size - 100, "execute", frequency=10**9)
    debugger.add_breakpoint(RULES.core_size - 200, "write", frequency=10**9)
    return debugger


def compare(warriors):
    spent = Counter()
    for set_up in (tracked, watched):  # Compiles, if need be.
        set_up(warriors[:2], [0, 4000]).run()
    play(warriors[:2], RULES, statistics=True)
    for pair in combinations(warriors, 2):
        match = partial(play, pair, RULES, ROUNDS, seed=1)
        rounds = match().rounds
        spent["peer"] += peer_seconds(pair, [(each.positions, each.first_mover) for each in rounds])
        spent["play, one thread"] += seconds(partial(match, threads=1))
        spent["play, two threads"] += seconds(partial(match, threads=2))
        spent["play, with early draw"] += seconds(partial(play, pair, Rules(), ROUNDS, seed=1, threads=1))
        spent["play, with statistics"] += seconds(partial(match, threads=1, statistics=True))
        debugged = [(each.positions, 0) for each in rounds[:DEBUGGED_ROUNDS]]
        spent["peer debugged"] += peer_seconds(pair, debugged)
        for set_up in (tracked, watched):
            for positions, _ in debugged:
                spent[f"Debugger.run, {set_up.__name__}"] += seconds(set_up(pair, positions).run)
    peer, peer_debugged = spent.pop("peer"), spent.pop("peer debugged")
    for name, ours in spent.items():
        print(f"{name:24}{(peer if name.startswith('play') else peer_debugged) / ours:.2f}x")


def nano():
    rules = Rules.preset("nano")
    pair = [assemble_file("nano", rules)] * 2
    for rounds in (1, 200_000):
        best = min(seconds(partial(play, pair, rules, rounds, seed=1, threads=1)) for _ in range(5))
        print(f"nano, {rounds:,} a match: {best / rounds * 1e6:.1f} us a round")


def start_up():
    for arguments in (["-A", "dwarf"], ["-b", "dwarf", "imp"]):
        command = [sys.executable, "-m", "corewin_py", "mars", *arguments]
        best = min(
            seconds(partial(subprocess.run, command, check=True, capture_output=True)) for _ in range(5)
        )
        print(f"corewin mars {' '.join(arguments)}: {best:.2f} s")


if __name__ == "__main__":
    core = exhaust_ma.Core(SETTINGS)
    compare([assemble_file(name, RULES) for name in sys.argv[1:] or BUNDLED])
    core.close()
    nano()
    start_up()
