"""Words, numbers and symbols, each with its place in the user's text."""

import re
from enum import IntEnum
from typing import NamedTuple


class Kind(IntEnum):
    """Numbered as the groups of the patterns below."""

    WORD = 1
    NUMBER = 2
    SYMBOL = 3


WORD, NUMBER, SYMBOL = Kind

_TOKEN = re.compile(r"([A-Za-z_][A-Za-z0-9_]*)|([0-9]+)|(\S)")
_TOKEN_OR_HEX = re.compile(r"([A-Za-z_][A-Za-z0-9_]*)|([0-9]+|\$[0-9A-Fa-f]+\b)|(\S)")


class Token(NamedTuple):
    """`line`, `column` and `length` say where it was written, also when a macro has changed its text."""

    kind: Kind
    text: str
    line: int
    column: int
    length: int

    def becomes(self, kind: Kind, text: str) -> "Token":
        return Token(kind, text, self.line, self.column, self.length)

    def touches(self, following: "Token") -> bool:
        """Whether `following` was written directly after this, with no blank between."""
        return self.column + self.length == following.column and self.line == following.line


def tokenize(text: str, line: int = 1, start: int = 0, *, hexadecimal: bool = False) -> list[Token]:
    """Split a line from index `start` on. Every symbol is one character; `$` is a mode unless `hexadecimal`."""
    kinds = (SYMBOL, WORD, NUMBER, SYMBOL)
    return [
        Token(kinds[match.lastindex or 0], match[0], line, match.start() + 1, len(match[0]))
        for match in (_TOKEN_OR_HEX if hexadecimal else _TOKEN).finditer(text, start)
    ]


def number_tokens(value: int, place: Token) -> list[Token]:
    """A value as the text that takes the place of a name."""
    digits = place.becomes(NUMBER, str(abs(value)))
    return [digits] if value >= 0 else [place.becomes(SYMBOL, "-"), digits]
