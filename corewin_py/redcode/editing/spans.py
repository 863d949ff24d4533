"""Classifies the pieces of one line, for highlighting, hover and completion. It reports no errors."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from corewin_py.redcode.dialect import dialect_of, words
from corewin_py.redcode.expressions.tokens import NUMBER, WORD, Token, tokenize
from corewin_py.redcode.rules import Rules

LONGEST_LINE = 1000  # text past this column is not classified
_ALSO_OPERATORS = "<>*"

_words = lru_cache(maxsize=4)(words)


class Span(NamedTuple):
    """A piece of a line.

    `kind` is opcode, modifier, mode, pseudo_op, constant, number, label, name, symbol, comment or directive.
    """

    kind: str
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def spans(line: str, rules: Rules) -> Iterator[Span]:
    """The pieces of a line, in order. A directive follows the comment that contains it."""
    code, semicolon, _ = line[:LONGEST_LINE].partition(";")
    previous = None
    for token in tokenize(code):
        previous = Span(_kind(token, previous, rules), token.text, token.column - 1)
        yield previous
    if semicolon:
        yield Span("comment", line[len(code) :], len(code))
        first = next(iter(tokenize(line[:LONGEST_LINE], start=len(code) + 1)), None)
        if first and _is_directive(first, len(code), previous is not None, rules):
            yield Span("directive", first.text, first.column - 1)


def span_at(line: str, index: int, rules: Rules) -> Span | None:
    """The innermost span that holds the character at `index`."""
    return next((span for span in reversed([*spans(line, rules)]) if span.start <= index < span.end), None)


def _is_directive(word: Token, semicolon: int, after_code: bool, rules: Rules) -> bool:
    # After a blank, words such as "break" and "trace" are most often prose.
    close = word.column - 1 == semicolon + 1
    if after_code:
        return close and word.text.lower() == "tune"
    return word.text.lower() in (_words(rules).directives if close else ("name", "author", "assert"))


def _kind(token: Token, previous: Span | None, rules: Rules) -> str:
    known, upper = _words(rules), token.text.upper()
    if token.kind is NUMBER:
        return "number"
    if token.kind is not WORD:
        return "mode" if token.text in known.modes and _starts_operand(token, previous, rules) else "symbol"
    if previous and previous.text == "." and upper in known.modifiers:
        return "modifier"
    if upper in known.opcodes:
        return "opcode"
    if upper in known.pseudo_ops:
        return "pseudo_op"
    if token.text in known.constants:
        return "constant"
    return "name" if previous else "label"


def _starts_operand(token: Token, previous: Span | None, rules: Rules) -> bool:
    if token.text not in _ALSO_OPERATORS or previous is None:
        return True
    follows = previous.kind in ("opcode", "modifier", "pseudo_op") or previous.text == ","
    return follows or (token.spaced and dialect_of(rules).blanks_separate)
