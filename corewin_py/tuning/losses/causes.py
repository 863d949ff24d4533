"""The causes of a warrior's losses, ties or wins, as rows of a table."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from corewin_py.base.tables import Column
from corewin_py.matches.counts import Outcome
from corewin_py.tuning.losses.analysis import Analysis
from corewin_py.tuning.losses.groups import Example, Group
from corewin_py.tuning.losses.lines import line_code, line_text
from corewin_py.tuning.losses.tally import NO_WOUND

PLURALS = {Outcome.LOSS: "losses", Outcome.TIE: "ties", Outcome.WIN: "wins"}
_UNWOUNDED = {Outcome.LOSS: "self-inflicted", Outcome.TIE: "no wound", Outcome.WIN: "self-inflicted"}


class Grouping(Enum):
    """What the rounds of one cause have in common, as fields of `tally.ROUND`."""

    WOUND = ("opponent", "kind", "my_line", "their_line")
    LINE_AND_KIND = ("my_line", "kind")
    MY_LINE = ("my_line",)
    KIND = ("kind",)


@dataclass(frozen=True, eq=False)
class Cause:
    """Rounds with one outcome and a like decisive wound, or with none. `share` is a percentage of those."""

    analysis: Analysis
    outcome: Outcome
    group: Group
    share: float

    @cached_property
    def example(self) -> Example:
        return self.group.example()

    @cached_property
    def median_cycle(self) -> float:
        """The median cycle of the wound or, if there is none, of the round's end."""
        return self.group.median("cycle")

    @cached_property
    def kind_text(self) -> str:
        return ", ".join(self.group.kinds) or _UNWOUNDED[self.outcome]

    @cached_property
    def opponent_text(self) -> str:
        return _first_of_several(self.analysis.name(self.example.opponent), self.group.values("opponent"))

    @cached_property
    def my_line_text(self) -> str:
        return self._line_text(0, self.example.my_line, self.group.values("my_line"))

    @cached_property
    def their_line_text(self) -> str:
        """The opponent's line. With several opponents, it is the one that `opponent_text` names."""
        theirs = self.group.where("opponent", self.example.opponent)
        return self._line_text(self.example.opponent, self.example.their_line, theirs.values("their_line"))

    def _line_text(self, entrant: int, line: int | None, lines: list[int]) -> str:
        if not self.group.kinds:
            return ""
        warrior = self.analysis.tournament.entrants[entrant].warrior
        return _first_of_several(line_text(warrior, line) if line else "other code", lines)


def causes(analysis: Analysis, outcome: Outcome, grouping: Grouping = Grouping.WOUND) -> list[Cause]:
    """The causes of one outcome, the commonest first. Rounds with no wound are always kept apart."""
    ended = analysis.ended(outcome)
    wounded = Group(ended.sample[ended.sample["kind"] != NO_WOUND])
    groups = wounded.split(*grouping.value) + ended.where("kind", NO_WOUND).split(*grouping.value)
    groups.sort(key=lambda group: -group.rounds)
    return [Cause(analysis, outcome, group, 100 * group.rounds / ended.rounds) for group in groups]


def cause_columns(outcome: Outcome, opponents: bool = True) -> list[Column[Cause]]:
    """The columns for reading. `opponents` is whether to name the opponent."""
    plural, hit, hitter = PLURALS[outcome], "line that was hit", "line that made the hit"
    mine, theirs = (hitter, hit) if outcome is Outcome.WIN else (hit, hitter)
    columns: list[Column[Cause]] = [
        Column("share", "Share", f"Its share of the {plural}", lambda row: row.share, "{:.1f}%"),
        Column("rounds", plural.title(), "The number of rounds", lambda row: row.group.rounds, "{:,}"),
        Column("my_line", "My line", f"Your {mine}", lambda row: row.my_line_text),
        Column(
            "kind",
            "Wound",
            "What the line became, or how its fields were changed. Self-inflicted: the loser had no wound",
            lambda row: row.kind_text,
        ),
        Column("opponent", "Opponent", "The opponent", lambda row: row.opponent_text),
        Column("their_line", "Their line", f"The opponent's {theirs}", lambda row: row.their_line_text),
        Column(
            "median_cycle",
            "Cycle",
            "The median cycle of the wound, or if there was none, of the round's end",
            lambda row: row.median_cycle,
            "{:,.0f}",
        ),
    ]
    return [column for column in columns if opponents or column.key != "opponent"]


def _victim_and_attacker(cause: Cause) -> list[tuple[int, int | None]]:
    """The entrant and the line of each."""
    sides = [(0, cause.example.my_line), (cause.example.opponent, cause.example.their_line)]
    return sides[::-1] if cause.outcome is Outcome.WIN else sides


def _code(cause: Cause, side: int) -> str | None:
    entrant, line = _victim_and_attacker(cause)[side]
    return line_code(cause.analysis.tournament.entrants[entrant].warrior, line) if line else None


# For CSV and JSON, of causes grouped by WOUND. As in a `Wound`, `line` was hit by `by_line`.
RECORD_COLUMNS: list[Column[Cause]] = [
    Column(key, key, key, value)
    for key, value in {
        "outcome": lambda row: row.outcome.name.lower(),
        "opponent": lambda row: row.analysis.name(row.example.opponent),
        "kind": lambda row: row.example.kind,
        "line": lambda row: _victim_and_attacker(row)[0][1],
        "by_line": lambda row: _victim_and_attacker(row)[1][1],
        "rounds": lambda row: row.group.rounds,
        "share": lambda row: row.share,
        "median_cycle": lambda row: int(row.median_cycle) if row.median_cycle % 1 == 0 else row.median_cycle,
        "code": lambda row: _code(row, 0),
        "by_code": lambda row: _code(row, 1),
        "typical_round": lambda row: row.example.round + 1,
        "step": lambda row: row.example.step,
    }.items()
]


def _first_of_several(text: str, values: list[int]) -> str:
    return f"{text} (+{len(values) - 1} more)" if len(values) > 1 else text
