"""Lines in, replies out."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from corewin_py.debug.console import editing
from corewin_py.debug.console.call import Call, Question
from corewin_py.debug.console.commands import find
from corewin_py.debug.stop import Stop
from corewin_py.mars.cancel import Cancelled
from corewin_py.redcode import AssemblyError, Refusal, terminal_text

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

PROMPT = "(corewin) "
MAX_LINE_LENGTH = 10_000
# In cdb `!!` opens a loop, but its manual heads a script with `!! words`, and scripts have copied that.
_COMMENT = re.compile(r";|!! [^~]*$")
_FIRST_WORD = re.compile(r"([A-Za-z_]+|\S*)\s*(.*)", re.DOTALL)


@dataclass(frozen=True)
class Reply:
    """`lines` and `error` are safe to print.

    If it `runs`, the caller runs the debugger in a way that the user can interrupt, then calls `stopped`.
    """

    lines: tuple[str, ...]
    error: str | None
    prompt: str
    cursor: int
    runs: bool = False
    quits: bool = False


class Console:
    """Remembers the cursor, the command that Enter repeats, and the log file."""

    def __init__(self) -> None:
        self.cursor = 0
        self._prompt = PROMPT
        self._repeat = ""
        self._question: Question | None = None
        self._log: Path | None = None

    def execute(self, debugger: "Debugger", line: str) -> Reply:
        question, self._question = self._question, None

        def obey(call: Call) -> None:
            if len(line) > MAX_LINE_LENGTH:
                raise Refusal(f"a line can have at most {MAX_LINE_LENGTH:,} characters")
            if "\0" in line:
                raise Refusal("the line holds NUL characters: save a script as UTF-8")
            text = re.sub(r"\s", " ", line).strip("\ufeff\x1a ")
            if question is not None:
                question.answer(call, text)
            else:
                _dispatch(call, text or self._repeat)

        return self._reply(debugger, obey, self._prompt + line)

    def greet(self, debugger: "Debugger") -> Reply:
        def introduce(call: Call) -> None:
            call.say("Type 'help' for the commands.")
            if debugger.warriors:
                call.show_next()

        return self._reply(debugger, introduce)

    def stopped(self, debugger: "Debugger", stop: Stop | None) -> Reply:
        """Report the end of a run. There is no `stop` if the user interrupted it."""

        def report(call: Call) -> None:
            if debugger.outcome is None or (stop is not None and stop.halts):
                call.say("Paused" if stop is None else debugger.describe(stop))
            call.show_next()

        return self._reply(debugger, report)

    def _reply(self, debugger: "Debugger", action: Callable[[Call], None], echo: str | None = None) -> Reply:
        call = Call(debugger, self.cursor % debugger.core_size, self._log)
        error = None
        try:
            action(call)
        except Cancelled:
            call.say("Interrupted")
            call.show_next()
        except (Refusal, OSError) as fault:
            error = terminal_text(_message(fault))
        if error is None:
            self.cursor, self._log, self._question = call.cursor, call.log, call.question
            self._repeat = self._repeat if call.repeat is None else call.repeat
        self._prompt = PROMPT if self._question is None else self._question.prompt
        lines = tuple(terminal_text(line) for line in call.lines)
        log_error = self._record(None if echo is None else terminal_text(echo), *lines, error)
        return Reply(lines, error or log_error, self._prompt, self.cursor, call.runs, call.quits)

    def _record(self, *lines: str | None) -> str | None:
        if self._log is None:
            return None
        try:
            with self._log.open("a", encoding="utf-8") as log:
                log.writelines(f"{line}\n" for line in lines if line is not None)
        except OSError as error:
            self._log = None
            return f"error: the log has been closed: {error.strerror}"
        return None


def _dispatch(call: Call, line: str) -> None:
    if not line or _COMMENT.match(line):
        return
    call.repeat = ""
    word, text = _FIRST_WORD.findall(line)[0]
    try:
        command = find(word)
    except Refusal:
        if editing.find_opcode(call, line) is None:
            raise
        return editing.enter(call, line)
    if command.name not in ("load", "write"):
        text = text.partition(";")[0].strip()
    optional = not command.arguments or command.arguments.endswith("]")
    if (text and not command.arguments) or not (text or optional):
        raise Refusal(f"the form is '{command.usage}'")
    call.repeat = line if command.repeats else ""
    command.run(call, text)


def _message(error: Refusal | OSError) -> str:
    if isinstance(error, AssemblyError):
        if error.path is not None:
            return str(error)
        return "\n".join(f"error: {diagnostic.message}" for diagnostic in error.diagnostics)
    if isinstance(error, OSError):
        return f"error: {error.filename}: {error.strerror}"
    return f"error: {error}"
