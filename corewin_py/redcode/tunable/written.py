"""Instructions as they are written in a source, and rewriting them with the fewest changed characters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, takewhile

from corewin_py.redcode.assembler.resolver import Resolved
from corewin_py.redcode.assembler.stages import Assembly, run_stages
from corewin_py.redcode.dialect import MODES, Dialect
from corewin_py.redcode.editing.spans import LONGEST_LINE
from corewin_py.redcode.instruction import Instruction, Mode, Modifier, Opcode
from corewin_py.redcode.rules import Rules

_OPERAND = r"(?:[^,;\[]|\[[^\];]*\])*?"  # A comma inside a vector does not end it.
_STATEMENT = re.compile(
    rf"(?P<opcode>\w+)(?P<modifier>\s*\.\s*\w+)?(?P<gap>\s*)(?P<operands>(?P<first>{_OPERAND})"
    rf"(?:(?P<comma>\s*,\s*)(?P<second>{_OPERAND}))?)(?P<comment>\s*(?:;.*)?)"
)
_NUMBER = re.compile(r"\s*[-+]?[0-9]+")


@dataclass(frozen=True)
class Operand:
    """An operand's mode, and the number that replaces its expression, if any."""

    mode: Mode
    number: int | None = None


@dataclass(frozen=True)
class WrittenLine:
    """A line that spells out one instruction. In a FOR it makes several, which differ only in their numbers.

    `labels` is the text before the opcode. `operands` are as written, and empty where one is left out.
    """

    line: int  # from 1
    instruction: Instruction  # the first that it makes
    labels: str
    operands: tuple[str, str]
    pieces: dict[str, str]  # by the groups of `_STATEMENT`

    def is_number(self, operand: int) -> bool:
        """Whether an operand is a plain number or is left out, so that it holds no label or expression."""
        text = _expression(self.operands[operand])
        return not text or bool(_NUMBER.fullmatch(text))

    def statement(self, opcode: Opcode, modifier: Modifier, a: Operand, b: Operand, dialect: Dialect) -> str:
        """What follows the labels, changed to this instruction. Operands and comment keep their columns."""
        old, pieces = self.instruction, self.pieces
        case = str.lower if pieces["opcode"].islower() else str.upper
        operation = pieces["opcode"] if opcode is old.opcode else case(opcode.name)
        if pieces["modifier"] and modifier is old.modifier:
            operation += pieces["modifier"]
        elif modifier is not dialect.default_modifier(opcode, a.mode, b.mode) or (
            pieces["modifier"] and opcode is old.opcode
        ):
            operation += "." + case(modifier.name)
        first, second = map(_operand_text, self.operands, (old.a_mode, old.b_mode), (a, b))
        if opcode is not old.opcode or (first, second) != self.operands:
            if first or opcode is not Opcode.DAT:  # A DAT's only operand is its B.
                first = first or _operand_text("", None, a)
            if opcode not in dialect.one_operand or opcode is Opcode.DAT:
                second = second or _operand_text("", None, b)
        operands = (pieces["comma"] or ", ").join(filter(None, (first, second)))
        before = pieces["opcode"] + pieces["modifier"]
        code = operation + keep_column(before, operation, pieces["gap"] or " " * bool(operands)) + operands
        return code + keep_column(before + pieces["gap"] + pieces["operands"], code, pieces["comment"])


def written_lines(assembly: Assembly) -> Iterator[WrittenLine]:
    """The lines that can be rewritten: not those whose opcode, modifier or modes come from an EQU."""
    rows = assembly.text.split("\n")

    def line_of(resolved: Resolved) -> int:
        return resolved.statement.rows.start

    for line, made in groupby(sorted(assembly.program.code, key=line_of), line_of):
        if written := _read(rows[line - 1], line, next(made)):
            yield written


def same_statements(one: str, other: str, rules: Rules) -> bool:
    """Whether two sources differ only in comments, blanks, and text that is not assembled."""
    return one == other or _statements(one, rules) == _statements(other, rules)


def keep_column(old: str, new: str, following: str) -> str:
    """`following`, with the spaces that start it adjusted to keep its column when `new` replaces `old`."""
    rest = following.lstrip(" ")
    gap = len(following) - len(rest)
    return " " * max(1, gap + len(old) - len(new)) + rest if gap > 1 else following


def _statements(text: str, rules: Rules) -> list[list[str]]:
    """The tokens of each line that is assembled, assertions included."""
    assembly = run_stages(text, rules, 2, 1)
    block_ends = {rows.start: rows.stop for rows in assembly.expansion.skipped}
    end, prose_end, found = assembly.expansion.end_row, 0, []
    for line in takewhile(lambda line: not end or line.rows.start <= end, assembly.source.lines()):
        if line.text.upper() == "FOR 0":  # With any other count, the block may be code for other values.
            prose_end = max(prose_end, block_ends.get(line.rows.stop, 0))
        if line.rows.start >= prose_end and (not line.directive or line.directive.text.lower() == "assert"):
            found.append(line.tokens.texts)
    return found


def _read(row: str, line: int, resolved: Resolved) -> WrittenLine | None:
    word, start = resolved.statement.word, resolved.statement.word.column - 1
    places = [each.place for each in (resolved.a, resolved.b)]
    spelt = [word, *filter(None, [resolved.dot]), *(each for each in places if each.text in MODES)]
    if (
        len(row) > LONGEST_LINE
        or len(resolved.statement.rows) > 1
        or any(each.line != line for each in spelt)
    ):
        return None
    match = _STATEMENT.fullmatch(row, start)
    if not match or match["opcode"] != word.text:
        return None
    pieces = match.groupdict("")
    texts = [text for text in (pieces["first"], pieces["second"]) if text]
    given = [each is not word for each in places]
    if given == [True, True] and len(texts) == 1 and places[1].line == line:  # X16 needs no comma.
        first, second = row[match.start("first") : places[1].column - 1], places[1].column - 1
        texts, pieces["comma"] = [first.rstrip(), row[second : match.end("first")]], ", "
    if len(texts) != sum(given):
        return None
    a, b = (texts.pop(0) if is_given else "" for is_given in given)
    return WrittenLine(line, resolved.instruction, row[:start], (a, b), pieces)


def _expression(operand: str) -> str:
    return operand[operand[:1] in MODES :]


def _operand_text(text: str, mode: Mode | None, new: Operand) -> str:
    """An operand that was written as `text` and had this mode, changed to `new`."""
    if new.mode is mode and new.number is None:
        return text
    expression = (_expression(text) or "0") if new.number is None else str(new.number)
    return expression.lstrip() if new.mode is Mode.DIRECT else new.mode.symbol + expression
