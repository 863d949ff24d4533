"""A group of analysed rounds, such as the losses with one cause: its counts, and a typical round."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from corewin_py.mars.layout import Array, Record
from corewin_py.mars.statistics import kind_name
from corewin_py.matches.counts import Outcome
from corewin_py.tuning.losses.rounds import NO_WOUND, ROUND

# The fields of ROUND that the rounds of one cause have in common.
CAUSE_FIELDS = ("how", "my_state", "their_state", "by_part")


class Example(NamedTuple):
    """A round to open in the debugger, and the moment in it. `round` counts from 0.

    The moment is the `victim`'s, which is 1 for the opponent. Only a wound has a `kind` and lines.
    """

    opponent: int
    round: int
    outcome: Outcome
    victim: int
    step: int
    cycle: int
    address: int | None
    kind: str | None = None
    my_line: int | None = None
    their_line: int | None = None


class Group:
    """Some rounds, known by a weighted `sample` of ROUND records whose weights add up to the exact counts."""

    def __init__(self, sample: Array) -> None:
        self.sample = sample
        counts = np.bincount(self.sample["outcome"], self.sample["weight"], len(Outcome))
        self.counts: list[int] = [round(count) for count in counts.tolist()]  # by Outcome
        self.rounds = sum(self.counts)

    @classmethod
    def join(cls, samples: Iterable[Array]) -> "Group":
        # As bytes, because NumPy would compare the fields of every pair of arrays.
        return cls(np.frombuffer(b"".join(sample.tobytes() for sample in samples), ROUND))

    def where(self, field: str, value: int) -> "Group":
        """Those with this value in a field of ROUND."""
        matches = self.sample[field] == value
        return self if matches.all() else Group(self.sample[matches])

    def split(self, *fields: str) -> list["Group"]:
        """A group for each combination of values in these fields of ROUND, the largest first."""
        if not self.rounds:
            return []
        keys = np.array([self.sample[field] for field in reversed(fields)])
        order = np.lexsort(keys)
        starts = np.flatnonzero(np.diff(keys[:, order]).any(axis=0)) + 1
        groups = [Group(part) for part in np.split(self.sample[order], starts)] if len(starts) else [self]
        return sorted(groups, key=lambda group: -group.rounds)

    def values(self, field: str) -> list[int]:
        """The values that occur in a field of ROUND, the commonest first."""
        if len(only := set(self.sample[field].tolist())) < 2:  # usual, and much quicker
            return list(only)
        values, which = np.unique(self.sample[field], return_inverse=True)
        weights = np.bincount(which, self.sample["weight"]).round()
        return list(values[np.argsort(-weights, kind="stable")].tolist())

    @cached_property
    def kinds(self) -> list[str]:
        """The kinds of wound, the commonest first."""
        return [kind_name(kind) for kind in self.values("kind") if kind != NO_WOUND]

    def median(self, field: str) -> float:
        """The median of a field of ROUND. The group must not be empty."""
        ordered = self.sample[np.argsort(self.sample[field], kind="stable")]
        below = ordered["weight"].cumsum()
        middle = [
            np.searchsorted(below, below[-1] / 2, "left"),
            np.searchsorted(below, below[-1] / 2, "right"),
        ]
        return float(ordered[field][middle].mean())

    def example(self, outcome: Outcome | None = None) -> Example:
        """A typical round with the commonest cause, at the moment when its ending took effect.

        It has this outcome if any round has, and otherwise the commonest. The group must not be empty.
        """
        if outcome is None or not self.counts[outcome]:
            outcome = Outcome(self.counts.index(max(self.counts)))
        row = self.where("outcome", outcome).split(*CAUSE_FIELDS)[0]._typical(["opponent"], "effect_cycle")
        opponent, round, victim, step, cycle, address = (
            int(row[field])
            for field in ("opponent", "round", "victim", "effect_step", "effect_cycle", "effect_address")
        )
        return Example(opponent, round, outcome, victim, step, cycle, None if address < 0 else address)

    def wound_example(self) -> Example:
        """A typical round of a group with one outcome, at its decisive wound, or else at its end."""
        row = self._typical(["my_line", "kind", "opponent", "their_line"], "cycle")
        outcome, wounded = Outcome(int(row["outcome"])), row["kind"] != NO_WOUND
        return Example(
            opponent=int(row["opponent"]),
            round=int(row["round"]),
            outcome=outcome,
            victim=int(outcome is Outcome.WIN),
            step=int(row["step"]),
            cycle=int(row["cycle"]),
            address=int(row["address"]) if wounded else None,
            kind=kind_name(int(row["kind"])) if wounded else None,
            my_line=int(row["my_line"]) or None,
            their_line=int(row["their_line"]) or None,
        )

    def _typical(self, fields: list[str], cycle: str) -> Record:
        """Of the rounds with the commonest value of each field in turn, the nearest to the median `cycle`."""
        alike = self
        for field in fields:
            alike = alike.where(field, alike.values(field)[0])
        return alike.sample[np.abs(alike.sample[cycle] - alike.median(cycle)).argmin()]
