"""A warrior as a file to send to a hill: its load file under its author's headers."""

import re

from corewin_py.redcode.assembler.stages import Assembly, run_stages
from corewin_py.redcode.expressions.tokens import tokenize
from corewin_py.redcode.hills import redcode_line
from corewin_py.redcode.listing import load_file
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior

_COMMENT = re.compile(r"\s*;(?P<gap>\s*)(?P<word>[A-Za-z]+)\b(?P<rest>.*)")
# Headers that a hill reads wherever they are. Above the code, any other `;word` is kept as well.
_HEADERS = {"name", "author", "strategy", "kill", "version", "date", "url", "password", "newpasswd"}
_NOT_HEADERS = {"redcode", "break", "trace", "debug", "tune"}


def hill_file(warrior: Warrior, rules: Rules) -> str:
    """The load file, with the source's headers and a `;redcode` tag for these rules."""
    assembly = run_stages(warrior.source, rules, 2, 1)
    headers = _headers(assembly)
    present = {match["word"].lower() for line in headers if (match := _COMMENT.match(line))}
    missing = [f";{word} {getattr(warrior, word)}" for word in ("name", "author") if word not in present]
    # The numbers in a load file are reduced by the core size, so it is right for no other.
    size_check = f";assert CORESIZE == {rules.core_size}"
    if not any("".join(line.split()) == size_check.replace(" ", "") for line in headers):
        headers.append(size_check)
    lines = [redcode_line(rules, assembly.source.tag), *missing, *headers]
    return "\n".join(lines) + "\n" + load_file(warrior, rules)


def _headers(assembly: Assembly) -> list[str]:
    source, headers, above_code = assembly.source, [], True
    skipped = assembly.expansion.skipped_rows()
    last_row = assembly.expansion.end_row or source.rows.stop
    for number, row in enumerate(source.text[source.start : source.end].split("\n"), source.rows.start):
        above_code = above_code and not row.partition(";")[0].strip()
        if not (comment := _COMMENT.match(row)):
            continue
        word = comment["word"].lower()
        if word == "assert":  # The load file has no labels or EQUs, and no FOR to skip an assertion.
            names = tokenize(comment["rest"].partition(";")[0]).words()
            keep = number not in skipped and number <= last_row and names <= assembly.names.constants.keys()
        else:
            keep = word in _HEADERS or (above_code and not comment["gap"] and word not in _NOT_HEADERS)
        if keep:
            headers.append(row.strip())
    return headers
