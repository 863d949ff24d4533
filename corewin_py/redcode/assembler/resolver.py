"""Stage three: pMARS's second pass. Splits each statement into operands and evaluates them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from corewin_py.base.wording import quoted
from corewin_py.redcode.assembler.cursor import Cursor
from corewin_py.redcode.assembler.expander import Statement
from corewin_py.redcode.assembler.names import Names
from corewin_py.redcode.assembler.reader import Line
from corewin_py.redcode.assembler.report import StatementError
from corewin_py.redcode.dialect import MODES
from corewin_py.redcode.expressions.tokens import DEPTH, SYMBOL, Token, Tokens, kind_of
from corewin_py.redcode.instruction import Instruction, Mode, Modifier, Opcode

_MAX_QUOTED_TOKENS = 100


class Operand(NamedTuple):
    mode: Mode
    value: int
    place: Token


@dataclass(slots=True)
class Resolved:
    """An instruction, with the tokens that stage four's errors may point at."""

    instruction: Instruction
    statement: Statement
    dot: Token | None
    a: Operand
    b: Operand


@dataclass
class Program:
    """The result of the second pass."""

    code: list[Resolved] = field(default_factory=list)
    start: int | None = None
    start_word: Token | None = None
    pin: int | None = None


def resolve(statements: list[Statement], names: Names, core_size: int) -> Program:
    """Evaluate the statements, reporting and leaving out those with errors. May raise FatalError."""
    program = Program()
    lines = (Line(statement.operands) for statement in statements if statement.operands)
    if names.equs and statements:
        names.budget.check_room_for(statements[0].word, names.min_expanded_size(lines))
    for statement in statements:
        if statement.operands is None:
            continue
        names.report.rows = statement.rows
        try:
            tokens = without_equs(statement.operands, names)
            if statement.offset is None:
                _pseudo_op(program, statement.word, tokens, names, core_size)
            else:
                program.code.append(_instruction(statement, statement.offset, tokens, names, core_size))
        except StatementError as error:
            names.report.error(error.token, error.message)
    names.report.rows = None
    return program


def without_equs(tokens: Tokens, names: Names) -> Tokens:
    """Substitute the EQUs that were used before their definition."""
    if names.equs.keys().isdisjoint(tokens.texts):
        return tokens
    cursor = Cursor(iter([Line(tokens)]), names)
    cursor.next_line()
    replaced = cursor.rest()
    if cursor.in_equ:
        raise StatementError(
            cursor.last_equ or tokens[0], "an EQU of several lines must be defined before it is used"
        )
    return replaced


def _pseudo_op(program: Program, word: Token, tokens: Tokens, names: Names, core_size: int) -> None:
    if not tokens:
        return
    value = names.value(tokens, 0, "layout")
    name = word.text.upper()
    if name == "PIN":
        program.pin = value
    elif name == "ORG" or not program.start:
        program.start, program.start_word = value % core_size, word
    elif value % core_size not in (0, program.start):
        names.report.warning(word, "ORG has already set the start, so END's operand is ignored")


def _instruction(statement: Statement, here: int, tokens: Tokens, names: Names, size: int) -> Resolved:
    word, dialect = statement.word, names.dialect
    opcode = dialect.opcodes[word.text.upper()]
    dot = tokens[0] if tokens.texts[:1] == ["."] else None
    modifier = _modifier(tokens) if dot else None
    if "!" in tokens.texts:  # Before the split, since a marker may hold a comma.
        names.markers.check(tokens, names.report, is_operand=True)
    parts = _split(tokens[2:] if dot else tokens, dialect.blanks_separate)
    if len(parts) == 1 and not dialect.blanks_separate:
        _refuse_missing_comma(word, opcode in dialect.one_operand, tokens, parts[0])
    operands = [_operand(part, here, names) for part in parts]
    if not operands and not dialect.operands_optional:
        raise StatementError(
            word, f"{opcode.name} needs {'an operand' if opcode in dialect.one_operand else 'two operands'}"
        )
    if len(operands) == 1 and opcode not in dialect.one_operand:
        raise StatementError(word, f"{opcode.name} needs two operands, with a comma between them")
    if opcode is Opcode.DAT and len(operands) < 2:
        operands.insert(0, Operand(Mode.IMMEDIATE, 0, word))
    while len(operands) < 2:
        operands.append(Operand(dialect.missing_b, 0, word))
    a, b = operands
    if modifier is None:
        modifier = dialect.default_modifier(opcode, a.mode, b.mode)
    instruction = Instruction(opcode, modifier, a.mode, a.value % size, b.mode, b.value % size)
    return Resolved(instruction, statement, dot, a, b)


def _refuse_missing_comma(word: Token, may_have_one: bool, tokens: Tokens, operand: Tokens) -> None:
    """Raise StatementError for two operands with only a blank between them, as ICWS'86 allowed."""
    if not 1 < len(operand) <= _MAX_QUOTED_TOKENS:
        return
    starts = [at for at in outside_brackets(operand.texts, "()[]") if _starts_operand(operand, at)]
    # Where one operand is enough, `jmp top <5` is a comparison, and pMARS reads `jmp 1 2` as `jmp 12`.
    if len(starts) == 1 and (not may_have_one or operand.texts[starts[0]] in "#$@{}"):
        modifier = "".join(tokens.texts[: len(tokens) - len(operand)])
        a, b = operand[: starts[0]].as_text(), operand[starts[0] :].as_text()
        raise StatementError(
            operand[starts[0]],
            f"a comma is missing between the operands: write {quoted(f'{word.text}{modifier} {a}, {b}')}",
        )


def _modifier(tokens: Tokens) -> Modifier:
    wanted = "a modifier (A, B, AB, BA, F, X or I) must follow the dot"
    if len(tokens) == 1:
        raise StatementError(tokens[0], wanted)
    if (name := tokens.texts[1].upper()) not in Modifier.__members__:
        raise StatementError(tokens[1], f"{wanted}, not {quoted(tokens.texts[1])}")
    return Modifier[name]


def _split(tokens: Tokens, at_blanks: bool) -> list[Tokens]:
    """Split into at most two operands, none of them empty."""
    texts = tokens.texts
    commas = list(islice((at for at in outside_brackets(texts, "[]") if texts[at] == ","), 2))
    if len(commas) > 1:
        raise StatementError(tokens[commas[1]], "an instruction has at most two operands")
    if commas:
        parts = [tokens[: commas[0]], tokens[commas[0] + 1 :]]
        if at_blanks and parts[0] and not parts[1]:
            return _split(parts[0], at_blanks)
        if not all(parts):
            raise StatementError(
                tokens[commas[0]], f"an operand is missing {'after' if parts[0] else 'before'} this comma"
            )
        return parts
    if at_blanks and (
        starts := [at for at in outside_brackets(texts, "()[]") if _starts_operand(tokens, at)]
    ):
        if len(starts) > 1:
            raise StatementError(tokens[starts[1]], "an instruction has at most two operands")
        return [tokens[: starts[0]], tokens[starts[0] :]]
    return [tokens] if tokens else []


def outside_brackets(texts: list[str], brackets: str) -> Iterator[int]:
    """The indexes of the tokens that are not inside one of these brackets."""
    depth = 0
    for index, text in enumerate(texts):
        if depth <= 0:
            yield index
        if text in DEPTH and text in brackets:
            depth += DEPTH[text]


def _starts_operand(tokens: Tokens, index: int) -> bool:
    """Whether a blank here separates operands: `a -1` is two, `a - 1` and `a-1` are one."""
    token, previous = tokens[index], tokens.texts[index - 1]
    if not index or not token.spaced or (kind_of(previous) is SYMBOL and previous not in ")]"):
        return False
    if token.text in ("+", "-", "*"):
        return index + 1 < len(tokens) and not tokens[index + 1].spaced
    return token.kind is not SYMBOL or token.text in MODES or token.text in "(["


def _operand(tokens: Tokens, here: int, names: Names) -> Operand:
    """Evaluate an operand. An error is reported and not raised, so that the other operand is checked too."""
    first = tokens[0]
    expression = tokens[1:] if first.text in MODES else tokens
    value = 0
    try:
        if not expression:
            raise StatementError(first, f"a value is missing after '{first.text}'")
        value = names.value(expression, here, "operand")
    except StatementError as error:
        names.report.error(error.token, error.message)
    return Operand(MODES.get(first.text, Mode.DIRECT), value, first)
