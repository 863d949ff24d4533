"""Tokens: words, numbers and symbols, each with its place in the user's text.

A source may hold four million tokens. To save memory, a place is packed into one integer, and a sequence of
tokens is two flat lists. A `Token` object is made only when one is needed.
"""

import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import accumulate, islice, repeat
from operator import or_
from string import ascii_letters, digits
from typing import overload

from corewin_py.redcode.limits import MAX_NESTING


class Kind(Enum):
    WORD = auto()
    NUMBER = auto()
    SYMBOL = auto()


WORD, NUMBER, SYMBOL = Kind

DEPTH = {"(": 1, "[": 1, ")": -1, "]": -1}

_BRACKET = re.compile(r"[][()]")
_KINDS = dict.fromkeys(ascii_letters + "_", WORD) | dict.fromkeys(digits, NUMBER)
_TOKEN = re.compile(r"([A-Za-z_][A-Za-z0-9_]*|[0-9]+|\S)")
_TOKEN_OR_HEX = re.compile(r"([A-Za-z_][A-Za-z0-9_]*|[0-9]+|\$[0-9A-Fa-f]+\b|\S)")

# From its lowest bit, a place holds the column, the line, whether a blank comes before it, and the length as
# written if a macro has changed the text. 23 bits count the characters of the largest source.
_LINE_SHIFT, _LENGTH_SHIFT = 23, 47
_COORDINATE = 2**23 - 1
_SPACED = 2**46
_WHERE = 2**_LENGTH_SHIFT - 1
_LONGEST = 2**17 - 1
_NO_GAP = {"": 0}


def kind_of(text: str) -> Kind:
    return _KINDS.get(text[:1]) or (NUMBER if len(text) > 1 and text[0] == "$" else SYMBOL)


@dataclass(slots=True)
class Token:
    """A token. `line`, `column` and `length` say where it was written, even if a macro changed its text."""

    text: str
    place: int

    @property
    def kind(self) -> Kind:
        return kind_of(self.text)

    @property
    def line(self) -> int:
        return self.place >> _LINE_SHIFT & _COORDINATE

    @property
    def column(self) -> int:
        return self.place & _COORDINATE

    @property
    def length(self) -> int:
        return self.place >> _LENGTH_SHIFT or len(self.text)

    @property
    def spaced(self) -> bool:
        """Whether a blank comes before it."""
        return self.place & _SPACED != 0

    def with_text(self, text: str, last: "Token | None" = None) -> "Token":
        """A token with other text, at the place of this one, or of all from this one to `last`."""
        length = last.column + last.length - self.column if last and last.line == self.line else self.length
        return Token(text, self.place & _WHERE | min(length, _LONGEST) << _LENGTH_SHIFT)

    def spaced_like(self, other: "Token") -> "Token":
        return Token(self.text, self.place & ~_SPACED | other.place & _SPACED)

    def moved(self, line: int, column: int) -> "Token":
        return Token(self.text, self.place & -_SPACED | line << _LINE_SHIFT | column)


START = Token("", 1 << _LENGTH_SHIFT).moved(1, 1)  # for an error about the text as a whole


class Tokens:
    """A compact list of tokens, with only the list methods that the assembler needs."""

    __slots__ = ("places", "texts")

    def __init__(self, texts: list[str] | None = None, places: "array[int] | None" = None) -> None:
        self.texts = texts or []
        self.places = places or array("Q")

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[Token]:
        return map(Token, self.texts, self.places)

    @overload
    def __getitem__(self, at: int) -> Token: ...
    @overload
    def __getitem__(self, at: slice) -> "Tokens": ...
    def __getitem__(self, at: int | slice) -> "Token | Tokens":
        if isinstance(at, slice):
            return Tokens(self.texts[at], self.places[at])
        return Token(self.texts[at], self.places[at])

    def __setitem__(self, at: int, token: Token) -> None:
        self.texts[at], self.places[at] = token.text, token.place

    def __delitem__(self, at: slice) -> None:
        del self.texts[at], self.places[at]

    def append(self, token: Token) -> None:
        self.texts.append(token.text)
        self.places.append(token.place)

    def extend(self, more: "Tokens") -> None:
        self.texts += more.texts
        self.places += more.places

    def pop(self) -> Token:
        return Token(self.texts.pop(), self.places.pop())

    def words(self) -> set[str]:
        """The distinct names among the tokens."""
        return {text for text in set(self.texts) if _KINDS.get(text[0]) is WORD}

    def as_text(self) -> str:
        """The tokens as text, with one blank wherever the source had any."""
        pairs = zip(self.texts, self.places, strict=True)
        return "".join([" " + text if place & _SPACED else text for text, place in pairs]).lstrip()


def tokenize(text: str, line: int = 1, start: int = 0, *, hexadecimal: bool = False) -> Tokens:
    """Split a line from index `start` on. A symbol is one character. `hexadecimal` allows `$ff`."""
    text = text[start : _end(text, start)] if len(text) > MAX_NESTING else text[start:]
    # `pieces` alternates gaps and tokens. The added blank makes the first token spaced and columns 1-based.
    pieces = (_TOKEN_OR_HEX if hexadecimal else _TOKEN).split(" " + text)
    starts = islice(accumulate(map(len, pieces), initial=line << _LINE_SHIFT | start), 1, None, 2)
    blanks = map(_NO_GAP.get, pieces[:-1:2], repeat(_SPACED))
    return Tokens(pieces[1::2], array("Q", map(or_, starts, blanks)))


def _end(text: str, start: int) -> int:
    """The index at which to stop reading: just past a bracket that is nested too deep, which is an error."""
    depth = 0
    for bracket in _BRACKET.finditer(text, start):
        if (depth := depth + DEPTH[bracket[0]]) > MAX_NESTING:
            return bracket.end()
    return len(text)
