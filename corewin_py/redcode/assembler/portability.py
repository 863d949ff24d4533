"""Warnings about source that assembles here, but that pMARS 0.9.4 refuses or misreads.

The hills run pMARS, so such a warrior could fail, or fight as different code, once it is sent to one.
"""

import re
from collections.abc import Iterator

from corewin_py.redcode.assembler.reader import INVISIBLE, Source
from corewin_py.redcode.assembler.report import Report
from corewin_py.redcode.diagnostics import Diagnostic
from corewin_py.redcode.expressions.postfix import BINARY_PRECEDENCE, join_operators
from corewin_py.redcode.expressions.tokens import DEPTH, SYMBOL, Token, Tokens, kind_of
from corewin_py.redcode.files import SourceFile

MAX_LABELS = 7  # on one instruction
MAX_WARNINGS = 9  # at which pMARS gives up
_MAX_LINE_LENGTH = 255
_MAX_CHECKED_TOKENS = 1000
_COMPARISON = BINARY_PRECEDENCE["=="]
_LOGICAL_SYMBOLS = frozenset("=<>&|")
_LONG_LINE = re.compile(rf"(?m)^.{{{_MAX_LINE_LENGTH + 1}}}")
_ODD_BLANK = re.compile(rf"(?m)^[^;\n]*?(?:[^\S\0-\x7f]|[{INVISIBLE}])")


def check_blank_after_opcode(word: Token, operands: Tokens, report: Report) -> None:
    """Warn if no blank follows the opcode: pMARS has read `dat#9` as `dat #90`."""
    first = 2 if operands.texts[:1] == ["."] else 0
    if len(operands) > first and not operands[first].spaced:
        opcode = word.text + "".join(operands.texts[:first])
        report.warning(word, f"pMARS may misread this line: put a blank after '{opcode}'")


def check_grouping(tokens: Tokens, report: Report) -> None:
    """Warn of an expression such as `1+2*3==7`, whose operators pMARS groups wrongly or refuses."""
    if len(tokens) > _MAX_CHECKED_TOKENS or _LOGICAL_SYMBOLS.isdisjoint(tokens.texts):
        return
    for operators in _operators_by_bracket(tokens):
        if operator := _misgrouped(operators):
            report.warning(
                operator,
                f"pMARS may refuse or misread this: put brackets around each side of '{operator.text}'",
            )
            return


def _operators_by_bracket(tokens: Tokens) -> Iterator[list[Token]]:
    """The binary operators directly inside each pair of brackets, and then those outside all of them."""
    levels: list[list[Token]] = [[]]
    after_value = False
    for token in join_operators(tokens):
        if DEPTH.get(token.text) == 1:
            levels.append([])
        elif token.text in DEPTH and len(levels) > 1:
            yield levels.pop()
        elif after_value and token.text in BINARY_PRECEDENCE:
            levels[-1].append(token)
        after_value = token.text in ")]" or kind_of(token.text) is not SYMBOL
    yield from levels


def _misgrouped(operators: list[Token]) -> Token | None:
    """The first comparison or logical operator that pMARS may not apply to the whole of its left side.

    pMARS goes wrong only where it must finish a tighter operator and then a looser one at once, as it must
    finish `*` and `+` at the `==` of `1+2*3==7`. It gets that right for operators other than `==`, provided
    that no comparison is among those finished and that they had come in order of rising precedence.
    """
    pending: list[tuple[int, bool]] = []  # each unfinished operator's precedence, and if it finished another
    for operator in operators:
        precedence, finished = BINARY_PRECEDENCE[operator.text], []
        while pending and pending[-1][0] >= precedence:
            finished.append(pending.pop())
        if len(finished) > 1 and precedence <= _COMPARISON:
            loosest = finished[-1][0]
            out_of_order = any(chained for _, chained in finished[:-1])
            if (
                operator.text == "=="
                or loosest == precedence == _COMPARISON
                or (out_of_order and loosest > precedence)
            ):
                return operator
        pending.append((precedence, bool(finished)))
    return None


def text_warnings(text: str, source: Source, last_row: int) -> list[Diagnostic]:
    """Warnings about how the lines up to `last_row` are written.

    They are kept out of `Warrior.warnings`, so that a pasted or mailed file gives the same Warrior as a clean
    one.
    """
    found = []

    def warn(line: int, column: int, message: str) -> None:
        if line <= last_row:
            found.append(Diagnostic(line, column, message, "warning"))

    rows = text.split("\n", source.rows.start - 1)
    start = len(text) - len(rows[-1])
    for pattern, message in (
        (
            _ODD_BLANK,
            "pMARS refuses this no-break or invisible space: replace it, and any others, with a blank",
        ),
        (_LONG_LINE, f"pMARS may misread a line of more than {_MAX_LINE_LENGTH} characters: split it"),
    ):
        if match := pattern.search(text, start):
            warn(text.count("\n", 0, match.start()) + 1, len(match[0]), message)
    if source.text.startswith("\x1a", source.end):
        warn(source.line_at(source.end), 1, "pMARS refuses the Ctrl-Z here: delete it, or put END before it")
    if source.start and source.tag is None and source.listed_length is None:
        warn(1, 1, "pMARS reads this mail header as code: put a ;redcode line after it")
    return found


def encoding_warnings(file: SourceFile) -> list[Diagnostic]:
    """Warnings about how a file is saved."""
    problems = {
        "UTF-16: save it as UTF-8": file.encoding.startswith("utf_16"),
        "a byte-order mark: save it as UTF-8 without one": file.bom and file.encoding == "utf_8",
        "CR line ends: save it with LF or CR LF": file.newline == "\r",
    }
    return [
        Diagnostic(1, 1, f"pMARS may refuse or misread a file with {problem}", "warning")
        for problem, applies in problems.items()
        if applies
    ]
