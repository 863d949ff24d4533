"""What an editor needs to know about a source, even one that does not assemble."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from corewin_py.redcode.assembler.advice import diagnose
from corewin_py.redcode.assembler.budget import Budget
from corewin_py.redcode.assembler.names import Equ, Names
from corewin_py.redcode.assembler.report import FatalError, Report, StatementError
from corewin_py.redcode.assembler.resolver import without_equs
from corewin_py.redcode.assembler.stages import run_stages
from corewin_py.redcode.diagnostics import Diagnostic
from corewin_py.redcode.expressions.tokens import Tokens
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior

# The share of the limits on macro expansion that may be spent on finding the values of EQUs.
_SHARE_FOR_VALUES = 0.05


@dataclass(frozen=True, slots=True)
class Symbol:
    """A label or an EQU, and where it is defined.

    A label's `value` is its offset from the first instruction. An EQU has its `text`, and a `value` if that
    text is a number by itself wherever it is used.
    """

    name: str
    kind: Literal["label", "equ"]
    line: int
    column: int
    value: int | None
    text: str = ""


@dataclass(frozen=True)
class Analysis:
    """A source's diagnostics and symbols, and its warrior if there are no errors."""

    warrior: Warrior | None
    diagnostics: tuple[Diagnostic, ...]  # errors and warnings, in the order of the text
    symbols: dict[str, Symbol]
    has_markers: bool = False  # of another optimiser, which `convert_markers` can replace

    @property
    def preset(self) -> str | None:
        """A preset that one of the diagnostics recommends."""
        return next((each.preset for each in self.diagnostics if each.preset), None)


def analyse(
    text: str,
    rules: Rules,
    warriors: int = 2,
    rounds: int = 1,
    *,
    path: Path | None = None,
    symbols: bool = True,
) -> Analysis:
    """Assemble a source. Errors are in the result, and are never raised. Finding `symbols` takes time."""
    assembly = run_stages(text, rules, warriors, rounds)
    diagnostics = diagnose(assembly, rules, warriors, rounds)
    warrior = None if assembly.report.errors else assembly.warrior(path, diagnostics)
    diagnostics = sorted([*diagnostics, *assembly.text_warnings()], key=lambda each: (each.line, each.column))
    names = assembly.names
    has_markers = bool(names.markers.found)
    return Analysis(warrior, tuple(diagnostics), _symbols(names) if symbols else {}, has_markers)


def _symbols(names: Names) -> dict[str, Symbol]:
    symbols = {
        name: Symbol(name, "label", label.token.line, label.token.column, label.offset)
        for name, label in names.labels.items()
    }
    values = equ_values(names)
    texts: dict[int, str] = {}  # many names may share one long text
    for name, equ in names.equs.items():
        if id(equ.lines) not in texts:
            texts[id(equ.lines)] = "\n".join(line.tokens.as_text() for line in equ.lines)
        place = equ.token
        symbols[name] = Symbol(name, "equ", place.line, place.column, values[name], texts[id(equ.lines)])
    return symbols


def equ_values(names: Names) -> dict[str, int | None]:
    """Each EQU's value, or None unless its text is the same number wherever it is used."""
    ignored = Report()
    quiet = replace(names, report=ignored, budget=Budget(ignored, _SHARE_FOR_VALUES), counters={})
    return {name: _value(equ, quiet) for name, equ in names.equs.items()}


def _value(equ: Equ, names: Names) -> int | None:
    with suppress(StatementError, FatalError):
        if not names.report.errors:  # after a fatal error, the budget is spent
            name = Tokens()
            name.append(equ.token)
            tokens = without_equs(name, names)
            if tokens and names.is_constant(tokens):
                return names.value(tokens, 0, "operand")
    return None
