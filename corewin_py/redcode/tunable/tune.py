"""The `;tune` comment, which marks an EQU for the optimiser, and the edits that go with it.

Every function takes a source's text. An edit returns new text that differs only where it must, so line ends
and layout are kept. The source need not assemble.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from operator import index
from typing import SupportsIndex

from corewin_py.base.wording import did_you_mean, quoted
from corewin_py.redcode.assembler.stages import Assembly, run_stages
from corewin_py.redcode.diagnostics import AssemblyError, Diagnostic
from corewin_py.redcode.editing.analysis import equ_values
from corewin_py.redcode.expressions.tokens import NUMBER, WORD, Token, Tokens, tokenize
from corewin_py.redcode.files import LINE_END, split_lines
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.tunable.ranges import TuneError, parse_range

# It runs to the next `;`, so that an ordinary comment can share the line.
_MARK = re.compile(r";(?P<gap>[^\S\r\n]*)tune\b(?P<range>[^;\r\n]*)", re.IGNORECASE)
_MARK_COLUMN = 24


@dataclass(frozen=True)
class Constant:
    """An EQU whose text can be rewritten: it has one line, and its name is written out in the source."""

    name: str
    line: int  # from 1
    text: str
    value: int | None  # None unless the text is the same number wherever it is used
    tune: str | None  # what follows `;tune`: empty for a bare mark, and None without a mark


def find_constants(text: str, rules: Rules) -> list[Constant]:
    """The source's EQUs, in order."""
    return list(_Document(text, rules).constants.values())


def tuned_ranges(text: str, rules: Rules, options: Sequence[str] = ()) -> dict[str, Sequence[int]]:
    """The values to try for each constant that has a `;tune` comment or is named in `options`.

    An option is `NAME=RANGE` or `NAME`, as given to `--tune`, and overrides that constant's comment. Raises
    TuneError for a bad option, and AssemblyError, with lines and columns, for bad comments.
    """
    document = _Document(text, rules)
    ranges = {}
    for option in options:
        name, _, wanted = map(str.strip, option.partition("="))
        ranges[document.constant(name).name] = document.parse_range(wanted)
    errors = document.misplaced_marks()
    for name, constant in document.constants.items():
        if constant.tune is not None and name not in ranges:
            try:
                ranges[name] = document.parse_range(constant.tune)
            except TuneError as error:
                errors.append(document.mark_error(document.mark_line(name), str(error)))
    if errors:
        raise AssemblyError(sorted(errors, key=lambda error: error.line))
    return {name: ranges[name] for name in document.constants if name in ranges}


def set_values(text: str, rules: Rules, values: Mapping[str, SupportsIndex]) -> str:
    """Rewrite the values of these EQUs. Raises TuneError for an unknown name."""
    document = _Document(text, rules)
    rows = document.rows
    # Last first, so that joining the rows of a continued value does not move those still to be edited.
    for name in sorted(values, key=lambda name: document.constant(name).line, reverse=True):
        if document.constant(name).text == (new := f"{index(values[name]):d}"):
            continue
        first, last = document.value_tokens(name)[0], document.value_tokens(name)[-1]
        before, after = rows[first.line - 1][: first.column - 1], rows[last.line - 1][_end(last) :]
        gap = len(after) - len(after.lstrip(" "))
        if after[gap : gap + 1] == ";" and gap > 1:  # The comment stays in its column.
            after = " " * max(1, _end(last) + gap - len(before + new)) + after[gap:]
        rows[first.line - 1 : last.line] = [before + " " * before[-1:].isalpha() + new + after]
    return "".join(rows)


def set_tune(text: str, rules: Rules, name: str, wanted: str | None = "") -> str:
    """Give an EQU the comment `;tune WANTED`, or with None remove it. Raises TuneError."""
    document = _Document(text, rules)
    line = document.mark_line(document.constant(name).name)
    row = document.rows[line - 1]
    content = row.rstrip("\r\n")
    if mark := document.mark(line):
        before, after = content[: mark.start()], content[mark.end() :]
    elif wanted is None:
        return text
    else:
        before, semicolon, comment = content.partition(";")
        after = semicolon + comment
        if not after:
            before = before.rstrip() + " " * max(1, _MARK_COLUMN - len(before.rstrip().expandtabs()))
    if wanted is None:
        new = before + after if after else before.rstrip()
    else:
        document.parse_range(wanted := " ".join(wanted.split()))
        new = before + f";tune {wanted}".rstrip() + (f" {after}" if after else "")
    document.rows[line - 1] = new + row[len(content) :]
    return "".join(document.rows)


def literal_at(text: str, line: int, column: int) -> Token | None:
    """The number in the code at or just before this position. Lines and columns count from 1."""
    row = "".join(split_lines(text)[line - 1 : line])
    numbers = (token for token in tokenize(row.partition(";")[0], line) if token.kind is NUMBER)
    return next((token for token in numbers if token.column <= column <= _end(token) + 1), None)


def tune_literal(
    text: str, rules: Rules, line: int, column: int, name: str | None = None, wanted: str = ""
) -> tuple[str, str]:
    """Turn the number at a position into an EQU with a `;tune` comment. Returns the new text and the name.

    A number that is already the whole of an EQU only gets the comment. Raises TuneError.
    """
    document = _Document(text, rules)
    literal = literal_at(text, line, column)
    if literal is None or line not in document.assembly.source.rows:
        raise TuneError("put the cursor on a number in the warrior's code")
    for constant in document.constants.values():
        if constant.line == line and constant.text.lstrip("+-") == literal.text:
            return set_tune(text, rules, constant.name, wanted or constant.tune or ""), constant.name
    name = document.new_name(name)
    rows, row = document.rows, document.rows[line - 1]
    before, after = row[: literal.column - 1], row[_end(literal) :]
    rows[line - 1] = before + name + " " * after[:1].isalpha() + after
    newline = match[0] if (match := LINE_END.search(text)) else "\n"
    rows.insert(document.line_for_new_equ(line) - 1, f"{name:7} equ     {literal.text}{newline}")
    new = "".join(rows)
    after_edit = _Document(new, rules)
    if name not in after_edit.constants or after_edit.assembly.outcome() != document.assembly.outcome():
        raise TuneError("this number cannot become an EQU without changing the warrior")
    return set_tune(new, rules, name, wanted), name


def _end(token: Token) -> int:
    """The index in its row just past the token."""
    return token.column - 1 + token.length


class _Document:
    """A source's rows, and where its EQUs and `;tune` comments are."""

    def __init__(self, text: str, rules: Rules) -> None:
        self.rules = rules
        self.rows = split_lines(text)
        self.assembly: Assembly = run_stages(text, rules, 2, 1)
        self._equs = self.assembly.names.equs
        self._values = {
            name: value for name, value in equ_values(self.assembly.names).items() if value is not None
        }
        self.constants: dict[str, Constant] = {}
        # Labels before an EQU are further names for it. Only the last is listed, since they share one value.
        for name in {id(equ.lines): name for name, equ in self._equs.items()}.values():
            equ = self._equs[name]
            tokens = equ.lines[0].tokens
            if (
                len(equ.lines) == 1
                and tokens
                and all(map(self._is_written, (equ.token, tokens[0], tokens[-1])))
            ):
                mark = self.mark(self.mark_line(name))
                wanted = mark["range"].strip() if mark else None
                self.constants[name] = Constant(
                    name, tokens[0].line, tokens.as_text(), self._values.get(name), wanted
                )

    def constant(self, name: str) -> Constant:
        if name in self.constants:
            return self.constants[name]
        if name in self._equs:
            raise TuneError(f"{quoted(name)} cannot be tuned: it is not a one-line EQU with its own value")
        raise TuneError(f"there is no EQU named {quoted(name)}{did_you_mean(name, self.constants)}")

    def value_tokens(self, name: str) -> Tokens:
        return self._equs[name].lines[0].tokens

    def parse_range(self, wanted: str) -> Sequence[int]:
        return parse_range(wanted, self.rules, self._values)

    def mark_line(self, name: str) -> int:
        return self.value_tokens(name)[-1].line

    def mark(self, line: int) -> re.Match[str] | None:
        """The `;tune` comment on a line. With a blank after the `;`, it is prose unless it is valid."""
        mark = _MARK.search(self.rows[line - 1])
        if mark and mark["gap"] and ".." not in mark["range"]:
            try:
                self.parse_range(mark["range"])
            except TuneError:
                return None
        return mark

    def mark_error(self, line: int, message: str) -> Diagnostic:
        mark = self.mark(line)
        assert mark is not None
        return Diagnostic(line, mark.start() + 1, message, length=len(mark[0].rstrip()))

    def misplaced_marks(self) -> list[Diagnostic]:
        """Errors for `;tune` comments on an instruction or on a line of their own."""
        expansion = self.assembly.expansion
        statements = {statement.rows[-1] for statement in expansion.statements}
        prose = expansion.skipped_rows().union(
            range((expansion.end_row or len(self.rows)) + 1, len(self.rows) + 1)
        )
        return [
            self.mark_error(
                line, ";tune must follow an EQU on the same line, as in 'STEP equ 20 ;tune 4..100'"
            )
            for line, row in enumerate(self.rows, 1)
            if line in self.assembly.source.rows
            and line not in prose
            and (mark := _MARK.search(row))
            and not mark["gap"]
            and (line in statements or not row[: mark.start()].strip())
        ]

    def new_name(self, name: str | None) -> str:
        """The name if it is free, or for None one that is."""
        used = {word for row in self.rows for word in tokenize(row.partition(";")[0]).words()}
        if name is None:
            return next(each for number in count(1) if (each := f"CONST{number}") not in used)
        if [(token.text, token.kind) for token in tokenize(name)] != [(name, WORD)]:
            raise TuneError(f"{quoted(name)} is not a name: use letters, digits and _, and no digit first")
        if (
            name in used
            or name in {*self.rules.constants(), "CURLINE"}
            or self.assembly.names.is_reserved(name)
        ):
            raise TuneError(f"the name {quoted(name)} is already in use")
        return name

    def line_for_new_equ(self, used_on: int) -> int:
        """Just after the EQUs that the code starts with, or before them if one of them will use it."""
        leading: list[int] = []
        for line in range(self.assembly.source.rows.start, used_on + 1):
            words = tokenize(self.rows[line - 1].partition(";")[0].strip("\ufeff")).texts
            if "EQU" in map(str.upper, words[:3]) and words[-1] != "\\":
                leading.append(line)
            elif words:
                return leading[-1] + 1 if leading else line
        return leading[0]

    def _is_written(self, token: Token) -> bool:
        return self.rows[token.line - 1].startswith(token.text, token.column - 1)
