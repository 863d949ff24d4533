"""Rounds by their decisive wounds, as rows of a table: the detail under a cause."""

from dataclasses import dataclass
from functools import cached_property

from corewin_py.base.tables import Column
from corewin_py.matches.counts import Outcome
from corewin_py.tuning.losses.analysis import Analysis
from corewin_py.tuning.losses.causes import PLURALS
from corewin_py.tuning.losses.groups import Example, Group
from corewin_py.tuning.losses.lines import line_code, line_text


@dataclass(frozen=True, eq=False)
class WoundRow:
    """Rounds with one outcome, one opponent and a like decisive wound or none. `share` is a percentage."""

    analysis: Analysis
    outcome: Outcome
    group: Group
    share: float

    @cached_property
    def example(self) -> Example:
        return self.group.wound_example()

    @cached_property
    def median_cycle(self) -> float:
        """The median cycle of the wound or, if there is none, of the round's end."""
        return self.group.median("cycle")

    @property
    def kind_text(self) -> str:
        return self.example.kind or "no wound"

    def line_text(self, mine: bool) -> str:
        entrant, line = (
            (0, self.example.my_line) if mine else (self.example.opponent, self.example.their_line)
        )
        if line is None:
            return "other code" if self.example.kind else ""
        return line_text(self.analysis.tournament.entrants[entrant].warrior, line)


def wound_rows(analysis: Analysis, outcome: Outcome, rounds: Group) -> list[WoundRow]:
    """Some rounds with one outcome, by opponent and decisive wound, the commonest first."""
    groups = rounds.split("opponent", "kind", "my_line", "their_line")
    return [WoundRow(analysis, outcome, group, 100 * group.rounds / rounds.rounds) for group in groups]


def wound_columns(outcome: Outcome, opponents: bool = True) -> list[Column[WoundRow]]:
    """The columns for reading. `opponents` is whether to name the opponent."""
    plural, hit, hitter = PLURALS[outcome], "line that was hit", "line that made the hit"
    mine, theirs = (hitter, hit) if outcome is Outcome.WIN else (hit, hitter)
    columns: list[Column[WoundRow]] = [
        Column(
            "share", "Of those", f"Its share of the chosen cause's {plural}", lambda row: row.share, "{:.1f}%"
        ),
        Column("rounds", plural.title(), "The number of rounds", lambda row: row.group.rounds, "{:,}"),
        Column("my_line", "My line", f"Your {mine}", lambda row: row.line_text(True)),
        Column(
            "kind",
            "Decisive wound",
            "What the line became, or how its fields were changed. A carpet of SPLs leads to its last line",
            lambda row: row.kind_text,
        ),
        Column("opponent", "Opponent", "The opponent", lambda row: row.analysis.name(row.example.opponent)),
        Column("their_line", "Their line", f"The opponent's {theirs}", lambda row: row.line_text(False)),
        Column(
            "median_cycle",
            "Cycle",
            "The median cycle of the wound, or if there was none, of the round's end",
            lambda row: row.median_cycle,
            "{:,.0f}",
        ),
    ]
    return [column for column in columns if opponents or column.key != "opponent"]


def _victim_and_attacker(row: WoundRow) -> list[tuple[int, int | None]]:
    """The entrant and the line of each."""
    sides = [(0, row.example.my_line), (row.example.opponent, row.example.their_line)]
    return sides[::-1] if row.outcome is Outcome.WIN else sides


def _code(row: WoundRow, side: int) -> str | None:
    entrant, line = _victim_and_attacker(row)[side]
    return line_code(row.analysis.tournament.entrants[entrant].warrior, line) if line else None


# For CSV and JSON. As in a `Wound`, `line` was hit by `by_line`.
WOUND_RECORD: list[Column[WoundRow]] = [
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
