"""Renaming a label, an EQU or a FOR's counter wherever it is used."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import quoted
from corewin_py.redcode.assembler.stages import run_stages
from corewin_py.redcode.editing.spans import spans
from corewin_py.redcode.expressions.tokens import WORD, Tokens, tokenize
from corewin_py.redcode.rules import Rules

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_PADDING = re.compile(r"(:?)( {2,})")


class _Word(NamedTuple):
    """A name in the code. A stem is the `name` of `name&i`. `loop` tells which FOR it is the counter of."""

    text: str
    line: int
    column: int
    is_stem: bool
    loop: tuple[int, int] | None = None


class Renaming:
    """The renaming of the `name` at a line and column, which count from 1. Raises Refusal if there is none.

    For a name that `&` makes, such as `tab01` from `tab&i`, it is the stem that is renamed.
    """

    def __init__(
        self, text: str, line: int, column: int, rules: Rules, warriors: int = 2, rounds: int = 1
    ) -> None:
        self._text, self._rules, self._settings = text, rules, (warriors, rounds)
        self._assembly = run_stages(text, rules, warriors, rounds)
        names = self._assembly.names
        self._defined = {*names.labels, *names.equs}
        self._words = [*self._code_words(), *self._range_words()]
        here = (
            each for each in self._words if each.line == line and 0 <= column - each.column <= len(each.text)
        )
        word = next(here, None)
        if word is None or not (word.loop or word.is_stem or word.text in self._defined):
            raise Refusal("Put the cursor on a label or an EQU's name to rename it.")
        self._loop = word.loop
        stems = sorted({each.text for each in self._words if each.is_stem}, key=len, reverse=True)
        made_by = (stem for stem in stems if not word.loop and _is_made_from(stem, word.text))
        stem = word.text if word.is_stem else next(made_by, None)
        self.name, self._is_stem = stem or word.text, stem is not None

    def to(self, new: str) -> str:
        """The text with the new name. Raises Refusal if that is no name, is taken, or changes the warrior."""
        if new == self.name:
            return self._text
        self._check_spelling(new)
        choices = [[each for each in self._words if self._is_use(each)]]
        if self._loop:  # An EQU may use a counter, and so tie together all the loops that have its name.
            choices.append([each for each in self._words if each.text == self.name and not each.is_stem])
        for uses in choices:
            self._check_is_free(new, uses)
            text = self._replaced(uses, new)
            if run_stages(text, self._rules, *self._settings).outcome() == self._assembly.outcome():
                return text
        raise Refusal(f"Renaming {quoted(self.name)} to {quoted(new)} would change the warrior.")

    def _is_use(self, word: _Word) -> bool:
        if self._loop or word.loop:
            return word.loop == self._loop
        if word.is_stem:
            return self._is_stem and word.text == self.name
        return _is_made_from(self.name, word.text) if self._is_stem else word.text == self.name

    def _check_spelling(self, new: str) -> None:
        names = self._assembly.names
        if not _NAME.fullmatch(new):
            raise Refusal(f"{quoted(new)} is not a name: use letters, digits and _, and no digit first.")
        if names.is_reserved(new) or new in names.constants or new == "CURLINE":
            raise Refusal(f"{quoted(new)} is a reserved word.")

    def _check_is_free(self, new: str, uses: Sequence[_Word]) -> None:
        wanted = {(new + each.text.removeprefix(self.name), each.is_stem) for each in uses}
        rows, renamed = range(uses[0].line, uses[-1].line + 1), set(uses)
        for word in self._words:
            in_another_loop = self._loop and word.loop and word.line not in rows
            if (word.text, word.is_stem) in wanted and word not in renamed and not in_another_loop:
                raise Refusal(f"{quoted(word.text)} is already used, on line {word.line}.")
        if not self._is_stem and new in self._defined:
            raise Refusal(f"{quoted(new)} is already used: a FOR makes it with &.")

    def _replaced(self, uses: Sequence[_Word], new: str) -> str:
        lines = self._text.split("\n")
        for word in sorted(uses, key=lambda each: each.column, reverse=True):
            line, start = lines[word.line - 1], word.column - 1
            rest = line[start + len(self.name) :]
            if padding := _PADDING.match(rest):  # What follows keeps its column.
                blanks = max(1, len(padding[2]) + len(self.name) - len(new))
                rest = padding[1] + " " * blanks + rest[padding.end() :]
            lines[word.line - 1] = line[:start] + new + rest
        return "\n".join(lines)

    def _code_words(self) -> Iterator[_Word]:
        """The names in the code and in `;assert` lines, down to END. Prose that a FOR skips is left out."""
        expansion, is_reserved = self._assembly.expansion, self._assembly.names.is_reserved
        skipped = expansion.skipped_rows()
        counters: list[_Word | None] = []  # of the open loops
        labels: list[_Word] = []  # not yet followed by a statement
        for line in self._assembly.source.lines():
            texts = line.tokens.texts
            if expansion.end_row and line.rows.start > expansion.end_row:
                break
            if line.directive and line.directive.text.lower() != "assert":
                continue
            is_code = line.directive or len(texts) == 1 or any(map(is_reserved, texts[: 2 + (":" in texts)]))
            if line.rows.start in skipped and not is_code:
                continue
            keyword = next((at for at, text in enumerate(texts) if is_reserved(text)), len(texts))
            loops = {each.text: each.loop for each in counters if each}
            before, after = (
                [
                    each if each.is_stem else each._replace(loop=loops.get(each.text))
                    for each in self._names_in(part)
                ]
                for part in (line.tokens[:keyword], line.tokens[keyword:])
            )
            labels += before
            statement = "".join(texts[keyword : keyword + 1]).upper()
            if statement == "FOR":
                counter = labels.pop() if labels else None
                if counter and counter.text in self._assembly.names.equs:  # It stands for instructions.
                    labels.append(counter)
                    counter = None
                counters.append(counter and counter._replace(loop=(counter.line, counter.column)))
                labels += filter(None, counters[-1:])
            elif statement == "ROF":
                del counters[-1:]
            if statement or line.directive:
                yield from (*labels, *after)
                labels = []
        yield from labels

    def _range_words(self) -> Iterator[_Word]:
        """The names in the ranges of `;tune` comments."""
        for number, line in enumerate(self._text.split("\n"), 1):
            for span in spans(line, self._rules) if ";tune" in line.lower() else ():
                if span.kind == "directive" and span.text.lower() == "tune":
                    ranges = line[span.end :].partition(";")[0].replace(".", " ")
                    words = self._names_in(tokenize(line[: span.end] + ranges, number, span.end))
                    yield from (each for each in words if each.text in self._assembly.names.equs)

    def _names_in(self, tokens: Tokens) -> Iterator[_Word]:
        texts = tokens.texts
        for at, token in enumerate(tokens):
            is_modifier = texts[at - 1 : at] == ["."]
            if token.kind is WORD and not is_modifier and not self._assembly.names.is_reserved(token.text):
                joined = tokens[at + 1 : at + 3]
                is_stem = (
                    joined.texts[:1] == ["&"]
                    and texts[at - 1 : at] != ["&"]
                    and [each.kind for each in joined if not each.spaced][1:] == [WORD]
                )
                yield _Word(token.text, token.line, token.column, is_stem)


def _is_made_from(stem: str, name: str) -> bool:
    return re.fullmatch(rf"{stem}[0-9]{{2,}}", name) is not None
