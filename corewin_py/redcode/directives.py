"""The comments that the first pass obeys: `;assert`, `;break`, `;trace` and `;debug`."""

from dataclasses import dataclass, field

from corewin_py.redcode.cursor import Cursor
from corewin_py.redcode.names import Names
from corewin_py.redcode.report import Fault
from corewin_py.redcode.text import quoted
from corewin_py.redcode.tokens import Token, Tokens
from corewin_py.redcode.warrior import SourceBreak


@dataclass
class Breaks:
    """The breakpoints that a source asks for."""

    found: list[SourceBreak] = field(default_factory=list)
    debugging: bool = True
    movable: bool = True
    tracing: bool = False
    on_next: bool = False

    def obey(self, directive: str, tokens: Tokens) -> None:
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
    try:
        if not (tokens := cursor.rest()):
            raise Fault(word, "it is empty")
        holds = names.value(tokens, here, "assertion")
    except Fault as fault:
        names.report.warning(fault.token, f"this assertion cannot be read and is ignored: {fault.message}")
        return
    if not holds:
        used = dict.fromkeys(text for text in written.texts if text in names.constants)
        values = ", ".join(f"{name} is {names.constants[name]}" for name in used)
        names.report.rules_error(
            word.becomes(word.text, written[-1]),
            f"the assertion {quoted(written.spell())} is false{f' ({values})' if values else ''}",
        )
