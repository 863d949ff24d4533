"""Format Document: puts labels in column 1 and aligns opcodes, operands and comments.

Only blanks change, and every line keeps its number. Prose, whole-line comments, continued lines and lines
that cannot be read stay as they are.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from corewin_py.redcode.assembler.loops import is_prose
from corewin_py.redcode.assembler.names import Names
from corewin_py.redcode.assembler.resolver import outside_brackets
from corewin_py.redcode.assembler.stages import Assembly, run_stages
from corewin_py.redcode.dialect import MODES, PSEUDO_OPS
from corewin_py.redcode.expressions.tokens import WORD, Tokens, tokenize
from corewin_py.redcode.files import split_lines
from corewin_py.redcode.rules import Rules

# Column widths, including the gap. An entry wider than the greatest pushes along only its own line.
_LABEL_WIDTHS = range(8, 17)
_OPCODE_WIDTH = 8
_A_WIDTHS = range(8, 25)
_CODE_WIDTHS = range(24, 57)


@dataclass
class _Columns:
    labels: str
    opcode: str = ""
    a: str = ""  # with its comma, if there is a `b`
    b: str = ""
    comment: str = ""

    def code(self, label_width: int, a_width: int) -> str:
        text = _padded(self.labels, label_width) + self.opcode
        text = _padded(text, label_width + _OPCODE_WIDTH) + self.a
        return (_padded(text, label_width + _OPCODE_WIDTH + a_width) + self.b).rstrip()


def format_source(text: str, rules: Rules) -> str:
    """The source, formatted. It need not assemble. If that would change its meaning, it is unchanged."""
    assembly, rows = run_stages(text, rules, 2, 1), split_lines(text)
    parsed = _parse_rows(rows, assembly)
    label_width = _width((each.labels for each in parsed.values() if each.opcode), _LABEL_WIDTHS)
    # Operands and comments are aligned within each paragraph, so that one long line does not spread them all.
    for _, paragraph in groupby(range(len(rows)), key=lambda index: rows[index].isspace()):
        lines = {index: parsed[index] for index in paragraph if index in parsed}
        a_width = _width((each.a for each in lines.values() if each.b), _A_WIDTHS)
        code = {index: each.code(label_width, a_width) for index, each in lines.items()}
        code_width = _width((f"{code[index]} " for index in lines if lines[index].comment), _CODE_WIDTHS)
        for index, each in lines.items():
            line_end = rows[index][len(rows[index].rstrip("\r\n")) :]
            rows[index] = (_padded(code[index], code_width) + each.comment).rstrip() + line_end
    formatted = "".join(rows)
    return formatted if run_stages(formatted, rules, 2, 1).outcome() == assembly.outcome() else text


def _padded(text: str, width: int) -> str:
    return f"{text} ".ljust(width)


def _width(entries: Iterable[str], allowed: range) -> int:
    return max((len(entry) + 1 for entry in entries if len(entry) + 1 in allowed), default=allowed.start)


def _parse_rows(rows: list[str], assembly: Assembly) -> dict[int, _Columns]:
    """The rows to format, by index."""
    parsed, skipped = {}, assembly.expansion.skipped_rows()
    last_row = assembly.expansion.end_row or assembly.source.rows.stop - 1
    for number in range(assembly.source.rows.start, min(last_row, len(rows)) + 1):
        code, semicolon, comment = rows[number - 1].partition(";")
        is_joined = "\\" in code or (number > 1 and "\\" in rows[number - 2].partition(";")[0])
        tokens = tokenize(code.replace("\ufeff", " "), number)
        if is_joined or "".join(tokens.texts) != "".join(code.split()):
            continue
        if tokens and (columns := _parse(tokens, assembly.names, is_skipped=number in skipped)):
            columns.comment = semicolon + comment
            parsed[number - 1] = columns
    return parsed


def _parse(tokens: Tokens, names: Names, is_skipped: bool) -> _Columns | None:
    """A line's columns, or None to leave it alone, as for prose in a block that a FOR skips."""
    texts = tokens.texts
    start = _label_count(tokens, names)
    if start == len(texts):
        return None if is_skipped else _Columns(tokens.as_text())
    if tokens[start].kind is not WORD:
        return None
    end = start + (3 if texts[start + 1 : start + 2] == ["."] else 1)
    labels, rest, word = tokens[:start].as_text(), tokens[end:], texts[start].upper()
    if is_skipped and (
        " " in labels or (word != "ROF" and is_prose(["+" if each == "," else each for each in rest.texts]))
    ):
        return None
    if not names.is_reserved(word):  # An EQU that holds statements: what follows it is part of the last one.
        return _Columns(labels, tokens[start:].as_text())
    opcode = "".join(texts[start:end])
    comma = next((at for at in outside_brackets(rest.texts, "[]") if rest.texts[at] == ","), None)
    if word in PSEUDO_OPS:
        return _Columns(labels, opcode, rest.as_text())
    if comma is None:
        return _Columns(labels, opcode, _operand(rest))
    return _Columns(labels, opcode, _operand(rest[:comma]) + ",", _operand(rest[comma + 1 :]))


def _label_count(tokens: Tokens, names: Names) -> int:
    """How many tokens at the start of a line belong to labels."""
    for at, token in enumerate(tokens):
        if token.text in (":", "&") or (at and tokens.texts[at - 1] == "&"):
            continue
        equ = names.equs.get(token.text)
        is_equ_in_use = equ is not None and equ.token.line != token.line
        if token.kind is not WORD or names.is_reserved(token.text) or is_equ_in_use:
            return at
    return len(tokens)


def _operand(tokens: Tokens) -> str:
    has_mode = len(tokens) > 1 and tokens.texts[0] in MODES
    return tokens.texts[0] + tokens[1:].as_text() if has_mode else tokens.as_text()
