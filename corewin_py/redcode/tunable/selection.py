"""Marks all the numbers in a part of a source for the optimiser."""

from contextlib import suppress

from corewin_py.redcode.assembler.stages import run_stages
from corewin_py.redcode.expressions.tokens import NUMBER
from corewin_py.redcode.files import split_lines
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.tunable.ranges import TuneError
from corewin_py.redcode.tunable.tune import tune_literal

Position = tuple[int, int]  # a line and a column, from 1
_MAX_NUMBERS = 200  # Each takes several assemblies.


def tune_selection(text: str, rules: Rules, start: Position, end: Position) -> tuple[str, list[str]]:
    """Apply `tune_literal` to each number from `start` up to `end`. Returns the new text and the names.

    A FOR's count, and text that is not assembled, are left alone. Raises TuneError if nothing is left.
    """
    assembly, rows = run_stages(text, rules, 2, 1), split_lines(text)
    skipped, last_row = assembly.expansion.skipped_rows(), assembly.expansion.end_row or len(rows)
    numbers = [
        token
        for line in assembly.source.lines()
        if not line.directive and "FOR" not in map(str.upper, line.tokens.texts)
        for token in line.tokens
        if token.kind is NUMBER and token.line <= last_row and token.line not in skipped
        if start < (token.line, token.column + token.length) and (token.line, token.column) < end
    ]
    if len(numbers) > _MAX_NUMBERS:
        raise TuneError(f"the selection has {len(numbers):,} numbers, and the limit is {_MAX_NUMBERS}")
    names = []
    for number in numbers:
        # Each edit changes only what comes before the next number, so its distance from the end stays.
        now = split_lines(text)
        line = number.line + len(now) - len(rows)
        column = number.column + len(now[line - 1]) - len(rows[number.line - 1])
        with suppress(TuneError):
            text, name = tune_literal(text, rules, line, column)
            names.append(name)
    if not names:
        raise TuneError("the selection has no number that can be tuned")
    return text, names
