"""Changes to a few rows of a source, and making them in a text that the player has edited since."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

from corewin_py.redcode.editing.lines import common_start, follow_lines
from corewin_py.redcode.files import split_lines, with_line_feeds
from corewin_py.redcode.tunable.written import keep_column


class Change(NamedTuple):
    """Rows that are replaced together, from `line` on. They have no line ends."""

    line: int  # from 1
    old: tuple[str, ...]
    new: tuple[str, ...]

    def summary(self) -> str:
        """The new code, on one line."""
        return code_summary(self.new)

    def rows(self) -> list[tuple[int, str, str]]:
        """The number, the old text and the new text of each row that differs."""
        pairs = enumerate(zip_longest(self.old, self.new, fillvalue=""), self.line)
        return [(line, old, new) for line, (old, new) in pairs if old != new]


def code_summary(rows: Iterable[str]) -> str:
    """Rows of code on one line, without their comments."""
    return " / ".join(" ".join(words) for words in _words(rows) if words)


def change_between(old: str, new: str) -> Change:
    """The rows from the first that differs to the last. It has none if the texts are equal."""
    before, after = old.split("\n"), new.split("\n")
    head = common_start(before, after)
    tail = common_start(before[head:][::-1], after[head:][::-1])
    return Change(head + 1, tuple(before[head : len(before) - tail]), tuple(after[head : len(after) - tail]))


def apply_changes(source: str, changes: Iterable[Change], text: str) -> tuple[str, list[Change]]:
    """Make changes to `source` in `text`, a later version of it, and keep that one's line ends.

    Also returns the changes that were left out, because the player has edited or deleted their code.
    """
    rows, missed = split_lines(text), list[Change]()
    lines = follow_lines(source, with_line_feeds(text))
    for change in sorted(changes, reverse=True):
        # Rows that are already swapped seem to have moved, so their neighbours are asked too.
        offsets = (offset for offset in (0, -1, len(change.old)) if change.line + offset in lines)
        for first in (lines[change.line + offset] - offset - 1 for offset in offsets):
            found = rows[first : first + len(change.old)]
            now = tuple(row.rstrip("\r\n") for row in found)
            if new := _merged(change, now):
                ends = [row[len(content) :] for row, content in zip(found, now, strict=True)][-len(new) :]
                rows[first : first + len(found)] = map(str.__add__, new, ends)
                break
        else:
            missed.insert(0, change)
    return "".join(rows), missed


def _merged(change: Change, now: tuple[str, ...]) -> tuple[str, ...] | None:
    """The new rows, with the comments as they are now. None if the code is neither the old nor the new."""
    if now == change.old:
        return change.new
    if _words(now) == _words(change.new):
        return now
    if _words(now) != _words(change.old):
        return None
    return tuple(
        _code(new) + keep_column(_code(row), _code(new), row[len(_code(row)) :])
        for row, new in zip(now, change.new, strict=False)
    )


def _code(row: str) -> str:
    return row.partition(";")[0].rstrip()


def _words(rows: Iterable[str]) -> list[list[str]]:
    return [_code(row).split() for row in rows]
