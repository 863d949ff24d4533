"""Finds the markers with which other optimisers ask for a constant, and gives their `;tune` equivalents.

They are `!`, `!%100`, `!(4..100)`, `!(4..100, 2)` and `![4, 8, 12]`. Any may end in a start such as `:20`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

from corewin_py.redcode.assembler.report import Report, StatementError
from corewin_py.redcode.expressions.tokens import Token, Tokens

_PART = r"(?:[^.,;()\[\]]|\([^.,;()]{1,40}\)){1,40}"
_MARKER = re.compile(
    rf"""!(?: \s* (?: \( (?P<low>{_PART}) \.\. (?P<high>{_PART}) (?: , (?P<step>{_PART}) )? \)
    | \[ (?P<listed>[^;\[\]]{{1,2000}}) \]
    | % \s* (?P<modulus>\w{{1,40}}) ) )?
    (?: \s* : \s* (?P<start>-?\w{{1,40}}) )?""",
    re.VERBOSE,
)
_EQU = re.compile(r"(?i)\s*+(?:(?P<name>\w++):?\s++)?equ\s*+")
_END_OF_CODE = re.compile(r"\s*+(?:;|$)")
_SIGN = re.compile(r"\s*+[-+]")
_NO_VALUE = ("", "*", "/", "%", ")", "]", ",")
_MAX_CHECKED = 100  # of the `!` in one expression


@dataclass(frozen=True)
class Marker:
    """A marker at `row[start:end]` of a line, and the EQU that means the same.

    If the marker is not the whole of an EQU, that EQU `is_new`, and its name goes in the marker's place.
    """

    line: int
    start: int
    end: int
    name: str
    is_new: bool
    tuned_value: str  # such as `4 ;tune 4..100`


@dataclass
class Markers:
    """The markers found so far in a source's text."""

    text: str = ""
    has_vectors: bool = False
    found: dict[tuple[int, int], Marker] = field(default_factory=dict)

    def check(self, tokens: Tokens, report: Report, is_operand: bool) -> None:
        """Report the markers in an expression. Raises StatementError for the first."""
        errors = []
        for at in [at for at, text in enumerate(tokens.texts) if text == "!"][:_MAX_CHECKED]:
            token, following = tokens[at], "".join(tokens.texts[at + 1 : at + 2])
            row = "".join(self._rows[token.line - 1 : token.line])
            if not (match := _MARKER.match(row, token.column - 1)) or (match["listed"] and self.has_vectors):
                continue
            if match[0] == "!" and following not in _NO_VALUE:
                # `!` means "not", but nobody types `!+2` for that, nor `step+1` with `step equ !`.
                is_typed = _SIGN.match(row, match.end()) or _END_OF_CODE.match(row, match.end())
                if not (is_operand and is_typed and following in ("+", "-")):
                    continue
                if following == "-" and not _EQU.match(row):
                    report.warning(
                        token, "this '!' means \"not\"; for a constant to tune, use an EQU with ;tune"
                    )
                    continue
            errors.append(self._error(token, match))
        for error in errors[1:]:
            report.error(error.token, error.message)
        if errors:
            raise errors[0]

    def _error(self, token: Token, match: re.Match[str]) -> StatementError:
        row, start = match.string, match.start()
        if match["modulus"] and row[max(0, start - 40) : start].rstrip().endswith(("*", "/", "%")):
            match = _MARKER.match(row, start, start + 1) or match  # In `4*!%10` the product is reduced.
        if (key := (token.line, start)) not in self.found:
            equ = _EQU.fullmatch(row, 0, start) if _END_OF_CODE.match(row, match.end()) else None
            name = equ["name"] if equ else None
            self.found[key] = Marker(
                *key, match.end(), name or next(self._new_names), not name, _tuned_value(match)
            )
        marker = self.found[key]
        how = f"above, and {marker.name} in its place" if marker.is_new else "instead"
        return StatementError(
            token.with_text(match[0], token.moved(token.line, match.end())),
            f"'{match[0]}' marks a constant for another optimiser; "
            f"write '{marker.name} equ {marker.tuned_value}' {how}",
        )

    @cached_property
    def _rows(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _new_names(self) -> Iterator[str]:
        used = set(re.findall(r"CONST[0-9]+", self.text))
        return (name for number in count(1) if (name := f"CONST{number}") not in used)


def _tuned_value(marker: re.Match[str]) -> str:
    first, values = "1", ""
    if marker["low"]:
        first = marker["low"].strip()
        values = f"{first}..{marker['high'].strip()}" + (
            f" by {marker['step'].strip()}" if marker["step"] else ""
        )
    elif marker["listed"]:
        listed = [each.strip() for each in marker["listed"].split(",")]
        first, values = listed[0], ", ".join(listed)
    elif modulus := marker["modulus"]:
        values = f"0..{int(modulus) - 1 if modulus.isdecimal() else modulus + '-1'}"
    return f"{marker['start'] or first} ;tune {values}".rstrip()
