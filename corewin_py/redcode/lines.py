"""Which line of an edited text each old line has become."""

from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches

# Matching is quadratic, and runs on a keystroke.
_MOST_LINES = 2000
_MOST_PAIRS = 400


def follow_lines(old: str, new: str) -> dict[int, int]:
    """The new number of each old line that is still there, changed or not. Lines count from 1."""
    before, after = old.split("\n"), new.split("\n")
    head = common_start(before, after)
    tail = common_start(before[head:][::-1], after[head:][::-1])
    gone, come = before[head : len(before) - tail], after[head : len(after) - tail]
    pairs = [(i, i) for i in range(head)]
    if max(len(gone), len(come)) <= _MOST_LINES:
        for _, i, i_end, j, j_end in SequenceMatcher(None, gone, come).get_opcodes():
            pairs += [(head + i + a, head + j + b) for a, b in _pair(gone[i:i_end], come[j:j_end])]
    pairs += [(len(before) - i, len(after) - i) for i in range(1, tail + 1)]
    return {i + 1: j + 1 for i, j in pairs}


def _pair(gone: list[str], come: list[str]) -> Iterator[tuple[int, int]]:
    """Line for line if their number is the same, or else each with the one most like it."""
    if len(gone) == len(come):
        yield from enumerate(range(len(come)))
    elif len(gone) * len(come) <= _MOST_PAIRS:
        gone, come = ([" ".join(line.partition(";")[0][:200].split()) for line in it] for it in (gone, come))
        taken = 0
        for index, line in enumerate(gone):
            for like in get_close_matches(line, come[taken:], n=1):
                taken = come.index(like, taken) + 1
                yield index, taken - 1


def common_start(first: list[str], second: list[str]) -> int:
    differences = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
