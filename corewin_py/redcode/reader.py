"""Stage one: text into the lines that count, and the warrior's name and author."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from corewin_py.redcode.dialect import Dialect
from corewin_py.redcode.files import with_line_feeds
from corewin_py.redcode.tokens import Token, Tokens, tokenize

_INVISIBLE = "\ufeff\u200b\u2060"
_BLANKS = r"[^\S\n]*"


def _comment(words: str) -> str:
    return rf"(?P<indent>{_BLANKS});(?P<gap>{_BLANKS})(?P<word>(?ai:(?:{words})\b))(?P<rest>[^\n\x1a]*)"


# The patterns pass over rows that do not count far faster than a loop would.
_HEADING = re.compile("(?m)^" + _comment("redcode|name|author"))
_ROW = re.compile(
    rf"(?m)^(?:(?P<code>{_BLANKS}[^;\s][^;\n]*)(?P<semicolon>;)?|{_comment('assert|break|trace|debug')})"
)
_LAST_JOINED_ROW = re.compile(r"(?m)^(?![^;\n]*\\\n)[^;\n]*(?P<semicolon>;)?")
_END_OF_FILE = re.compile(r"(?m)^[^;\n\x1a]*\x1a")  # Ctrl-Z, as DOS wrote it
_AFTER_HEADER = re.compile(rf"(?m)^(?!From |[A-Za-z-]+:|[ \t]{_BLANKS}\S)")
# `from:` and `to:` are likely labels, so only these mark a mail.
_MAIL_ONLY = re.compile(
    r"(?m)^((Subject|Message-I[Dd]|Received|Return-Path|Newsgroups): |From:? [^;\n]*\w@\w)"
)


@dataclass
class Line:
    """A line of code, or what follows a directive such as `;assert`."""

    tokens: Tokens
    size: int = 0  # in characters
    rows: range = range(1, 2)  # its numbers in the source: several if `\` joins them
    directive: Token | None = None

    @cached_property
    def text(self) -> str:
        """The tokens as text. Cached, since many names may share one long EQU."""
        return self.tokens.spell()

    @cached_property
    def first(self) -> Token | None:
        """Kept, since a loop asks for it on every pass."""
        return self.directive or next(iter(self.tokens), None)


@dataclass
class Source:
    """Lines are read as they are reached, so that a refusal does not wait for the rest of the file."""

    lines: Iterator[Line] = field(default_factory=lambda: iter(()))
    name: str = "Unknown"
    author: str = "Anonymous"
    rows: range = range(0)  # the numbers of the lines that are read as Redcode


def read(text: str, dialect: Dialect) -> Source:
    """Drop comments, mail headers and all outside the `;redcode` markers; join continued lines."""
    for character in _INVISIBLE:
        text = text.replace(character, " ")
    text = with_line_feeds(text).replace("\0", "")
    start = _mail_header_end(text)
    end = ctrl_z.end() - 1 if (ctrl_z := _END_OF_FILE.search(text, start)) else len(text)
    source, marked = Source(), False
    for match in _HEADING.finditer(text, start, end):
        word, rest = match["word"].lower(), match["rest"].strip()
        if _is_continued(text, start, match.start()):
            continue
        if word != "redcode":
            if value := rest.removeprefix(":").strip() if dialect.header_colon else rest:
                setattr(source, word, value)
        elif not match["gap"]:
            if marked:
                end = match.start()
                break
            start, marked = match.start(), True
    source.lines = _lines(text, start, end)
    source.rows = range(text.count("\n", 0, start) + 1, text.count("\n", 0, max(end - 1, 0)) + 2)
    return source


def _mail_header_end(text: str) -> int:
    after = _AFTER_HEADER.search(text)
    return after.start() if after and _MAIL_ONLY.search(text, 0, after.start()) else 0


def _is_continued(text: str, start: int, row: int) -> bool:
    """Whether a `\\` joins the row at this index to the one before."""
    return text.endswith("\\\n", start, row) and ";" not in text[text.rfind("\n", 0, row - 1) + 1 : row]


def _lines(text: str, at: int, end: int) -> Iterator[Line]:
    number, counted = 1, 0
    while match := _ROW.search(text, at, end):
        start, at = match.span()
        number += text.count("\n", counted, start)
        counted, code = start, match["code"]
        if code is None:
            line = _directive(match, number)
        elif code[-1] == "\\" and (last := _LAST_JOINED_ROW.search(text, start, end)):
            at, code = last.end(), text[start : last.end()]
            line = _joined(code[:-1] if last["semicolon"] else code.removesuffix("\\"), number)
        else:
            line = Line(tokenize(code, number), len(code.strip()), range(number, number + 1))
        if line:
            yield line


def _joined(rows: str, number: int) -> Line | None:
    pieces = rows.split("\\\n")
    code, starts = "".join(pieces), [0, *accumulate(map(len, pieces))]
    tokens = tokenize(code)
    for index, token in enumerate(tokens):
        row = bisect_right(starts, token.column - 1) - 1
        tokens[index] = token.moved(number + row, token.column - starts[row])
    return Line(tokens, len(code.strip()), range(number, number + len(pieces))) if tokens else None


def _directive(match: re.Match[str], number: int) -> Line | None:
    text = f"{match['indent']};{match['gap']}{match['word']}{match['rest'].partition(';')[0]}"
    tokens = tokenize(text, number, len(match["indent"]) + 1)
    word, rest = tokens[0], tokens[1:]
    if match["gap"] and word.text.lower() != "assert" and rest.spell().lower() not in ("", "off", "static"):
        return None  # "; break out of the loop" is prose.
    return Line(rest, len(text), range(number, number + 1), word)
