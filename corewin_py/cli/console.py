"""Runs the console in a terminal or on a pipe, for `corewin debug` and `corewin mars -e`."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

from corewin_py.cli.compiling import compile_first
from corewin_py.cli.interrupts import ctrl_c_calls, ctrl_c_kills
from corewin_py.debug.console import MAX_LINE_LENGTH, Console, Reply, complete
from corewin_py.debug.debugger import Debugger
from corewin_py.mars.cancel import Cancel, Cancelled
from corewin_py.mars.match import Match
from corewin_py.mars.native.variants import debug_job
from corewin_py.mars.play import play_match
from corewin_py.mars.results import MatchResult
from corewin_py.redcode.instruction import Opcode


class _ScoringDebugger(Debugger):
    """A debugger that remembers who survived each round that it left, since edits may have changed that."""

    @cached_property
    def _survivors(self) -> dict[int, list[bool]]:
        return {}

    def next_round(self) -> None:
        self._finish_round()
        super().next_round()

    def finish_match(self, threads: int | None) -> MatchResult:
        """Play the rest of the match from where it stands, halting for nothing."""
        match = self.match
        # An edit reaches later rounds only through P-space. Without that, they are played at full speed.
        while match.uses(Opcode.LDP) and self.round + 1 < match.rounds:
            self.next_round()
        self._finish_round()
        result = play_match(match, threads)
        for index, alive in self._survivors.items():
            if index < match.rounds and len(alive) == len(match.warriors):
                result.alive[index] = alive
        return result

    def _finish_round(self) -> None:
        self.step(self.rules.max_cycles * len(self.warriors))
        count = len(self.match.warriors)
        self._survivors[self.round] = [len(self.processes(warrior)) > 0 for warrior in range(count)]


def run(match: Match, finish: bool, threads: int | None) -> tuple[int, MatchResult | None]:
    """Run commands from standard input until `quit` or the end of the input.

    Returns the exit status, which is 1 if a piped command had an error. With `finish`, the end of the input
    plays out the match, as in pMARS, and its result is returned too.
    """
    if isinstance(sys.stdin, io.TextIOWrapper):
        # A script is UTF-8 everywhere, although Windows would read a pipe in its own code page.
        encoding = sys.stdin.encoding if sys.stdin.isatty() else "utf-8"
        sys.stdin.reconfigure(encoding=encoding, errors="replace", newline=None)
    compile_first(match.rules, *(debug_job(len(match.warriors), tracks) for tracks in (False, True)))
    debugger = _ScoringDebugger.of(match)
    if sys.stdin.isatty():
        status, has_quit = 0, _run_interactively(Console(), debugger)
    else:
        with ctrl_c_kills():
            status, has_quit = _run_script(Console(), debugger)
    if has_quit or not finish or not debugger.match.warriors:
        return status, None
    with ctrl_c_kills():
        return status, debugger.finish_match(threads)


def _run_script(console: Console, debugger: Debugger) -> tuple[int, bool]:
    """Returns the exit status, and whether the script ended with `quit`."""
    console.greet(debugger)  # It puts the cursor on the next instruction.
    had_error = False
    for line in _script_lines():
        reply = _execute(console, debugger, line.rstrip("\r\n"))
        had_error |= reply.error is not None
        if reply.quits:
            return int(had_error), True
    return int(had_error), False


def _script_lines() -> Iterator[str]:
    """The lines of standard input. A line that is too long is cut, leaving enough to be refused."""
    whole = True
    while piece := sys.stdin.readline(MAX_LINE_LENGTH + 1):
        if whole:
            yield piece
        whole = piece.endswith("\n")


def _run_interactively(console: Console, debugger: Debugger) -> bool:
    """Returns whether the user left with `quit`."""
    _enable_line_editing(debugger)
    reply = console.greet(debugger)
    _print(reply)
    while not reply.quits and (line := _ask(reply.prompt)) is not None:
        with _interruptible(debugger):
            reply = _execute(console, debugger, line)
    return reply.quits


def _ask(prompt: str) -> str | None:
    """Read a line, or return None for Ctrl-D. Ctrl-C starts the line again."""
    while True:
        try:
            return input(prompt)
        except EOFError:
            print()
            return None
        except KeyboardInterrupt:
            print()


def _execute(console: Console, debugger: Debugger, line: str) -> Reply:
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
    """Make Ctrl-C stop the debugger between steps, since an exception could leave it half changed."""
    cancel = Cancel()
    raised = False

    def check(_: float) -> None:
        nonlocal raised
        if cancel.is_set() and not raised:
            raised = True
            raise Cancelled

    def interrupt() -> None:
        if cancel.is_set():
            raise KeyboardInterrupt  # The first had no effect: a huge source may be assembling.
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
            start, choices = complete(line, debugger.rules, debugger.names())
            return line[:start] + choices[index] if index < len(choices) else None

        readline.set_completer_delims("")
        readline.set_completer(completer)
        libedit = "libedit" in (readline.__doc__ or "")
        readline.parse_and_bind("bind ^I rl_complete" if libedit else "tab: complete")
