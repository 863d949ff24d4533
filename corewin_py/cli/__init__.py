"""The `corewin` and `corewin-mars` commands. Each command is imported only when it is run."""

import atexit
import gc
import glob
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

# Each command's summary for `corewin --help`. The command NAME is `run(argv) -> int` in `cli/NAME.py`.
COMMANDS = {
    "mars": "play a match, with pMARS's options and output",
    "debug": "debug a battle in the terminal",
    "tournament": "play many matches and rank the warriors",
    "check": "find a warrior's parts, and the bugs that show when it runs alone",
    "analyse": "say why a warrior loses",
    "compare": "say whether a change to a warrior helped",
    "optimise": "search for better constants and instructions for a warrior",
    "steps": "list good bombing, scanning and imp steps",
    "compile": "compile the engine for every kind of rules, so that none has to wait",
}
ALIASES = {"analyze": "analyse", "optimize": "optimise"}

# The statuses that a shell reports for SIGINT and SIGPIPE.
_INTERRUPTED = 130
_BROKEN_PIPE = 141
# With Python's default, a quarter of a long assembly is spent looking for garbage that is not there.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main(argv: Sequence[str] | None = None) -> int:
    """Run `corewin` and return its exit status."""
    _prepare_standard_streams()
    # Nothing here gains from NumPy's own threads, and starting them takes a tenth of a short match.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        status = _dispatch(list(_command_line() if argv is None else argv))
        print(end="", flush=True)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return _BROKEN_PIPE
    except OSError as error:
        _discard_output()
        print(f"corewin: error: {error}", file=sys.stderr)
        return 1
    return status


def mars_main(argv: Sequence[str] | None = None) -> int:
    """Run `corewin-mars`, which is `corewin mars`."""
    return main(["mars", *(_command_line() if argv is None else argv)])


def command_named(word: str) -> str | None:
    """The command that a word names, in either spelling."""
    name = ALIASES.get(word, word)
    return name if name in COMMANDS else None


def _command_line() -> list[str]:
    """The program's arguments. On Windows, the shell leaves it to the program to expand `*.red`."""
    if sys.platform != "win32":
        return sys.argv[1:]
    return [name for word in sys.argv[1:] for name in _expand_wildcards(word)]


def _expand_wildcards(word: str) -> list[str]:
    """The files that `*` and `?` match, or else the word itself. A bracket is an ordinary character."""
    has_wildcard = "*" in word or "?" in word
    return (has_wildcard and sorted(glob.glob(word.replace("[", "[[]")))) or [word]  # noqa: PTH207


def _dispatch(arguments: list[str]) -> int:
    if command := arguments and command_named(arguments[0]):
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)  # The collection at exit would take a twelfth of a short match.
        return int(import_module(f"{__name__}.{command}").run(arguments[1:]))
    return int(import_module(f"{__name__}.window").run(arguments))


def _prepare_standard_streams() -> None:
    """Replace a closed stream (None in Python) with the null device, and let output take any text."""
    # In this order each one takes its own file descriptor, so that no file opened later gets it.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115, PTH123
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a warrior's name may be in any script


def _discard_output() -> None:
    """If what is buffered cannot be written, keep Python from trying again, noisily, as it exits."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
