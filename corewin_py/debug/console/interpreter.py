"""The console's interpreter, which turns each typed line into a reply."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import terminal_text
from corewin_py.debug.console import editing, inspecting
from corewin_py.debug.console.commands import find
from corewin_py.debug.console.context import Context, Question
from corewin_py.debug.debugger import Debugger
from corewin_py.debug.stop import Stop
from corewin_py.mars.cancel import Cancelled
from corewin_py.redcode.diagnostics import AssemblyError

PROMPT = "(corewin) "
MAX_LINE_LENGTH = 10_000
# In cdb `!!` starts a loop. But its manual uses `!! words` as a script's heading, and scripts copy that.
_COMMENT = re.compile(r";|!! [^~]*$")
_FIRST_WORD = re.compile(r"([A-Za-z_]+|\S*)\s*(.*)", re.DOTALL)


@dataclass(frozen=True)
class Reply:
    """The console's answer to a line. `lines` and `error` are safe to print.

    If `runs` is set, the caller runs the debugger so that the user can interrupt it, then calls `stopped`.
    """

    lines: tuple[str, ...]
    error: str | None
    prompt: str
    cursor: int
    runs: bool = False
    quits: bool = False


class Console:
    """One console session. It remembers the cursor, the command that Enter repeats, and the log file."""

    def __init__(self) -> None:
        self.cursor = 0
        self._prompt = PROMPT
        self._repeat = ""
        self._question: Question | None = None
        self._log: Path | None = None

    def execute(self, debugger: Debugger, line: str) -> Reply:
        question, self._question = self._question, None

        def run_line(context: Context) -> None:
            if len(line) > MAX_LINE_LENGTH:
                raise Refusal(f"a line can have at most {MAX_LINE_LENGTH:,} characters")
            if "\0" in line:
                raise Refusal("the line holds NUL characters: save a script as UTF-8")
            text = re.sub(r"\s", " ", line).strip("\ufeff\x1a ")
            if question is not None:
                question.answer(context, text)
            else:
                _dispatch(context, text or self._repeat)

        return self._reply(debugger, run_line, self._prompt + line)

    def greet(self, debugger: Debugger) -> Reply:
        def introduce(context: Context) -> None:
            context.say("Type 'help' for the commands.")
            if debugger.warriors:
                context.show_next()

        return self._reply(debugger, introduce)

    def stopped(self, debugger: Debugger, stop: Stop | None) -> Reply:
        """Report the end of a run. There is no `stop` if the user interrupted it."""

        def report(context: Context) -> None:
            if debugger.outcome is None or (stop is not None and stop.halts):
                context.say("Paused" if stop is None else debugger.describe(stop))
            context.show_next()

        return self._reply(debugger, report)

    def _reply(self, debugger: Debugger, action: Callable[[Context], None], echo: str | None = None) -> Reply:
        context = Context(debugger, self.cursor % debugger.core_size, self._log)
        error = None
        try:
            action(context)
        except Cancelled:
            context.say("Interrupted")
            context.show_next()
        except (Refusal, OSError) as refusal:
            error = terminal_text(_message(refusal))
        if error is None:
            self.cursor, self._log, self._question = context.cursor, context.log, context.question
            self._repeat = self._repeat if context.repeat is None else context.repeat
        self._prompt = PROMPT if self._question is None else self._question.prompt
        lines = tuple(terminal_text(line) for line in context.lines)
        log_error = self._write_log(None if echo is None else terminal_text(echo), *lines, error)
        return Reply(lines, error or log_error, self._prompt, self.cursor, context.runs, context.quits)

    def _write_log(self, *lines: str | None) -> str | None:
        if self._log is None:
            return None
        try:
            with self._log.open("a", encoding="utf-8") as log:
                log.writelines(f"{line}\n" for line in lines if line is not None)
        except OSError as error:
            self._log = None
            return f"error: the log has been closed: {error.strerror}"
        return None


def _dispatch(context: Context, line: str) -> None:
    if not line or _COMMENT.match(line):
        return
    context.repeat = ""
    word, text = _FIRST_WORD.findall(line)[0]
    try:
        command = find(word)
    except Refusal:
        if editing.find_opcode(context, line) is not None:
            return editing.enter(context, line)
        if not _is_range(context, text := line.partition(";")[0].strip()):
            raise
        return inspecting.list_cells(context, text)
    if command.name not in ("load", "write"):
        text = text.partition(";")[0].strip()
    optional = not command.arguments or command.arguments.endswith("]")
    if (text and not command.arguments) or not (text or optional):
        raise Refusal(f"the form is '{command.usage}'")
    context.repeat = line if command.repeats else ""
    command.run(context, text)


def _is_range(context: Context, text: str) -> bool:
    """Whether a line that is no command is meant as a bare range, which cdb lists."""
    if text[0] in "0123456789.$,+-([":
        return True
    try:
        context.cells(text)
    except Refusal:
        return False
    return True


def _message(error: Refusal | OSError) -> str:
    if isinstance(error, AssemblyError):
        if error.path is not None:
            return str(error)
        return "\n".join(f"error: {diagnostic.message}" for diagnostic in error.diagnostics)
    if isinstance(error, OSError):
        return f"error: {error.filename}: {error.strerror}"
    return f"error: {error}"
