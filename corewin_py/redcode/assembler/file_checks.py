"""Warnings about a file as a whole: code that is left out, and comments that rename the warrior.

The result is always what pMARS would give. These warnings say so where the author may not expect it.
"""

import re

from corewin_py.base.wording import counted, quoted
from corewin_py.redcode.assembler.expander import Expansion
from corewin_py.redcode.assembler.reader import Source
from corewin_py.redcode.assembler.report import Report
from corewin_py.redcode.expressions.tokens import Token
from corewin_py.redcode.files import INSTRUCTION

_SIGN_OF_A_WARRIOR = re.compile(
    r"(?mi)^[^\S\n]*+(?:end(?:[^\S\n]++\w++)?[^\S\n]*+(?:;|$)|;(?:name|assert)\b)"
)
_MAX_HEADER_WARNINGS = 20


def check_file(source: Source, expansion: Expansion, report: Report) -> None:
    _check_ignored_code(source, expansion, report)
    for word in ("name", "author"):
        headers = [header for header in source.headers if header["word"].lower() == word]
        _check_headers(word, headers[-_MAX_HEADER_WARNINGS:], source, report)
    if source.listed_length not in (None, expansion.length):
        report.warning(
            _line_start(source.rows.start - 1),
            f"the listing gives its length as {source.listed_length}, "
            f"but it has {counted(expansion.length, 'instruction')}",
        )


def _check_ignored_code(source: Source, expansion: Expansion, report: Report) -> None:
    def warn(index: int, message: str) -> None:
        report.warning(_line_start(source.line_at(index)), f"{message}; give each warrior a file of its own")

    text = source.text
    if (code := INSTRUCTION.search(text, 0, source.start)) and _SIGN_OF_A_WARRIOR.search(
        text, 0, source.start
    ):
        warn(code.start(), f"this warrior is ignored, since the code starts on line {source.rows.start}")
    if expansion.end_row is not None:
        after_end = len(text) - len("".join(text.split("\n", expansion.end_row)[expansion.end_row :]))
        code = INSTRUCTION.search(text, after_end, source.end)
        if code and (sign := _SIGN_OF_A_WARRIOR.search(text, after_end, source.end)):
            warn(min(code.start(), sign.start()), "a second warrior after END is ignored")
            return
    if not text.startswith("\x1a", source.end) and INSTRUCTION.search(text, source.end):
        warn(source.end, "a second warrior starts here, and is ignored")


def _check_headers(word: str, headers: list[re.Match[str]], source: Source, report: Report) -> None:
    """Warn if the last `;name` or `;author` line overrides a different one, or is really a sentence."""
    if not headers:
        return
    last = headers[-1]
    value = last["rest"].strip()
    earlier = [each for each in headers if each["rest"].strip() != value and not _is_sentence(each)]
    if not earlier and not _is_sentence(last):
        return
    message = f"this comment sets the warrior's {word} to {quoted(value)}"
    if earlier:
        message += (
            f", replacing {quoted(earlier[-1]['rest'].strip())} (line {source.line_at(earlier[-1].start())})"
        )
    column = last.start("word") - last.start() + 1
    report.warning(
        Token(last["word"], 0).moved(source.line_at(last.start()), column),
        f"{message}; if that is not meant, start it with another word",
    )


def _is_sentence(header: re.Match[str]) -> bool:
    words = header["rest"].split()
    return bool(header["gap"]) and len(words) > 2 and words[0].islower()


def _line_start(line: int) -> Token:
    return Token(";", 0).moved(line, 1)
