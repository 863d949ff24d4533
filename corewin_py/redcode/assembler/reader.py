"""Stage one: finds the Redcode in a text, and splits it into lines of tokens."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from corewin_py.redcode.dialect import Dialect
from corewin_py.redcode.expressions.tokens import Token, Tokens, tokenize
from corewin_py.redcode.files import INSTRUCTION, with_line_feeds

INVISIBLE = "\ufeff\u200b\u2060"
_BLANKS = r"[^\S\n]*"


def _comment(words: str) -> str:
    return rf"(?P<indent>{_BLANKS});(?P<gap>{_BLANKS})(?P<word>(?ai:(?:{words})\b))(?P<rest>[^\n\x1a]*)"


# Patterns skip the rows that do not matter far faster than a loop would.
_HEADER = re.compile("(?m)^" + _comment("redcode|name|author"))
_ROW = re.compile(
    rf"(?m)^(?:(?P<code>{_BLANKS}[^;\s][^;\n]*)(?P<semicolon>;)?|{_comment('assert|break|trace|debug')})"
)
_LAST_JOINED_ROW = re.compile(r"(?m)^(?![^;\n]*\\\n)[^;\n]*(?P<semicolon>;)?")
_END_OF_FILE = re.compile(r"(?m)^[^;\n\x1a]*\x1a")  # Ctrl-Z, as DOS wrote it
_AFTER_MAIL_HEADER = re.compile(rf"(?m)^(?!From |[A-Za-z-]+:|[ \t]{_BLANKS}\S)")
# `from:` and `to:` are likely labels, so only these mark a mail.
_MAIL_ONLY = re.compile(
    r"(?m)^((Subject|Message-I[Dd]|Received|Return-Path|Newsgroups): |From:? [^;\n]*\w@\w)"
)

# A pMARS listing. A line end may be inside the quotes, where pMARS kept the CR of a DOS file.
_LISTING_TITLE = re.compile(
    r'(?mi)^[^\S\n]*Program\s+"(?P<name>.{0,999}?)\n?"\s+\(length\s+(?P<length>[0-9]{1,9})\)'
    r'\s+by\s+"(?P<author>.*)\n?"[^\S\n]*$'
    r"(?:\n\(contact address .*)?"  # in a hill's reply
)
_PSEUDO_OP = re.compile(r"(?mi)^[^\S\n]*+(?:\w++:?[^\S\n]++)?(?:for|equ|end)\b")
_SCORE_LINE = re.compile(r"(?mi)^[^;\n]* scores -?[0-9]+[^\S\n]*$")
_TRACE_FLAG = re.compile(r"(?m)(?<=[0-9\]] {4})T(?=[^\S\n]*$)")


@dataclass
class Line:
    """A line of code, or what follows a directive such as `;assert`."""

    tokens: Tokens
    size: int = 0  # in characters
    rows: range = range(1, 2)  # its line numbers in the source: several if `\` joins them
    directive: Token | None = None

    @cached_property
    def text(self) -> str:
        """The tokens as text. Cached, since many names may share one long EQU."""
        return self.tokens.as_text()

    @cached_property
    def first(self) -> Token | None:
        """The first token. Cached, since a loop asks for it on every pass."""
        return self.directive or next(iter(self.tokens), None)


@dataclass
class Source:
    """The part of a text that is Redcode, and what its headers say."""

    text: str = ""  # the whole text, with line feeds
    start: int = 0  # `text[start:end]` is read as Redcode
    end: int = 0
    name: str = "Unknown"
    author: str = "Anonymous"
    headers: list[re.Match[str]] = field(default_factory=list)  # the `;name` and `;author` lines that count
    tag: str | None = None  # what follows `;redcode`, if there is such a line
    listed_length: int | None = None  # what the title says, if the text is a listing

    @cached_property
    def rows(self) -> range:
        """The numbers of the lines that are read as Redcode."""
        return range(self.line_at(self.start), self.line_at(max(self.end - 1, 0)) + 1)

    def line_at(self, index: int) -> int:
        return self.text.count("\n", 0, index) + 1

    def lines(self) -> Iterator[Line]:
        """The lines of code and directives. Lazy, so that a fatal error does not wait for the whole file."""
        text, at, end = self.text, self.start, self.end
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


def read(text: str, dialect: Dialect) -> Source:
    """Find the Redcode: after any mail header, between the `;redcode` markers, and before a Ctrl-Z."""
    for character in INVISIBLE:
        text = text.replace(character, " ")
    text = with_line_feeds(text).replace("\0", "")
    start = _mail_header_end(text)
    end = ctrl_z.end() - 1 if (ctrl_z := _END_OF_FILE.search(text, start)) else len(text)
    source = Source(text, start, end)
    for match in _HEADER.finditer(text, start, end):
        word, rest = match["word"].lower(), match["rest"].strip()
        if _is_continued(text, source.start, match.start()):
            continue
        if word != "redcode":
            if value := rest.removeprefix(":").strip() if dialect.header_colon else rest:
                setattr(source, word, value)
                source.headers.append(match)
        elif not match["gap"]:
            if source.tag is not None:
                source.end = match.start()
                break
            source.start, source.tag = match.start(), match["rest"].rstrip()
    _narrow_to_listing(source)
    return source


def _narrow_to_listing(source: Source) -> None:
    """If the text is a pMARS listing, take its name and author, and leave out pMARS's other output."""
    title = _LISTING_TITLE.search(source.text, source.start, source.end)
    if title is None:
        return
    if any(code.search(source.text, source.start, title.start()) for code in (INSTRUCTION, _PSEUDO_OP)):
        return  # The title is quoted in an ordinary source, as in a FOR 0 block or after END.
    for field_name in {"name", "author"} - {header["word"].lower() for header in source.headers}:
        setattr(source, field_name, title[field_name].strip() or getattr(source, field_name))
    source.start, source.listed_length = min(title.end() + 1, source.end), int(title["length"])
    for pattern in (_LISTING_TITLE, _SCORE_LINE):
        if after := pattern.search(source.text, source.start, source.end):
            source.end = after.start()
    source.text = _TRACE_FLAG.sub(" ", source.text)


def _mail_header_end(text: str) -> int:
    after = _AFTER_MAIL_HEADER.search(text)
    return after.start() if after and _MAIL_ONLY.search(text, 0, after.start()) else 0


def _is_continued(text: str, start: int, row: int) -> bool:
    """Whether a `\\` joins the row at this index to the one before."""
    return text.endswith("\\\n", start, row) and ";" not in text[text.rfind("\n", 0, row - 1) + 1 : row]


def _joined(rows: str, number: int) -> Line | None:
    """Rows that `\\` continues, as one line whose tokens keep their own rows and columns."""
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
    if match["gap"] and word.text.lower() != "assert" and rest.as_text().lower() not in ("", "off", "static"):
        return None  # "; break out of the loop" is prose.
    return Line(rest, len(text), range(number, number + 1), word)
