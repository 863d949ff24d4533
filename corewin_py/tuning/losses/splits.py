"""Splitting the rounds by the parts or lines that ran, by P-space, by the start, or by the opponent."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from corewin_py.anatomy.model import Family, PartKind
from corewin_py.base.tables import Column
from corewin_py.base.wording import listed, percent
from corewin_py.matches.counts import Outcome
from corewin_py.redcode.instruction import Mode, Opcode
from corewin_py.redcode.shape import format_number
from corewin_py.tournament import families
from corewin_py.tuning.losses.analysis import Analysis
from corewin_py.tuning.losses.groups import Group
from corewin_py.tuning.losses.lines import line_name, line_text
from corewin_py.tuning.losses.tally import PART_CODES, Question, Topic, distance_edges, run_edges

_LAST_RESULTS = {0: "after a loss", 1: "after a win", 2: "after a tie"}
# A group with fewer rounds than this percentage is not called the best or the worst.
_SMALLEST_SHARE = 2
_NO_PART = "nothing"


class SplitRow(NamedTuple):
    """One side of a split. `share` is its percentage of the rounds, and `others` the score of the rest."""

    name: str
    group: Group
    share: float
    score: float
    others: float | None


@dataclass(frozen=True)
class Split:
    """`title` heads the rows' names, and `summary` says what they show."""

    title: str
    rows: Sequence[SplitRow]
    summary: str
    more_columns: Sequence[Column[SplitRow]] = ()

    @property
    def columns(self) -> list[Column[SplitRow]]:
        def count(outcome: Outcome, title: str) -> Column[SplitRow]:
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
            *self.more_columns,
        ]


def by_part(analysis: Analysis) -> Split:
    """Split the rounds by the parts that they started. For a switcher, by the one that it chose."""
    sets, names = analysis.groups(Question(Topic.PARTS)), ["quickscan attack", *_strategies(analysis)[1:]]

    def name(bits: int) -> str:
        return listed([each for bit, each in enumerate(names) if bits >> bit & 1] or [_NO_PART])

    if is_switcher := analysis.anatomy.family is Family.SWITCHER:
        groups = analysis.groups(Question(Topic.STRATEGY))
        named = [(_strategies(analysis)[number], group) for number, group in groups.items()]
    else:
        named = [(name(bits), group) for bits, group in sets.items()]
    split = _ranked(analysis, "Parts started", sorted(named, key=lambda each: -each[1].rounds), "with {}")
    if is_switcher and len(split.rows) > 1 and len(analysis.tallies) > 1:
        split = replace(split, summary=f"{split.summary} Each part meets its own mix of opponents.")
    if not any(part.kind is PartKind.QUICKSCAN for part in analysis.anatomy.parts):
        return split
    attacked, rest = ([group for bits, group in sets.items() if bits & 1 == bit] for bit in (1, 0))
    attacks = _how_often(analysis, "Your quickscan attacked", _joined(attacked), _joined(rest))
    return replace(split, summary=f"{split.summary} {attacks}" if is_switcher else attacks)


def by_lines(analysis: Analysis, before: int | None = None) -> Split:
    """For each line that ran in some rounds but not in all, the rounds in which it ran. They overlap."""
    ran = {line: _runs(analysis, line, before)[0] for line in analysis.numbers(Topic.LINE)}
    groups = [
        (line_text(analysis.warrior, line), group)
        for line, group in ran.items()
        if 0 < group.rounds < analysis.total.rounds
    ]
    summary = (
        f"Each row is the rounds in which a line {_ran(before)}. Lines that always or never did are left out."
    )
    return Split(
        "Line that ran",
        _rows(analysis, groups),
        summary if groups else f"The same lines always {_ran(before)}.",
    )


def by_line(analysis: Analysis, line: int, before: int | None = None) -> Split:
    """The rounds in which a line ran, or a copy of it, and the rest. `before` is one of `run_edges`."""
    ran, late, never = _runs(analysis, line, before)
    names = _ran(before).capitalize(), "Ran later" if before else "Only stray processes ran it", "Did not run"
    named = [(name, group) for name, group in zip(names, (ran, late, never), strict=True) if group.rounds]
    name = line_name(analysis.warrior, line)
    summary = _how_often(analysis, f"{name[0].upper()}{name[1:]} {_ran(before)}", ran, _joined([late, never]))
    return Split(f"Line {line}", _rows(analysis, named), summary)


def by_pspace(analysis: Analysis, cell: int) -> Split:
    """Split the rounds by the last result, or by what they left in another cell and the part that they chose.

    A switcher stores its choice after the round has begun, and may be brainwashed before it ends.
    """
    rules, groups = analysis.tournament.rules, analysis.groups(Question(Topic.PSPACE, cell))
    alike: defaultdict[str, list[Group]] = defaultdict(list)
    for answer, group in groups.items():
        value, strategy = divmod(answer, PART_CODES)
        name = format_number(value, rules.core_size, rules.shape)
        if cell == 0:
            name += f" ({_LAST_RESULTS.get(value, 'in the first round')})"
        elif analysis.anatomy.family is Family.SWITCHER:
            name += f" ({_strategies(analysis)[strategy]})"
        alike[name].append(group)
    named = [(name, _joined(each)) for name, each in alike.items()]
    phrase = f"when cell {cell} {'ends' if cell else 'starts'} as {{}}"
    return _ranked(analysis, f"P-space cell {cell}", named, phrase)


def pspace_cells(analysis: Analysis) -> list[int]:
    """The cells that were ever set: those that an LDP names, then the last result, and then any junk."""
    size, code = analysis.tournament.rules.pspace_size, analysis.warrior.instructions
    named = {each.a % size for each in code if (each.opcode, each.a_mode) == (Opcode.LDP, Mode.IMMEDIATE)}
    return sorted(analysis.numbers(Topic.PSPACE), key=lambda cell: cell not in named - {0})


def by_first_mover(analysis: Analysis) -> Split:
    groups = analysis.groups(Question(Topic.FIRST_MOVER))
    named = [(("You", "The opponent")[mover], group) for mover, group in groups.items()]
    rows = _rows(analysis, named)
    if len(rows) == 1:
        return Split("First mover", rows, f"{rows[0].name} always moved first.")
    first, second = rows
    summary = f"You score {first.score:.0f} moving first, and {second.score:.0f} moving second"
    return Split("First mover", rows, f"{summary}{_caution(analysis, first, second)}.")


def by_distance(analysis: Analysis) -> Split:
    """Split the rounds by how far ahead the opponent was loaded; in a volume, how far away."""
    edges, groups = distance_edges(analysis.tournament.rules), analysis.groups(Question(Topic.DISTANCE))

    def name(first: int, end: int) -> str:
        return f"{first} to {end - 1}" if end - first > 1 else str(first)

    named = [(name(*edges[band : band + 2]), group) for band, group in groups.items()]
    return _ranked(analysis, "Distance", named, "at a distance of {}")


def by_opponent(analysis: Analysis) -> Split:
    """For a switcher, it also has the rounds and the score of each strategy against each opponent."""
    groups = sorted(analysis.total.split("opponent"), key=lambda group: analysis.score(group.counts))
    named = [(analysis.name(group.values("opponent")[0]), group) for group in groups]
    split = _ranked(analysis, "Opponent", named, "against {}")
    if analysis.anatomy.family is not Family.SWITCHER:
        return split
    strategies = analysis.groups(Question(Topic.STRATEGY)).items()
    columns = [
        _strategy_columns(analysis, _strategies(analysis)[each], group) for each, group in strategies if each
    ]
    return replace(split, more_columns=[column for pair in columns for column in pair])


def by_family(analysis: Analysis) -> Split:
    """Split the rounds by the opponent's family, the worst first."""
    members = {
        str(name): some for name, some in families.by_family(analysis.tallies, analysis.family).items()
    }
    named = [(name, _joined(analysis.against(each).total for each in some)) for name, some in members.items()]
    named.sort(key=lambda each: analysis.score(each[1].counts))
    margins = {name: analysis.margin(some) for name, some in members.items()}
    columns: list[Column[SplitRow]] = [
        Column(
            "margin",
            "±",
            "Half the width of the score's 95% interval",
            lambda row: margins[row.name],
            "{:.1f}",
        ),
        Column(
            "opponents",
            "Opponents",
            "How many are of this family",
            lambda row: len(members[row.name]),
            "{:,}",
        ),
    ]
    return replace(_ranked(analysis, "Family", named, "against the family {}"), more_columns=columns)


def _strategies(analysis: Analysis) -> list[str]:
    """The names of the answers to Topic.STRATEGY."""
    return [_NO_PART, *(part.name for part in analysis.anatomy.parts if part.kind.fights)]


def _strategy_columns(analysis: Analysis, name: str, chosen: Group) -> list[Column[SplitRow]]:
    groups = {group.values("opponent")[0]: group for group in chosen.split("opponent")}
    key, title = name.replace(" ", "_"), name.capitalize()

    def rounds(row: SplitRow) -> int:
        group = groups.get(row.group.values("opponent")[0])
        return group.rounds if group else 0

    def score(row: SplitRow) -> float | None:
        group = groups.get(row.group.values("opponent")[0])
        return analysis.score(group.counts) if group else None

    return [
        Column(f"{key}_rounds", title, f"The rounds in which you chose your {name}", rounds, "{:,}"),
        Column(f"{key}_score", f"{title}'s score", "Your score in those", score, "{:.1f}"),
    ]


def _runs(analysis: Analysis, line: int, before: int | None) -> tuple[Group, Group, Group]:
    """The rounds in which a line ran, those in which it ran only too late, and those in which it did not."""
    groups, edges = (
        analysis.groups(Question(Topic.LINE, line)),
        run_edges(analysis.tournament.rules, analysis.before),
    )
    never = groups.pop(0, _joined([]))
    counts = {answer: answer > 0 if before is None else edges[abs(answer) - 1] <= before for answer in groups}
    ran, late = (
        [group for answer, group in groups.items() if counts[answer] == each] for each in (True, False)
    )
    return _joined(ran), _joined(late), never


def _ran(before: int | None) -> str:
    return "ran" if before is None else f"ran before cycle {before:,}"


def _joined(groups: Iterable[Group]) -> Group:
    return Group.join(group.sample for group in groups)


def _how_often(analysis: Analysis, event: str, happened: Group, rest: Group) -> str:
    if not (happened.rounds and rest.rounds):
        return f"{event} in {'every' if happened.rounds else 'no'} round."
    one, other = _rows(analysis, [("", happened), ("", rest)])
    return (
        f"{event} in {percent(one.share)} of the rounds. You score {one.score:.0f} in those, "
        f"and {other.score:.0f} in the rest{_caution(analysis, one, other)}."
    )


def _rows(analysis: Analysis, groups: Sequence[tuple[str, Group]]) -> list[SplitRow]:
    def row(name: str, group: Group) -> SplitRow:
        rest = np.subtract(analysis.total.counts, group.counts).tolist()
        share = 100 * group.rounds / analysis.total.rounds
        return SplitRow(
            name, group, share, analysis.score(group.counts), analysis.score(rest) if any(rest) else None
        )

    return [row(*each) for each in groups]


def _ranked(analysis: Analysis, title: str, groups: Sequence[tuple[str, Group]], phrase: str) -> Split:
    """A split whose summary names its worst and its best row, each by filling in `phrase`."""
    rows = _rows(analysis, groups)
    large = [row for row in rows if row.share >= _SMALLEST_SHARE] or rows
    ordered = sorted(large, key=lambda row: row.score)
    worst, best = (f"{phrase.format(row.name)}, scoring {row.score:.0f}" for row in (ordered[0], ordered[-1]))
    if len(large) == 1:
        return Split(title, rows, f"{percent(large[0].share)} of the rounds are played {worst}.")
    caution = _caution(analysis, ordered[0], ordered[-1], len(large))
    return Split(title, rows, f"You do worst {worst}, and best {best}{caution}.")


def _caution(analysis: Analysis, one: SplitRow, other: SplitRow, rows: int = 2) -> str:
    """A remark if the difference between two of several rows' scores could well be luck."""
    return "; the difference could be luck" if analysis.could_be_luck(one.group, other.group, rows) else ""
