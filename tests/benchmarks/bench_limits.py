"""Each limit on input, through the real commands: how soon it is refused, and how cost grows below it.

    python tests/benchmarks/bench_limits.py [refusals] [sources] [battles]

A refusal is a run of `corewin` under caps that the system enforces, which takes a Unix. Its figures are those
of the whole process. Growth is measured inside one process, from a size to ten times it: time is the
processor's, and memory the peak of a second run's allocations. The exit status is 1 if anything misses.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

SECONDS = 2
MEGABYTES = 200
ADDRESS_SPACE = 2**30  # most of which the libraries reserve and never touch
MOST_GROWTH = 20  # for ten times the size; caches and the timer's noise make up the rest
SOURCE_SIZE = 1000

MB = 2**20
# Each has a command line, the files that it reads, and what its refusal says.
COMMANDS = {
    "core too small": ("mars -s 15 imp", {}, "16 to 134,217,728"),
    "core too large": ("mars -s 134217729 imp", {}, "16 to 134,217,728"),
    "volume too large": ("mars --shape 1000x1000x1000 imp", {}, "134,217,728"),
    "core beyond memory": ("mars -b -s 134217728 imp imp", {}, "GB of memory"),
    "the same, debugging": ("debug -b -s 134217728 imp imp", {}, "GB of memory"),
    "the same, in a tournament": ("tournament melee -s 134217728 imp dwarf", {}, "GB of memory"),
    "cycles": ("mars -c 2147483649 imp", {}, "2,147,483,648"),
    "processes": ("mars -p 2147483649 imp", {}, "2,147,483,648"),
    "warriors": ("mars -s 1000000" + " imp" * 1001, {}, "1,000"),
    "warriors on a pipe": ("mars 999999999-", {}, "1,000"),
    "warriors in a melee": (
        "tournament melee -s 1000000 .",
        {f"{n}.red": "jmp 0" for n in range(1001)},
        "1,000",
    ),
    "warriors in an option file": ("mars -@ o", {"o": "imp " * (MB - 1)}, "1,000"),
    "an endless file": ("mars /dev/zero", {}, "4 MB"),
    "an endless option file": ("mars -@ /dev/zero", {}, "4 MB"),
    "too much on a pipe": ("mars 2-", {"stdin": "\n" * 9 * MB}, "4 MB"),
    "the same, for the console": ("debug -", {"stdin": "\n" * 5 * MB}, "4 MB"),
    "nested option files": ("mars -@ o", {"o": "-@ o"}, "100 deep"),
    "option files, in all": ("mars -@ o", {"o": "-@ p -@ p", "p": "\n" * 3 * MB}, "4 MB"),
    "nothing but options": ("mars -@ o imp", {"o": "-b " * MB}, "2,000 options"),
    "brackets in a formula": ("mars --score " + "(" * 101 + " imp", {}, "100 deep"),
    "a number in the console": ("debug -b", {"stdin": "calc 9223372036854775807+1"}, "64 bits"),
}


def lay_out(root):
    """Write each case's folder. Run apart, since a child's peak memory starts at its parent's."""
    from support.big_sources import PAST_A_LIMIT

    sources = {name: ("mars w", {"w": text}, says) for name, (text, says) in PAST_A_LIMIT.items()}
    cases = []
    for number, (name, (words, files, says)) in enumerate((sources | COMMANDS).items()):
        folder = root / str(number)
        folder.mkdir()
        for file, text in ({"stdin": ""} | files).items():
            (folder / file).write_text(text)
        cases.append((name, words, folder, says))
    return cases


def run_capped(words, folder):
    """Seconds, megabytes, and what was said on stderr."""

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (2 * SECONDS, 2 * SECONDS))
        resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))

    command = [sys.executable, "-m", "corewin_py", *words.split()]
    with (
        (folder / "stdin").open() as stdin,
        subprocess.Popen(command, cwd=folder, stdin=stdin, stderr=subprocess.PIPE, preexec_fn=cap) as process,
    ):
        said = process.stderr.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    peak = usage.ru_maxrss / (MB if sys.platform == "darwin" else 1024)
    return usage.ru_utime + usage.ru_stime, peak, said if status and "Traceback" not in said else ""


def refusals():
    print(f"refusals, each to come within {SECONDS} s and {MEGABYTES} MB")
    with tempfile.TemporaryDirectory() as root:
        with ProcessPoolExecutor(1) as pool:
            cases = pool.submit(lay_out, Path(root)).result()
        for name, words, folder, says in cases:
            seconds, megabytes, said = run_capped(words, folder)
            met = says in said and seconds <= SECONDS and megabytes <= MEGABYTES
            yield f"{name:30}{seconds:6.2f} s{megabytes:5.0f} MB  {says}", met


def measure(work):
    start = time.process_time()
    work()
    seconds = time.process_time() - start
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / MB


def growth(name, size, prepare):
    (short, little), (long, much) = measure(prepare(size)), measure(prepare(10 * size))
    slower, larger = long / max(short, 0.005), much / max(little, 0.1)
    figures = f"{short:7.3f} s{little:6.1f} MB{long:8.3f} s{much:6.1f} MB{slower:7.1f}x{larger:6.1f}x"
    return f"{name:22}{size:8,}{figures}", max(slower, larger) <= MOST_GROWTH


def heading(title):
    print(f"\n{title:22}{'size':>8}{'at that size':>18}{'at ten times it':>19}{'time':>8} memory")


def sources():
    from support.big_sources import GROWING

    from corewin_py import Rules, assemble

    heading("assembling")
    roomy = Rules(core_size=1_000_000, max_length=200_000)
    for name, make in GROWING.items():
        yield growth(name, SOURCE_SIZE, lambda size, make=make: partial(assemble, make(size), roomy))


def battles():
    from corewin_py import Debugger, Rules, assemble, play

    def prepare(run, warriors=2, **changes):
        rules = Rules(early_draw=False, **changes)
        # It fills its queue and the core, and never dies, so that all the cycles are played.
        return partial(run, [assemble("spl #0\nmov 0, 1", rules)] * warriors, rules)

    runs = {
        "a match": lambda warriors, rules: play(warriors, rules, rounds=10, seed=1, threads=1),
        "the debugger": lambda warriors, rules: Debugger(warriors, rules, seed=1).run(),
    }
    usual = {"core_size": 8000, "max_cycles": 80_000, "max_processes": 8000, "warriors": 4}
    for title, run in runs.items():
        heading(title)
        for field, size in usual.items():
            for each in (size, 10 * size):
                prepare(run, **{field: each})()  # loads the kernel
            yield growth(field, size, lambda size, run=run, field=field: prepare(run, **{field: size}))


def main(chosen):
    misses = 0
    for part in (refusals, sources, battles):
        for line, met in part() if part.__name__ in chosen or not chosen else ():
            print(line + "  MISSED" * (not met), flush=True)
            misses += not met
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
