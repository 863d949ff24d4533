"""The `corewin` and `corewin-mars` commands. Each command is imported only when it is run."""

import gc
import io
import multiprocessing
import os
import sys
from collections.abc import Sequence

COMMANDS = ("mars", "debug", "tournament")

# As a shell reports a death by SIGINT and by SIGPIPE.
_INTERRUPTED = 130
_BROKEN_PIPE = 141
# Python's default spends a tenth of Numba's start, and a quarter of a long assembly, finding no garbage.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main(argv: Sequence[str] | None = None) -> int:
    """Run `corewin` and return its exit status."""
    multiprocessing.freeze_support()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a warrior's name may be in any script
    try:
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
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
    return main(["mars", *(sys.argv[1:] if argv is None else argv)])


def _dispatch(arguments: list[str]) -> int:
    if arguments and arguments[0] in COMMANDS:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    match arguments:
        case ["mars" | "debug" as command, *rest]:
            from corewin_py.cli import mars

            return mars.run(rest, debug=command == "debug")
        case ["tournament", *rest]:
            from corewin_py.cli import tournament

            return tournament.run(rest)
    from corewin_py.cli import window

    return window.run(arguments)


def _discard_output() -> None:
    """If what is buffered cannot be written, keep Python from trying again, noisily, as it exits."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
