"""Scores from counts: the summary, the details for each opponent, and the matrix of pairings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import hypot, inf
from pathlib import Path

import numpy as np

from corewin_py.anatomy.model import Family
from corewin_py.mars.layout import Array
from corewin_py.tournament.families import Families, by_family
from corewin_py.tournament.results import Results, Totals
from corewin_py.tournament.schedule import Kind


@dataclass(frozen=True)
class Record:
    """An entrant's results against one `opponent`, or against all. Means are None until a round is played.

    `score` and `given` are mean points a round × 100, `margin` is half of the score's 95% interval, and
    `length` is the mean share of the cycle limit. `ties` go by number of survivors, from 2.
    """

    entrant: int
    opponent: int | None
    rounds: int
    wins: int
    losses: int
    ties: tuple[int, ...]
    score: float | None = None
    margin: float | None = None
    given: float | None = None
    length: float | None = None
    rank: int | None = None
    change: float | None = None
    change_is_real: bool = False  # more than the luck in the two scores
    family: Family | None = None  # of the opponents, in a record against one family
    opponents: int | None = None  # how many are of that family


@dataclass(frozen=True)
class PreviousScore:
    """An entrant's score in an earlier run. A score from `scores.json` has no margin, and no `results`."""

    score: float
    margin: float = inf
    results: Results | None = None
    entrant: int = 0

    def by_opponent(self) -> dict[Path, "PreviousScore"]:
        """Its score against each opponent's file."""
        if self.results is None:
            return {}
        tournament, totals = self.results.tournament, self.results.totals(self.entrant)
        scores = 100 * (totals.outcomes @ [*tournament.points, 0.0]) / totals.rounds
        margins = self.results.spread(self.entrant).margins()
        files = (tournament.files[opponent] for opponent in tournament.opponents(self.entrant))
        return dict(zip(files, map(PreviousScore, scores.tolist(), margins.tolist()), strict=True))


def _with_change(record: Record, previous: PreviousScore | None) -> Record:
    if record.score is None or record.margin is None or previous is None:
        return record
    change = record.score - previous.score
    return replace(record, change=change, change_is_real=abs(change) > hypot(record.margin, previous.margin))


class Standings:
    """The scores and ranks in some results, which must not change afterwards.

    `previous` has each entrant's last comparable score, if it has one.
    """

    def __init__(self, results: Results, previous: Mapping[int, PreviousScore] | None = None) -> None:
        self.results = results
        self._previous = previous or {}
        self.tournament = tournament = results.tournament
        self._points = np.array([*tournament.points, 0], np.float64)
        self.summary = self._summarise()

    @property
    def challenger_record(self) -> Record | None:
        return next((each for each in self.summary if each.entrant == self.tournament.challenger), None)

    def details(self, entrant: int) -> list[Record]:
        """An entrant's record against each opponent. In a melee, a win is outliving that opponent."""
        opponents = self.tournament.opponents(entrant).tolist()
        totals = self.results.totals(entrant)
        if self.tournament.match_size == 2:
            records = self._records(entrant, opponents, totals, self.results.spread(entrant).margins())
            if entrant not in self._previous:
                return records
            files, previous = self.tournament.files, self._previous[entrant].by_opponent()
            return [
                _with_change(each, previous.get(files[at]))
                for at, each in zip(opponents, records, strict=True)
            ]
        whole, points = self._total(entrant), self.results.melee_points.tolist()
        counts = np.transpose(self.results.head_to_head(entrant)).tolist()
        return [
            replace(whole, opponent=opponent, wins=wins, losses=losses, ties=(both,), given=given)
            for opponent, (wins, losses, both) in zip(opponents, counts, strict=True)
            for given in [100 * points[opponent] / whole.rounds if whole.rounds else None]
        ]

    def against_families(self, entrant: int, families: Families) -> list[Record]:
        """An entrant's record against each family that it has met, worst first. A melee has none."""
        if self.tournament.match_size > 2:
            return []
        opponents = self.tournament.opponents(entrant)
        totals, spread, records = self.results.totals(entrant), self.results.spread(entrant), []
        for family, members in by_family(opponents.tolist(), families.get).items():
            among = np.isin(opponents, members)
            if rounds := totals.rounds[among].sum():
                margin = spread.margin(among * totals.rounds / rounds)
                (record,) = self._records(entrant, [None], totals.combined(among), np.array([margin]))
                records.append(replace(record, family=family, opponents=len(members)))
        return sorted(records, key=lambda each: each.score or 0)

    @cached_property
    def matrix(self) -> tuple[list[int], list[int], Array]:
        """The entrants in rows and in columns, and each pairing's wins less losses a round, or NaN."""
        tournament = self.tournament
        order = [record.entrant for record in self.summary]
        rows = [entrant for entrant in order if entrant < tournament.candidates]
        columns = tournament.opponents(0).tolist() if tournament.kind.two_sided else order
        leads = np.full((len(rows), len(columns)), np.nan, np.float32)
        for row, entrant in zip(leads, rows, strict=True):
            totals = self.results.totals(entrant)
            if tournament.match_size == 2:
                wins, losses = totals.outcomes[:, 0], totals.outcomes[:, -1]
            else:
                wins, losses, _ = self.results.head_to_head(entrant)
            by_entrant = np.full(len(tournament.entrants), np.nan)
            rounds = np.where(totals.rounds, totals.rounds, np.nan)
            by_entrant[tournament.opponents(entrant)] = (wins - losses) / rounds
            row[:] = by_entrant[columns]
        return rows, columns, leads

    def _summarise(self) -> list[Record]:
        """The ranked records, best first. In a challenge the challenger comes first, without a rank."""
        records = [self._total(entrant) for entrant in self.tournament.ranked]
        apart = 1 if self.tournament.kind is Kind.CHALLENGE else 0
        ranked: list[Record] = []
        for record in sorted(records[apart:], key=lambda each: (each.score is None, -(each.score or 0))):
            rank = ranked[-1].rank if ranked and ranked[-1].score == record.score else len(ranked) + 1
            ranked.append(replace(record, rank=rank if record.rounds else None))
        return [
            _with_change(record, self._previous.get(record.entrant)) for record in records[:apart] + ranked
        ]

    def _total(self, entrant: int) -> Record:
        totals, margin = self.results.totals(entrant), self.results.margin(entrant)
        return self._records(entrant, [None], totals.combined(), np.array([margin]))[0]

    def _records(
        self, entrant: int, opponents: Sequence[int | None], totals: Totals, margins: Array
    ) -> list[Record]:
        points = (100 * (totals.outcomes @ self._points), 100 * totals.given)
        scores, given, lengths = np.divide(
            [*points, totals.cycles / self.tournament.rules.max_cycles], np.maximum(totals.rounds, 1)
        )
        means = np.transpose([scores, margins, given, lengths])
        rows = zip(opponents, totals.rounds.tolist(), totals.outcomes.tolist(), means.tolist(), strict=True)
        return [
            Record(entrant, opponent, rounds, wins, losses, tuple(ties), *(figures if rounds else ()))
            for opponent, rounds, (wins, *ties, losses), figures in rows
        ]
