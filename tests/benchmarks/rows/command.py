"""The rows for commands, from start to exit."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil
from rows.fields import TUNABLE
from rows.row import DUELS, LARGE, row

command = partial(row, "s", warms_up=False)


def _run(field, *arguments, folder=None, **more):
    """A command's processor seconds, with empty settings and no stored results."""
    with tempfile.TemporaryDirectory() as home:
        names = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME")
        environment = (
            os.environ | dict.fromkeys(names, home) | ({"COREWIN_CACHE_DIR": folder} if folder else {})
        )
        words = [sys.executable, "-P", "-m", "corewin_py", *map(str, (*arguments, *field.options))]
        before = sum(os.times()[2:4])
        done = subprocess.run(words, env=environment, capture_output=True, text=True, **more)
    if not done.stdout:
        sys.exit(f"{' '.join(words)} failed: {done.stderr}")
    return sum(os.times()[2:4]) - before, 1


def _against(field):
    return "--seed", 1, "--threads", 1, "--against", *field.opponents


def _optimise(field, *more):
    rounds = field.rounds * len(field.opponents)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "tunable.red")).write_text(TUNABLE)
        budget = "--budget", max(200, 4 * rounds), "--final-rounds", field.rounds
        return _run(field, "optimise", path, *more, *budget, *_against(field))


@command()
def mars(field):
    yield _run(field, "mars", *field.battles[0], "-b", "-f", "-r", 8 * field.rounds, "--threads", 1)


@command(sizes=LARGE)
def debug(field):
    yield _run(field, "debug", *field.battles[0], "-f", input="run\nback\nquit\n")


@command(kinds=DUELS)
def tournament(field):
    yield _run(field, "tournament", "challenge", field.mine, "-r", field.rounds, *_against(field))


@command(kinds=DUELS)
def analyse(field):
    yield _run(field, "analyse", field.mine, "-r", field.rounds, *_against(field))


@command(kinds=DUELS, sizes=LARGE)
def check(field):
    yield _run(field, "check", field.mine, "--threads", 1)


@command(kinds=DUELS)
def compare(field):
    yield _run(field, "compare", field.mine, field.opponents[0], "-r", field.rounds, *_against(field))


@command(kinds=DUELS, sizes=LARGE)
def optimise(field):
    yield _optimise(field)


@command(kinds=DUELS, sizes=LARGE)
def optimise_edits(field):
    yield _optimise(field, "--edits")


@command(kinds=("plain",), sizes=LARGE)
def first_analyse(field):
    """With nothing compiled. This one is by the clock, since several processes work at once."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        started = time.perf_counter()
        _run(field, "analyse", field.mine, "-r", field.rounds, *_against(field), folder=cache)
        took = time.perf_counter() - started
        for process in psutil.process_iter(["cmdline"]):  # The fast variant's compiler is still at work.
            if any(cache in word for word in process.info["cmdline"] or ()):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
    yield took, 1
