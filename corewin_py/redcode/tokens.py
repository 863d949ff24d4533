"""Words, numbers and symbols, each with its place in the user's text."""

import re
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from corewin_py.redcode.limits import MAX_NESTING


class Kind(IntEnum):
    """Numbered as the groups of the patterns below."""

    WORD = 1
    NUMBER = 2
    SYMBOL = 3


WORD, NUMBER, SYMBOL = Kind
DEPTH = {"(": 1, "[": 1, ")": -1, "]": -1}

_TOKEN = re.compile(r"([A-Za-z_][A-Za-z0-9_]*)|([0-9]+)|(\S)")
_TOKEN_OR_HEX = re.compile(r"([A-Za-z_][A-Za-z0-9_]*)|([0-9]+|\$[0-9A-Fa-f]+\b)|(\S)")


class Token(NamedTuple):
    """`line`, `column` and `length` say where it was written, also when a macro has changed its text."""

    kind: Kind
    text: str
    line: int
    column: int
    length: int
    spaced: bool = True  # whether a blank comes before it

    def becomes(self, kind: Kind, text: str) -> "Token":
        return Token(kind, text, self.line, self.column, self.length, self.spaced)


def tokenize(text: str, line: int = 1, start: int = 0, *, hexadecimal: bool = False) -> list[Token]:
    """Split a line from index `start` on. A symbol is one character; `$` is one unless `hexadecimal`."""
    kinds = (SYMBOL, WORD, NUMBER, SYMBOL)
    tokens = []
    previous_end, depth = -1, 0
    for match in (_TOKEN_OR_HEX if hexadecimal else _TOKEN).finditer(text, start):
        at, end = match.span()
        tokens.append(
            Token(kinds[match.lastindex or 0], match[0], line, at + 1, end - at, at != previous_end)
        )
        previous_end = end
        if match[0] in DEPTH and (depth := depth + DEPTH[match[0]]) > MAX_NESTING:
            break  # the parser will refuse this bracket, whatever follows
    return tokens


def spell(tokens: Iterable[Token]) -> str:
    """Tokens as text again."""
    return "".join(" " * token.spaced + token.text for token in tokens).lstrip()


def number_tokens(value: int, place: Token) -> list[Token]:
    """A value as the text that takes the place of a name."""
    digits = place.becomes(NUMBER, str(abs(value)))
    return [digits] if value >= 0 else [place.becomes(SYMBOL, "-"), digits]
