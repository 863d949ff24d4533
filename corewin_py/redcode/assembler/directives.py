"""The comments that the first pass acts on: `;assert`, `;break`, `;trace` and `;debug`."""

from contextlib import suppress
from dataclasses import dataclass, field

from corewin_py.base.wording import quoted
from corewin_py.redcode.assembler.cursor import Cursor
from corewin_py.redcode.assembler.names import Names
from corewin_py.redcode.assembler.report import Report, StatementError
from corewin_py.redcode.expressions.tokens import NUMBER, Token, Tokens
from corewin_py.redcode.limits import MIN_CORE_SIZE
from corewin_py.redcode.warrior import SourceBreak

# The constants that a user can set, and how.
_SETTINGS = {
    "ROUNDS": "{0} as the number of rounds (-r {0})",
    "WARRIORS": "{0} as the number of warriors",
    "CORESIZE": "a core size of {0} (-s {0})",
    "MAXPROCESSES": "a process limit of {0} (-p {0})",
    "MAXCYCLES": "a cycle limit of {0} (-c {0})",
    "MAXLENGTH": "a length limit of {0} (-l {0})",
    "MINDISTANCE": "a minimum distance of {0} (-d {0})",
    "PSPACESIZE": "a P-space size of {0} (-S {0})",
    "READLIMIT": "a read limit of {0} (-R {0})",
    "WRITELIMIT": "a write limit of {0} (-W {0})",
}
# Looking for a remedy evaluates the assertion many times.
_MAX_SOLVED_TOKENS = 60
_MAX_SOLVED_ERRORS = 10


@dataclass
class Breaks:
    """The breakpoints that a source asks for."""

    found: list[SourceBreak] = field(default_factory=list)
    debugging: bool = True
    movable: bool = True
    tracing: bool = False
    on_next: bool = False

    def apply(self, directive: str, tokens: Tokens) -> None:
        setting = tokens.texts[0].lower() if tokens else ""
        match directive:
            case "break" if self.debugging:
                self.on_next = True
            case "trace" if self.debugging:
                self.tracing = setting != "off"
            case "debug":
                self.debugging, self.movable = setting != "off", setting != "static"

    def note_instruction(self, offset: int) -> None:
        if self.on_next or self.tracing:
            self.found.append(SourceBreak(offset, self.movable))
        self.on_next = False


def check_assertion(word: Token, written: Tokens, cursor: Cursor, names: Names, here: int) -> None:
    """Report a false `;assert`. `written` is its expression before EQUs are substituted."""
    try:
        if not (tokens := cursor.rest()):
            raise StatementError(word, "it is empty")
        holds = names.value(tokens, here, "assertion")
    except StatementError as error:
        names.report.warning(error.token, f"this assertion cannot be read and is ignored: {error.message}")
        return
    if not holds:
        used = dict.fromkeys(text for text in written.texts if text in names.constants)
        values = ", ".join(f"{name} is {names.constants[name]}" for name in used)
        names.report.rules_error(
            word.with_text(word.text, written[-1]),
            f"the assertion {quoted(written.as_text())} is false{f' ({values})' if values else ''}",
            _remedy(tokens, names, here),
        )


def _remedy(assertion: Tokens, names: Names, here: int) -> str:
    """Advice for a false assertion that a new value of one constant makes true, or else an empty string."""
    if len(assertion) > _MAX_SOLVED_TOKENS or names.report.errors > _MAX_SOLVED_ERRORS:
        return ""
    numbers = [int(token.text) for token in assertion if token.kind is NUMBER and len(token.text) < 10]
    candidates = {number + change for number in numbers for change in (-1, 0, 1)}
    for constant in filter(assertion.texts.__contains__, _SETTINGS):
        for value in sorted(candidates, key=lambda value: abs(value - names.constants[constant])):
            constants = names.constants | {constant: value}
            trial = Names(names.dialect, names.shape, constants, Report(), names.budget, names.labels)
            with suppress(StatementError):
                if value >= (MIN_CORE_SIZE if constant == "CORESIZE" else 1) and trial.value(
                    assertion, here, "assertion"
                ):
                    return f"it holds with {_SETTINGS[constant].format(value)}"
    return ""
