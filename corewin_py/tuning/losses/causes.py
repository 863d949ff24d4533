"""The causes of a warrior's losses, ties or wins, by part, as rows of a table."""

from dataclasses import dataclass
from functools import cached_property

from corewin_py.anatomy.endings import HOWS, STATES, How, State
from corewin_py.anatomy.model import Part, PartKind
from corewin_py.base.tables import Column
from corewin_py.matches.counts import Outcome
from corewin_py.tuning.losses.analysis import Analysis
from corewin_py.tuning.losses.groups import CAUSE_FIELDS, Example, Group
from corewin_py.tuning.losses.rounds import KINDS, NO_PART

PLURALS = {Outcome.LOSS: "losses", Outcome.TIE: "ties", Outcome.WIN: "wins"}


@dataclass(frozen=True, eq=False)
class Cause:
    """Rounds with one outcome that ended alike. `share` is their percentage of those with that outcome."""

    analysis: Analysis
    outcome: Outcome
    group: Group
    share: float

    @property
    def how(self) -> How | None:
        """How the loser was beaten."""
        return None if self.outcome is Outcome.TIE else HOWS[self._field("how")]

    @property
    def states(self) -> tuple[State, State] | tuple[None, None]:
        """What a tie left of the analysed warrior, and of its opponent."""
        if self.outcome is not Outcome.TIE:
            return None, None
        return STATES[self._field("my_state")], STATES[self._field("their_state")]

    @property
    def by_part(self) -> PartKind | None:
        """The kind of part that beat the loser, or that disabled a side in a tie."""
        return KINDS[self._field("by_part")]

    @cached_property
    def example(self) -> Example:
        return self.group.example()

    @cached_property
    def median_cycle(self) -> float:
        """The median cycle in which the ending took effect."""
        return self.group.median("effect_cycle")

    @cached_property
    def in_opening(self) -> bool:
        """Whether it mostly came before the loser's boot was over."""
        return bool(self.group.values("in_opening")[0])

    @cached_property
    def my_part(self) -> Part | None:
        """The analysed warrior's part that most often made a win, or that a loss stopped first."""
        index = self.group.values("my_part")[0]
        return None if index == NO_PART or self.outcome is Outcome.TIE else self.analysis.anatomy.parts[index]

    @cached_property
    def opponent_text(self) -> str:
        first, *others = self.group.values("opponent")
        return self.analysis.name(first) + (f" (+{len(others)} more)" if others else "")

    @cached_property
    def text(self) -> str:
        """Such as `stunned by a scanner`."""
        if self.outcome is Outcome.TIE:
            mine, theirs = map(self.state_text, (0, 1))
            return f"both {mine}" if mine == theirs else f"you: {mine}; enemy: {theirs}"
        if self.outcome is Outcome.WIN and not self.by_part:
            return "the enemy kills itself"
        return f"{self.how}{self._by_text()}"

    def state_text(self, side: int) -> str:
        """What a tie left of the analysed warrior, or for side 1 of its opponent."""
        return f"{self.states[side]}{self._by_text() if side == self._field('victim') else ''}"

    def _by_text(self) -> str:
        whose = "your" if self._field("victim") else "an" if self.by_part is PartKind.IMP else "a"
        return f" by {whose} {self.by_part}" if self.by_part else ""

    def _field(self, name: str) -> int:
        return int(self.group.sample[name][0])


def causes(analysis: Analysis, outcome: Outcome) -> list[Cause]:
    """The causes of one outcome, the commonest first."""
    ended = analysis.ended(outcome)
    groups = ended.split(*CAUSE_FIELDS)
    return [Cause(analysis, outcome, group, 100 * group.rounds / ended.rounds) for group in groups]


def cause_columns(outcome: Outcome, opponents: bool = True) -> list[Column[Cause]]:
    """The columns for reading. `opponents` is whether to name the opponents."""
    plural, late = PLURALS[outcome], "in the last eighth of the round"
    columns: list[Column[Cause]] = [
        Column("share", "Share", f"Its share of the {plural}", lambda row: row.share, "{:.1f}%"),
        Column("rounds", plural.title(), "The number of rounds", lambda row: row.group.rounds, "{:,}"),
        Column("cause", "Cause", "How the loser was beaten, and by which kind of part", lambda row: row.text),
        Column("state", "You", f"What was left of you {late}", lambda row: row.state_text(0)),
        Column("enemy_state", "Enemy", f"What was left of the enemy {late}", lambda row: row.state_text(1)),
        Column("cycle", "Cycle", "The median cycle of its effect", lambda row: row.median_cycle, "{:,.0f}"),
        Column("my_part", "My part", "The part that it most often stopped first", _my_part_name),
        Column("opponent", "Mostly against", "The opponents", lambda row: row.opponent_text),
    ]
    is_tie = outcome is Outcome.TIE
    shown = {"cause": not is_tie, "state": is_tie, "enemy_state": is_tie, "opponent": opponents}
    shown["my_part"] = outcome is Outcome.LOSS
    return [column for column in columns if shown.get(column.key, True)]


def _my_part_name(cause: Cause) -> str | None:
    return cause.my_part.name if cause.my_part else None


# For JSON. The last three fields say which round to open.
CAUSE_RECORD: list[Column[Cause]] = [
    Column(key, key, key, value)
    for key, value in {
        "outcome": lambda row: row.outcome.name.lower(),
        "how": lambda row: row.how or row.states[0],
        "by_part": lambda row: row.by_part,
        "enemy_state": lambda row: row.states[1],
        "my_part": lambda row: row.my_part and row.my_part.kind,
        "text": lambda row: row.text,
        "rounds": lambda row: row.group.rounds,
        "share": lambda row: row.share,
        "median_cycle": lambda row: row.median_cycle,
        "opponent": lambda row: row.analysis.name(row.example.opponent),
        "typical_round": lambda row: row.example.round + 1,
        "step": lambda row: row.example.step,
    }.items()
]
