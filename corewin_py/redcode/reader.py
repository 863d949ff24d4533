"""Stage one: text into the lines that count, and the warrior's name and author."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from corewin_py.redcode.dialect import Dialect
from corewin_py.redcode.files import LINE_END
from corewin_py.redcode.tokens import Token, tokenize

_INVISIBLE = re.compile("[\ufeff\u200b\u2060]")
_END_OF_FILE = "\x1a"  # Ctrl-Z, as DOS wrote it
_COMMENT_WORD = re.compile(r"(\s*)([A-Za-z_][A-Za-z0-9_]*)")
_DEBUG_WORDS = ("break", "trace", "debug")
_HEADER_LINE = re.compile(r"From |[A-Za-z-]+:|[ \t]")
# `from:` and `to:` are likely labels, so only these mark a mail.
_MAIL_ONLY = re.compile(r"(Subject|Message-I[Dd]|Received|Return-Path|Newsgroups): |From:? [^;]*\w@\w")


@dataclass
class Line:
    """A line of code, or what follows a directive such as `;assert`. Joined lines end at `last`."""

    number: int
    last: int
    tokens: list[Token]
    size: int  # in characters
    directive: Token | None = None


class _CodeLine(Line):
    """Split into tokens only when it is reached, so that a refusal does not wait for the rest of the file."""

    def __init__(self, number: int, pieces: list[str]) -> None:
        self.number, self.last = number, number + len(pieces) - 1
        self.size = len("".join(pieces).strip())
        self._pieces = pieces

    @cached_property
    def tokens(self) -> list[Token]:  # type: ignore[override]
        tokens = tokenize("".join(self._pieces), self.number)
        if len(self._pieces) > 1:
            starts = [0, *accumulate(map(len, self._pieces))]
            for index, token in enumerate(tokens):
                row = bisect_right(starts, token.column - 1) - 1
                tokens[index] = token._replace(line=self.number + row, column=token.column - starts[row])
        return tokens


@dataclass
class Source:
    lines: list[Line]
    name: str = "Unknown"
    author: str = "Anonymous"


def read(text: str, dialect: Dialect) -> Source:
    """Drop comments, mail headers and all outside the `;redcode` markers; join continued lines."""
    rows = [row.replace("\0", "") for row in LINE_END.split(_INVISIBLE.sub(" ", text))]
    source = Source([])
    marked = False
    for number, pieces, comment in _joined(rows, _mail_header_length(rows)):
        if "".join(pieces).strip():
            source.lines.append(_CodeLine(number, pieces))
        elif len(pieces) == 1 and (match := _COMMENT_WORD.match(comment)):
            if match[2].lower() != "redcode" or match[1]:
                _read_comment(source, number, pieces[0], match, dialect)
            elif marked:
                break
            else:
                marked = True
                source.lines.clear()
    return source


def _mail_header_length(rows: list[str]) -> int:
    length = next((i for i, row in enumerate(rows) if not (row.strip() and _HEADER_LINE.match(row))), 0)
    return length if any(_MAIL_ONLY.match(row) for row in rows[:length]) else 0


def _joined(rows: list[str], first: int) -> Iterator[tuple[int, list[str], str]]:
    """Each line's number, its code (a piece for each row that a `\\` joins) and its comment."""
    pieces: list[str] = []
    for index in range(first, len(rows)):
        code, semicolon, comment = rows[index].partition(";")
        code, ended, _ = code.partition(_END_OF_FILE)
        continued = code.endswith("\\") and not semicolon
        pieces.append(code[:-1] if continued else code)
        if ended or not continued or index == len(rows) - 1:
            yield index + 2 - len(pieces), pieces, "" if ended else comment.partition(_END_OF_FILE)[0]
            pieces = []
        if ended:
            return


def _read_comment(source: Source, number: int, indent: str, match: re.Match[str], dialect: Dialect) -> None:
    word, rest = match[2].lower(), match.string[match.end() :]
    if word in ("name", "author"):
        if value := (rest.strip().removeprefix(":") if dialect.header_colon else rest).strip():
            setattr(source, word, value)
    elif word == "assert" or word in _DEBUG_WORDS:
        text = f"{indent};{match.string.partition(';')[0]}"
        directive, *tokens = tokenize(text, number, len(indent) + 1)
        # "; break out of the loop" is prose.
        if word == "assert" or not match[1] or [t.text.lower() for t in tokens] in ([], ["off"], ["static"]):
            source.lines.append(Line(number, number, tokens, len(text), directive))
