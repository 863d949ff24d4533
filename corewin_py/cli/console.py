"""`corewin debug`: the console in a terminal, or on a pipe."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from corewin_py.cli.compiling import compile_first
from corewin_py.cli.interrupts import ctrl_c_calls, ctrl_c_kills
from corewin_py.debug.console import MAX_LINE_LENGTH, Console, Reply, complete
from corewin_py.debug.debugger import Debugger
from corewin_py.mars.cancel import Cancel, Cancelled
from corewin_py.mars.match import Match


def run(match: Match) -> int:
    """Obey standard input until `quit` or its end. From a pipe, any mistake makes the exit code 1."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace", newline=None)
    compile_first(match.rules, "debug")
    debugger = Debugger.of(match)
    if not sys.stdin.isatty():
        with ctrl_c_kills():
            return _follow_script(Console(), debugger)
    _converse(Console(), debugger)
    return 0


def _follow_script(console: Console, debugger: Debugger) -> int:
    console.greet(debugger)  # It puts the cursor on the next instruction.
    mistaken = False
    for line in _script_lines():
        reply = _obey(console, debugger, line.rstrip("\r\n"))
        mistaken |= reply.error is not None
        if reply.quits:
            break
    return int(mistaken)


def _script_lines() -> Iterator[str]:
    """Of a line that is too long, only enough for the console to refuse it."""
    whole = True
    while piece := sys.stdin.readline(MAX_LINE_LENGTH + 1):
        if whole:
            yield piece
        whole = piece.endswith("\n")


def _converse(console: Console, debugger: Debugger) -> None:
    _enable_line_editing(debugger)
    reply = console.greet(debugger)
    _print(reply)
    while not reply.quits and (line := _ask(reply.prompt)) is not None:
        with _interruptible(debugger):
            reply = _obey(console, debugger, line)


def _ask(prompt: str) -> str | None:
    """None for Ctrl-D. Ctrl-C starts the line again."""
    while True:
        try:
            return input(prompt)
        except EOFError:
            print()
            return None
        except KeyboardInterrupt:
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
def _interruptible(debugger: Debugger) -> Iterator[None]:
    """Ctrl-C stops the debugger between steps, where an exception could leave it half changed."""
    cancel = Cancel()
    told = False

    def check(_: float) -> None:
        nonlocal told
        if cancel.is_set() and not told:
            told = True
            raise Cancelled

    def interrupt() -> None:
        if cancel.is_set():
            raise KeyboardInterrupt  # The first went unheard: a huge source may be assembling.
        cancel.set()

    debugger.on_progress = check
    try:
        with ctrl_c_calls(interrupt):
            yield
    finally:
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
