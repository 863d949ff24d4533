"""Small tournaments for the tests, and a real Dask cluster on loopback."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from corewin_py.matches.control import Control
from corewin_py.matches.executor import Threads
from corewin_py.redcode.rules import Rules
from corewin_py.tournament.plan import Plan, make_tournament
from corewin_py.tournament.results import Results
from corewin_py.tournament.runner import play_tournament
from corewin_py.tournament.schedule import Kind

TINY = Rules.preset("tiny")
# After its first round it either always bombs or always dies, as that round went.
STUBBORN = """
        ldp     #0, last
        ldp     #1, mood
        jmn     decided, mood
        seq     #-1, last
        jmp     decide
        jmp     bomb
decide  add     #1, last
        stp.b   last, #1
        mov.b   last, mood
decided sne     #1, mood
last    dat     0
bomb    add     #4, mood
        mov     mood, @mood
        jmp     bomb
mood    dat     0
"""


def bomber(step, name=None):
    return f";name {name or f'Step {step}'}\nadd #{step}, 3\nmov 2, @2\njmp -2\ndat #0, #0\n"


def write_field(folder, count):
    """Bombers that beat each other by luck, and an imp that ties."""
    folder.mkdir(exist_ok=True)
    for number in range(1, count):
        (folder / f"bomber{number:03}.red").write_text(bomber(4 * number))
    (folder / "imp.red").write_text(";name Imp\nmov 0, 1\n")
    return folder


def tournament_of(kind, warriors, opponents=(), rules=TINY, rounds=20, permute=False, seed=1, skipped=None):
    plan = Plan(
        Kind(kind), tuple(map(Path, warriors)), tuple(map(Path, opponents)), rules, rounds, permute, seed
    )

    def skip(file):
        assert skipped is not None, file.message
        skipped.append(file)

    return make_tournament(plan, skip)


def played(tournament, threads=2):
    results = Results(tournament)
    play_on_threads(results, Control(), threads=threads)
    return results


def play_on_threads(results, control, on_progress=lambda _: None, journal=None, threads=2):
    with Threads(control, results.tournament.rules, threads) as executor:
        play_watched(results, executor, on_progress, journal)


def play_watched(results, executor, on_progress, journal=None):
    executor.control.on_progress = on_progress
    play_tournament(results, executor, journal)


@contextmanager
def loopback_cluster(folder, workers=2):
    """The scheduler's address, and the processes: the scheduler's first. They listen on 127.0.0.1 only.

    The scheduler gives up on a task at the first death of its worker, as it would by default at the fourth.
    """
    from distributed import Client

    dask = [sys.executable, "-m", "dask"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    card, processes = folder / "scheduler.json", []

    def start(*arguments):
        environment = os.environ | {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0"}
        command = [*dask, *arguments, *local]
        processes.append(subprocess.Popen(command, stderr=log, stdout=log, cwd=folder, env=environment))

    with (folder / "dask.log").open("w") as log:
        try:
            start("scheduler", "--port", "0", "--scheduler-file", str(card))
            wait_until(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
            address = json.loads(card.read_text())["address"]
            for _ in range(workers):
                start("worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", str(folder))
            with Client(address, set_as_default=False) as client:
                wait_until(lambda: len(client.nthreads()) == workers)
            yield address, processes
        finally:
            for process in processes:
                process.kill()
                process.wait()


def wait_until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
