"""`corewin debug`: the console in a terminal, or on a pipe."""

import io
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from corewin_py.debug.console import Console, Reply, complete
from corewin_py.debug.debugger import Debugger
from corewin_py.mars.cancel import Cancel, Cancelled
from corewin_py.mars.match import Match


def run(match: Match) -> int:
    """Obey standard input until `quit` or its end. From a pipe, any mistake makes the exit code 1."""
    debugger, console = Debugger.of(match), Console()
    interactive = sys.stdin.isatty()
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    reply = console.greet(debugger)
    if interactive:
        _enable_line_editing(debugger)
        _print(reply)
    mistaken = False
    while not reply.quits:
        line = _read(reply.prompt if interactive else None)
        if line is None:
            break
        # Ctrl-C returns a person to the prompt, but ends a script.
        with _interruptible(debugger) as interrupted:
            reply = _obey(console, debugger, line)
        if interrupted() and not interactive:
            raise KeyboardInterrupt
        mistaken |= reply.error is not None
    return int(mistaken and not interactive)


def _read(prompt: str | None) -> str | None:
    while True:
        try:
            return input(prompt or "")
        except EOFError:
            if prompt:
                print()
            return None
        except KeyboardInterrupt:
            if not prompt:
                raise
            print()


def _obey(console: Console, debugger: Debugger, line: str) -> Reply:
    reply = console.execute(debugger, line)
    _print(reply)
    if reply.runs:
        try:
            stop = debugger.run()
        except Cancelled:
            stop = None
        reply = console.stopped(debugger, stop)
        _print(reply)
    return reply


@contextmanager
def _interruptible(debugger: Debugger) -> Iterator[Callable[[], bool]]:
    """Ctrl-C stops the debugger between steps, where an exception could leave it half changed."""
    cancel = Cancel()
    told = False

    def check(_: float) -> None:
        nonlocal told
        if cancel.is_set() and not told:
            told = True
            raise Cancelled

    def interrupt(*_: object) -> None:
        if cancel.is_set():
            raise KeyboardInterrupt  # The first went unheard: the kernel may be compiling.
        cancel.set()

    debugger.on_progress = check
    previous = signal.signal(signal.SIGINT, interrupt)
    try:
        yield cancel.is_set
    finally:
        signal.signal(signal.SIGINT, previous)
        debugger.on_progress = None


def _print(reply: Reply) -> None:
    sys.stdout.writelines(f"{line}\n" for line in reply.lines)
    sys.stdout.flush()
    if reply.error is not None:
        print(reply.error, file=sys.stderr)


def _enable_line_editing(debugger: Debugger) -> None:
    # Windows has no readline, and its terminal keeps a history by itself.
    with suppress(ImportError):
        import readline

        def completer(line: str, index: int) -> str | None:
            start, choices = complete(line, debugger.rules, debugger.labels())
            return line[:start] + choices[index] if index < len(choices) else None

        readline.set_completer_delims("")
        readline.set_completer(completer)
        libedit = "libedit" in (readline.__doc__ or "")
        readline.parse_and_bind("bind ^I rl_complete" if libedit else "tab: complete")
