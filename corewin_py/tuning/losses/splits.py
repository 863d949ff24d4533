"""Splitting the rounds by a line that ran, a P-space cell, the first mover, the distance or the opponent."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corewin_py.base.tables import Column
from corewin_py.matches.counts import Outcome
from corewin_py.redcode.shape import format_number
from corewin_py.tuning.losses.analysis import Analysis
from corewin_py.tuning.losses.groups import Group
from corewin_py.tuning.losses.lines import line_name, line_text
from corewin_py.tuning.losses.sentences import percent
from corewin_py.tuning.losses.tally import Question, Topic, distance_edges

_LAST_RESULTS = {0: "after a loss", 1: "after a win", 2: "after a tie"}
# A group with fewer rounds than this percentage is not called the best or the worst.
_SMALLEST_SHARE = 2


class Part(NamedTuple):
    """One side of a split. `share` is its percentage of the rounds, and `others` the score of the rest."""

    name: str
    group: Group
    share: float
    score: float
    others: float | None


@dataclass(frozen=True)
class Split:
    """`title` heads the parts' names, and `summary` says what they show."""

    title: str
    parts: Sequence[Part]
    summary: str

    @property
    def columns(self) -> list[Column[Part]]:
        def count(outcome: Outcome, title: str) -> Column[Part]:
            meaning = f"The {title.lower()} among these rounds"
            return Column(title.lower(), title, meaning, lambda row: row.group.counts[outcome], "{:,}")

        return [
            Column("group", self.title, "What these rounds have in common", lambda row: row.name),
            Column("rounds", "Rounds", "The number of rounds", lambda row: row.group.rounds, "{:,}"),
            Column("share", "Share", "Their share of all rounds", lambda row: row.share, "{:.1f}%"),
            count(Outcome.WIN, "Wins"),
            count(Outcome.LOSS, "Losses"),
            count(Outcome.TIE, "Ties"),
            Column("score", "Score", "Your score in these rounds", lambda row: row.score, "{:.1f}"),
            Column("others", "Otherwise", "Your score in all other rounds", lambda row: row.others, "{:.1f}"),
        ]


def by_lines(analysis: Analysis) -> Split:
    """For each line that ran in some rounds but not in all, the rounds in which it ran. They overlap."""
    ran = {line: analysis.groups(Question(Topic.LINE, line))[1] for line in analysis.numbers(Topic.LINE)}
    groups = [
        (line_text(analysis.warrior, line), group)
        for line, group in ran.items()
        if group.rounds < analysis.total.rounds
    ]
    summary = "Each row is the rounds in which a line ran. Lines that always ran, or never, are left out."
    return Split(
        "Line that ran", _parts(analysis, groups), summary if groups else "The same lines always ran."
    )


def by_line(analysis: Analysis, line: int) -> Split:
    """The rounds in which a line ran, or a copy of it, and the rest."""
    groups = analysis.groups(Question(Topic.LINE, line))
    names = {1: "Ran", 0: "Did not run"}
    parts = _parts(analysis, [(name, groups[ran]) for ran, name in names.items() if ran in groups])
    name = line_name(analysis.warrior, line)
    name = name[0].upper() + name[1:]
    if len(parts) == 1:
        return Split(f"Line {line}", parts, f"{name} {'ran in every round' if 1 in groups else 'never ran'}.")
    ran, rest = parts
    summary = (
        f"{name} ran in {percent(ran.share)} of the rounds. You score {ran.score:.0f} in those, "
        f"and {rest.score:.0f} in the rest{_caution(analysis, ran, rest)}."
    )
    return Split(f"Line {line}", parts, summary)


def by_pspace(analysis: Analysis, cell: int) -> Split:
    """Split the rounds by the value that a cell of the warrior's P-space had as each began."""
    rules = analysis.tournament.rules

    def name(value: int) -> str:
        text = format_number(value, rules.core_size, rules.shape)
        return f"{text} ({_LAST_RESULTS.get(value, 'in the first round')})" if cell == 0 else text

    groups = analysis.groups(Question(Topic.PSPACE, cell))
    named = [(name(value), group) for value, group in groups.items()]
    return _ranked(analysis, f"P-space cell {cell}", named, f"when cell {cell} starts as {{}}")


def by_first_mover(analysis: Analysis) -> Split:
    groups = analysis.groups(Question(Topic.FIRST_MOVER))
    named = [(("You", "The opponent")[mover], group) for mover, group in groups.items()]
    parts = _parts(analysis, named)
    if len(parts) == 1:
        return Split("First mover", parts, f"{parts[0].name} always moved first.")
    first, second = parts
    summary = f"You score {first.score:.0f} moving first, and {second.score:.0f} moving second"
    return Split("First mover", parts, f"{summary}{_caution(analysis, first, second)}.")


def by_distance(analysis: Analysis) -> Split:
    """Split the rounds by how far ahead the opponent was loaded; in a volume, how far away."""
    edges, groups = distance_edges(analysis.tournament.rules), analysis.groups(Question(Topic.DISTANCE))

    def name(first: int, end: int) -> str:
        return f"{first} to {end - 1}" if end - first > 1 else str(first)

    named = [(name(*edges[band : band + 2]), group) for band, group in groups.items()]
    return _ranked(analysis, "Distance", named, "at a distance of {}")


def by_opponent(analysis: Analysis) -> Split:
    groups = sorted(analysis.total.split("opponent"), key=lambda group: analysis.score(group.counts))
    named = [(analysis.name(group.values("opponent")[0]), group) for group in groups]
    return _ranked(analysis, "Opponent", named, "against {}")


def _parts(analysis: Analysis, groups: Sequence[tuple[str, Group]]) -> list[Part]:
    def part(name: str, group: Group) -> Part:
        rest = np.subtract(analysis.total.counts, group.counts).tolist()
        share = 100 * group.rounds / analysis.total.rounds
        return Part(
            name, group, share, analysis.score(group.counts), analysis.score(rest) if any(rest) else None
        )

    return [part(*each) for each in groups]


def _ranked(analysis: Analysis, title: str, groups: Sequence[tuple[str, Group]], phrase: str) -> Split:
    """A split whose summary names its worst and its best part, each by filling in `phrase`."""
    parts = _parts(analysis, groups)
    large = [part for part in parts if part.share >= _SMALLEST_SHARE] or parts
    ordered = sorted(large, key=lambda part: part.score)
    worst, best = (
        f"{phrase.format(part.name)}, scoring {part.score:.0f}" for part in (ordered[0], ordered[-1])
    )
    if len(large) == 1:
        return Split(title, parts, f"{percent(large[0].share)} of the rounds are played {worst}.")
    caution = _caution(analysis, ordered[0], ordered[-1], len(large))
    return Split(title, parts, f"You do worst {worst}, and best {best}{caution}.")


def _caution(analysis: Analysis, one: Part, other: Part, parts: int = 2) -> str:
    """A remark if the difference between two of several parts' scores could well be luck."""
    return "; the difference could be luck" if analysis.could_be_luck(one.group, other.group, parts) else ""
