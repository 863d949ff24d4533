"""Time and peak memory of a round robin, on threads and on a two-worker cluster on this machine.

python tests/benchmarks/bench_tournament.py FOLDER [--preset 94nop] [--rounds 100] [--sizes 30 100]
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.tournaments import loopback_cluster

from corewin_py.mars.native.build import build
from corewin_py.mars.native.variants import Job, variants_for
from corewin_py.redcode.assembler.assemble import assemble_file
from corewin_py.redcode.collection import collect
from corewin_py.redcode.diagnostics import AssemblyError
from corewin_py.redcode.rules import Rules


def fill_field(field, source, count, rules, rounds):
    """Copy the first warriors that assemble."""
    field.mkdir()
    for path in (each.path for each in collect([source]).sources):
        with suppress(AssemblyError):
            assemble_file(path, rules, 2, rounds)
            shutil.copy(path, field)
            if not (count := count - 1):
                return field
    sys.exit(f"{source} has too few warriors that assemble")


def measure(arguments, scratch, others=()):
    """The command's output, its seconds, and the peak megabytes of itself and of each other process."""
    home = dict.fromkeys(("XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), str(scratch))
    started, output = time.perf_counter(), scratch / "output.csv"
    with output.open("w") as file:
        command = [sys.executable, "-m", "corewin_py", "tournament", *map(str, arguments)]
        child = subprocess.Popen(command, stdout=file, env=os.environ | home)
    peaks = {psutil.Process(process.pid): 0 for process in (child, *others)}
    while child.poll() is None:
        for process, peak in peaks.items():
            with suppress(psutil.NoSuchProcess):
                peaks[process] = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if child.returncode:
        sys.exit(child.returncode)
    return output.read_text(), time.perf_counter() - started, [peak / 2**20 for peak in peaks.values()]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--preset", default="94nop")
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--sizes", type=int, nargs="+", default=[30, 100])
    options = parser.parse_args()
    rules = Rules.preset(options.preset)
    build(variants_for(Job.DUEL, rules))
    print(f"{options.preset}, {options.rounds} rounds a match, {os.cpu_count()} cores; start-up included")
    print("warriors  matches  played on  seconds  rounds/s  peak MB (command, scheduler, workers)")
    with tempfile.TemporaryDirectory() as name, loopback_cluster(scratch := Path(name)) as (address, cluster):
        for size in options.sizes:
            field = fill_field(scratch / str(size), options.folder, size, rules, options.rounds)
            arguments = ["round-robin", field, "--preset", options.preset, "--rounds", options.rounds]
            arguments += ["--seed", 1, "--format", "csv"]
            matches, outputs = size * (size - 1) // 2, set()
            for place, more, others in (("threads", [], []), ("cluster", ["--cluster", address], cluster)):
                output, seconds, peaks = measure([*arguments, *more], scratch, others)
                outputs.add(output)
                figures = f"{seconds:7.1f}  {matches * options.rounds / seconds:8,.0f}"
                memory = ", ".join(f"{peak:.0f}" for peak in peaks)
                print(f"{size:8}  {matches:7,}  {place:9}  {figures}  {memory}", flush=True)
            if len(outputs) > 1:
                sys.exit("the cluster's results differ from the threads'")


if __name__ == "__main__":
    main()
