"""Expressions that the user types as addresses, in `calc` and in the watch list."""

import re
from collections.abc import Callable
from functools import partial

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import did_you_mean, quoted
from corewin_py.debug.provenance import Origin
from corewin_py.debug.queries.live import instruction_meant, live_address
from corewin_py.debug.queries.status import status
from corewin_py.debug.state import DebugState
from corewin_py.debug.views import FieldTarget, Watch
from corewin_py.mars.addresses import pointed_at
from corewin_py.redcode.expressions.equs import expand_equs
from corewin_py.redcode.expressions.evaluation import evaluate_text
from corewin_py.redcode.shape import format_address

_NAME = re.compile(r"(?<![\w$])[A-Za-z_]\w*", re.ASCII)
# `line(12)`, a name, or `.` for the cursor.
_TERM = re.compile(
    rf"\b(?i:line)\s*\(\s*(?P<line>\d{{1,9}})\s*\)|{_NAME.pattern}|(?<![\w.])\.(?![\w.])", re.ASCII
)
_LIVE = re.compile(r"\blive\s*\(", re.IGNORECASE)


def evaluate(state: DebugState, text: str, cursor: int = 0, warrior: int | None = None) -> int:
    return _Evaluator(state, cursor, warrior).value(text)


def watch(state: DebugState, text: str, warrior: int | None) -> Watch:
    recorded, evaluator = state.recorded, _Evaluator(state, 0, warrior)
    value = evaluator.value(text)
    if _NAME.search(text) and not evaluator.named_a_cell:
        return Watch(value)
    address = value % recorded.size
    cell = recorded.cell(address)

    def target(field: int) -> FieldTarget:
        at = pointed_at(address, field, recorded.size, recorded.rules.shape)
        return FieldTarget(field, at, recorded.cell(at), state.sources.line_of(recorded.origin(at)))

    source = state.sources.line_of(recorded.origin(address))
    return Watch(value, address, cell, source, target(cell.a), target(cell.b))


def label_addresses(state: DebugState, near: int | None) -> dict[str, int]:
    """Where each label was loaded. A shared label is that of the warrior whose code is `near`."""
    sources, preferred = state.sources, None if near is None else _warrior_at(state, near)
    found = {label: sources.find_label(label, preferred) for label in sources.labelled}
    return {label: sources.address(origin) for label, origin in found.items() if origin}


def names(state: DebugState) -> list[str]:
    """The warriors' labels and EQUs."""
    equs = (name for warrior in state.recorded.warriors for name, _ in warrior.equs)
    return sorted({*state.sources.labelled, *equs})


def expression_for(state: DebugState, address: int, live: bool) -> str:
    """An expression for a cell: by its line if it has one, so that it holds in other rounds too."""
    recorded, sources = state.recorded, state.sources
    origin = instruction_meant(state, address) if live else sources.loaded_at(address)
    if origin is None or sources.line_number(origin) is None:
        return format_address(address, recorded.size, recorded.rules.shape)
    return _expression(state, origin, live)


def expression_for_line(state: DebugState, warrior: int, line: int, live: bool) -> str:
    return _expression(state, _first_on_line(state, warrior, line), live)


def _expression(state: DebugState, origin: Origin, live: bool) -> str:
    line = state.sources.line_number(origin) or 0
    offset = origin.index - state.sources.indexes(origin.warrior, line)[0]
    text = next(iter(state.sources.labels(origin)), f"line({line})+{offset}" if offset else f"line({line})")
    return f"live({text})" if live else text


def _first_on_line(state: DebugState, warrior: int, line: int) -> Origin:
    if not (indexes := state.sources.indexes(state.check_warrior(warrior), line)):
        raise Refusal(f"line {line} makes no instruction")
    return Origin(warrior, indexes[0])


def _warrior_at(state: DebugState, address: int) -> int | None:
    """The warrior whose code a cell descends from."""
    origin = state.sources.origin(state.recorded.origin(address % state.recorded.size))
    return None if origin is None else origin.warrior


class _Evaluator:
    """Evaluates an expression by replacing each name with a number, then handing it to the assembler's code.

    A name is looked up among the labels, the predefined constants, the EQUs and the debugger's own names, in
    that order. If `warrior` is given, its labels and EQUs come before all others.
    """

    def __init__(self, state: DebugState, cursor: int, warrior: int | None) -> None:
        self._state, self._cursor = state, cursor
        self._warrior = None if warrior is None else state.check_warrior(warrior)
        self._preferred = _warrior_at(state, cursor) if warrior is None else warrior
        self._constants = state.recorded.constants()
        self.named_a_cell = False
        self._named_a_line = False

    def value(self, text: str) -> int:
        parts = []
        while call := _LIVE.search(text):
            end = _closing_bracket(text, call.end())
            parts += [text[: call.start()], f" {self._live(text[call.end() : end])} "]
            text = text[end + 1 :]
        return self._calculate("".join(parts) + text, self._state.sources.address)

    def _live(self, text: str) -> int:
        """The argument of `live`, with each label at its live copy. Without labels, it names a cell."""
        if _LIVE.search(text):
            raise Refusal("live() cannot be used inside live()")
        state, self._named_a_line = self._state, False
        value = self._calculate(text, partial(live_address, state))
        self.named_a_cell = True
        if self._named_a_line:
            return value
        origin = instruction_meant(state, value % state.recorded.size)
        if origin is None:
            raise Refusal(f"{quoted(text.strip())} is not part of a warrior's code, so it has no live copy")
        return live_address(state, origin)

    def _calculate(self, text: str, locate: Callable[[Origin], int]) -> int:
        numbers = _TERM.sub(lambda term: self._replace(term, locate), text)
        return evaluate_text(numbers, {}, self._state.recorded.rules.shape)

    def _replace(self, term: re.Match[str], locate: Callable[[Origin], int], owner: int | None = None) -> str:
        """The text that stands for a term. `owner` is the warrior in whose EQU the term was found."""
        state, name = self._state, term[0]
        if term["line"]:
            origin: Origin | None = _first_on_line(state, self._preferred or 0, int(term["line"]))
        else:
            origin = state.sources.find_label(name, self._preferred if owner is None else owner)
        equ_owner = self._equ_owner(name) if owner is None else None
        own_equ = equ_owner is not None and equ_owner == self._warrior
        if origin and not own_equ:
            self.named_a_cell = self._named_a_line = True
            return f" {locate(origin)} "
        if name in self._constants:
            return f" {self._constants[name]} "
        if equ_owner is not None:
            expanded = expand_equs(name, dict(state.recorded.warriors[equ_owner].equs))
            return _TERM.sub(lambda inner: self._replace(inner, locate, equ_owner), expanded)
        return f" {self._own_name(name)} "

    def _equ_owner(self, name: str) -> int | None:
        warriors = self._state.recorded.warriors
        order = range(len(warriors)) if self._preferred is None else (self._preferred, *range(len(warriors)))
        return next((each for each in order if any(name == equ for equ, _ in warriors[each].equs)), None)

    def _own_name(self, name: str) -> int:
        """The value of one of the debugger's own names, in either letter case."""
        recorded, upper = self._state.recorded, name.upper()
        if upper in ("A", "B"):
            cell = recorded.cell(self._cursor % recorded.size)
            return cell.a if upper == "A" else cell.b
        if upper == "CYCLE":
            return status(self._state).shown_cycle
        if upper == "ROUND":
            return recorded.index + 1
        if upper not in (".", "PC"):
            raise Refusal(f"{quoted(name)} is not defined{did_you_mean(name, names(self._state))}")
        self.named_a_cell = True
        return self._cursor if name == "." else self._pc()

    def _pc(self) -> int:
        recorded = self._state.recorded
        warrior = recorded.turn if self._warrior is None else self._warrior
        if warrior is None:
            raise Refusal("pc has no value, since the round is over")
        if (address := recorded.next_address(warrior)) is None:
            raise Refusal(f"pc has no value, since {recorded.warriors[warrior].name} has no process")
        return address


def _closing_bracket(text: str, start: int) -> int:
    """The index of the bracket that closes one opened just before `start`."""
    depth = 1
    for index in range(start, len(text)):
        depth += (text[index] == "(") - (text[index] == ")")
        if not depth:
            return index
    raise Refusal("live( has no closing bracket")
