"""Matches the lines of a text with those of an edited version."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher, get_close_matches

# Matching is quadratic, and runs on a keystroke.
_MAX_LINES = 2000
_MAX_PAIRS = 400


def follow_lines(old: str, new: str) -> dict[int, int]:
    """The new number of each old line that is still there, changed or not. Lines count from 1."""
    before, after = old.split("\n"), new.split("\n")
    head = common_start(before, after)
    tail = common_start(before[head:][::-1], after[head:][::-1])
    removed, added = before[head : len(before) - tail], after[head : len(after) - tail]
    pairs = [(i, i) for i in range(head)]
    if max(len(removed), len(added)) <= _MAX_LINES:
        for _, i, i_end, j, j_end in SequenceMatcher(None, removed, added).get_opcodes():
            pairs += [(head + i + a, head + j + b) for a, b in _pair(removed[i:i_end], added[j:j_end])]
    pairs += [(len(before) - i, len(after) - i) for i in range(1, tail + 1)]
    return {i + 1: j + 1 for i, j in pairs}


def _pair(removed: list[str], added: list[str]) -> Iterator[tuple[int, int]]:
    """Pair removed lines with added ones: in order if there are as many, or else by similarity."""
    if len(removed) == len(added):
        yield from enumerate(range(len(added)))
    elif len(removed) * len(added) <= _MAX_PAIRS:
        removed, added = (
            [" ".join(line.partition(";")[0][:200].split()) for line in it] for it in (removed, added)
        )
        taken = 0
        for index, line in enumerate(removed):
            for like in get_close_matches(line, added[taken:], n=1):
                taken = added.index(like, taken) + 1
                yield index, taken - 1


def common_start(first: Sequence[str], second: Sequence[str]) -> int:
    """How many lines, or characters, at the start are the same in both."""
    differences = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
