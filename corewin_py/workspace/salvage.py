"""Parsing TOML, statement by statement if the file as a whole is damaged."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

from corewin_py.redcode.files import CTRL_Z
from corewin_py.redcode.limits import MAX_ERRORS

Table = dict[str, Any]

_HEADER = re.compile(r"\s*(\[\[?)\s*(\w+(?:\.\w+){0,8})\s*\]\]?\s*(#.*)?")
_STATEMENT = re.compile(r"\[|\s*\w+\s*=")
# tomllib's time and memory grow with the square of a dotted key's length.
_MAX_DOTS = 16
_KEY = r"""(?:[\w-]+|"(?:[^"\\]|\\.)*"|'[^']*')"""
_DEEP_KEY = re.compile(rf"(?:^|[{{,\[])\s*{_KEY}(?:\s*\.\s*{_KEY}){{{_MAX_DOTS}}}")
_STRING_OR_NO_BREAK = re.compile(r"""("(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?)|\xa0""")


def parse(text: str) -> tuple[Table, list[int]]:
    """The document, and the numbers of the lines left out. With too many of those, the document is empty."""
    text = text.partition(CTRL_Z)[0]
    if "\xa0" in text:  # Text copied from a web page or a mail may have no-break spaces.
        text = _STRING_OR_NO_BREAK.sub(lambda match: match[1] or " ", text)
    lines = text.split("\n")
    if (document := _load(lines)) is not None:
        return document, []
    document = {}
    damaged: list[int] = []
    table: Table = document
    for number, statement in _statements(lines):
        if len(damaged) > MAX_ERRORS:
            return {}, damaged
        if statement[0].startswith("["):
            opened = _open_table(document, statement[0])
            # The keys under a damaged heading must not land in the table before it.
            table = {} if opened is None else opened
            if opened is None:
                damaged.append(number)
            elif _load(statement[1:]) is None:
                damaged.append(number + 1)
        elif (values := _load(statement)) is not None and not values.keys() & table.keys():
            table.update(values)
        elif values is None and (values := _load(statement[:1])) is not None:
            table.update(values)
            damaged.append(number + 1)
        else:
            damaged.append(number)
    return document, damaged


def _load(lines: list[str]) -> Table | None:
    if any(_is_too_deep(line) for line in lines if line.count(".") >= _MAX_DOTS):
        return None
    try:
        document = tomllib.loads("\n".join(lines))
        repr(document)  # Fails for a hexadecimal number too long for Python to print or save.
    except (ValueError, RecursionError):
        return None
    return document


def _is_too_deep(line: str) -> bool:
    return not line.lstrip().startswith("#") and _DEEP_KEY.search(line) is not None


def _statements(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each heading or `key = value`, with the lines that continue it."""
    starts = [index for index, line in enumerate(lines) if index == 0 or _STATEMENT.match(line)]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        yield start + 1, lines[start:end]


def _open_table(document: Table, heading: str) -> Table | None:
    match = _HEADER.fullmatch(heading)
    if match is None or _load([heading]) is None:
        return None
    table: Table = {}
    *parents, name = match[2].split(".")
    for parent in parents:
        if not isinstance(document := document.setdefault(parent, {}), dict):
            return None
    if match[1] == "[":
        return table if document.setdefault(name, table) is table else None
    if not isinstance(document.setdefault(name, []), list):
        return None
    document[name].append(table)
    return table
