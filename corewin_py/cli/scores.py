"""A match's scores as pMARS prints them."""

from collections.abc import Sequence

from corewin_py.redcode.warrior import Warrior

# For each warrior: its survivals with 1, 2, ... survivors, then its deaths.
Tally = Sequence[Sequence[int]]

_PMARS_VERSION = 94
_HAS_DEBUGGER = 1
_NO_ANSWER = 255


def ranking(scores: Sequence[int], by_score: bool) -> list[int]:
    """The warriors in the order in which they are listed."""
    return sorted(range(len(scores)), key=lambda index: -scores[index] if by_score else index)


def score_lines(
    warriors: Sequence[Warrior], scores: Sequence[int], tally: Tally, order: list[int]
) -> list[str]:
    lines = []
    for index in order:
        lines.append(f"{warriors[index].name} by {warriors[index].author} scores {scores[index]}")
        if len(warriors) > 2:
            lines.append(f"  Results: {_numbers(*tally[index])}")
    if len(warriors) == 2:
        first, second = (tally[index] for index in order)
        lines.append(f"Results: {_numbers(first[0], second[0], first[1])}")
    return lines


def koth_lines(scores: Sequence[int], tally: Tally) -> list[str]:
    if len(scores) == 2:
        return [_numbers(wins, ties) for wins, ties, _ in tally]
    return [_numbers(score, *counts) for score, counts in zip(scores, tally, strict=True)]


def query_status(query: int, scores: Sequence[int], order: list[int]) -> int:
    """The exit status that `-Q` asks for."""
    answers = {place: scores[index] for place, index in enumerate(order[:99], 1)}
    answers |= {place: index + 1 for place, index in enumerate(order[:99], 101)}
    return (answers | {1000: _PMARS_VERSION, 1001: _HAS_DEBUGGER}).get(query, _NO_ANSWER)


def _numbers(*numbers: int) -> str:
    return " ".join(map(str, numbers))
