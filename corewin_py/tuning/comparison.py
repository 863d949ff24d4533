"""Comparing two versions of a warrior, which meet the same opponents at the same placements."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from corewin_py.anatomy.model import Family
from corewin_py.base.refusal import Refusal
from corewin_py.base.tables import Column
from corewin_py.mars.layout import Array
from corewin_py.mars.match import Match
from corewin_py.matches.counts import Outcome, count_match
from corewin_py.matches.driver import play_matches
from corewin_py.matches.executor import Executor
from corewin_py.matches.intervals import Estimate, match_seeds, paired_difference, reads_pspace
from corewin_py.matches.lineup import Lineup, MatchSpec
from corewin_py.redcode.assembler.assemble import assemble
from corewin_py.redcode.diagnostics import AssemblyError
from corewin_py.redcode.warrior import Warrior
from corewin_py.store.store import Store, Version
from corewin_py.tournament.families import Families, by_family, family_column
from corewin_py.tournament.schedule import Tournament

# A round that flipped: indexes of the matchup, its match and the round, and the two versions' outcomes.
FLIP = np.dtype([("matchup", "i4"), ("match", "i4"), ("round", "i8"), ("old", "u1"), ("new", "u1")])
NO_FLIPS = np.zeros(0, FLIP)
# Playing more multiplies the rounds by this. Doubling them would hardly narrow the interval.
MORE = 4


@dataclass(frozen=True, eq=False)
class Matchup:
    """Both versions against one opponent. `old` and `new` are their outcomes, with a row for each match.

    `entrant` is the opponent's index, and `position` their place in the order of loading, 0 or 1. An `exact`
    change has no luck in it. It has `times` the rounds that were first played.
    """

    opponent: str
    entrant: int
    position: int
    old_matches: Sequence[MatchSpec]
    new_matches: Sequence[MatchSpec]
    old: Array
    new: Array
    exact: bool
    pspace: bool
    times: int
    points: Array  # by Outcome

    @property
    def old_score(self) -> float:
        return 100 * float(self.points[self.old].mean())

    @property
    def new_score(self) -> float:
        return 100 * float(self.points[self.new].mean())

    @cached_property
    def change(self) -> Estimate:
        return _change([self])

    @property
    def improved(self) -> int:
        """The number of rounds that the new version ended better."""
        return int(np.count_nonzero(self.new < self.old))

    @property
    def worsened(self) -> int:
        return int(np.count_nonzero(self.new > self.old))


@dataclass(frozen=True, eq=False)
class Comparison:
    """A new version against an old one: overall, and for each opponent. They may all be of one `family`."""

    lineup: Lineup
    matchups: Sequence[Matchup]
    family: Family | None = None

    @property
    def old_score(self) -> float:
        return float(np.mean([each.old_score for each in self.matchups]))

    @property
    def new_score(self) -> float:
        return float(np.mean([each.new_score for each in self.matchups]))

    @cached_property
    def change(self) -> Estimate:
        return _change(self.matchups)

    @property
    def times(self) -> int:
        return max(each.times for each in self.matchups)

    @property
    def undecided(self) -> bool:
        """Whether there is no real change so far, but more rounds could show one."""
        return not self.change.significant and not all(each.exact for each in self.matchups)

    @property
    def improved(self) -> int:
        return sum(each.improved for each in self.matchups)

    @property
    def worsened(self) -> int:
        return sum(each.worsened for each in self.matchups)

    def against_families(self, families: Families) -> list["Comparison"]:
        """The comparison against each family of opponent, from the worst change to the best."""
        matchups = {each.entrant: each for each in self.matchups}
        comparisons = (
            Comparison(self.lineup, [matchups[each] for each in members], family)
            for family, members in by_family(matchups, families.get).items()
        )
        return sorted(comparisons, key=lambda each: each.change.value)

    @cached_property
    def flips(self) -> Array:
        """The rounds that the two versions ended differently, as FLIP records."""
        parts = [NO_FLIPS]
        for index, matchup in enumerate(self.matchups):
            at = np.nonzero(matchup.old != matchup.new)
            parts.append(
                np.rec.fromarrays([np.full_like(at[0], index), *at, matchup.old[at], matchup.new[at]], FLIP)
            )
        return np.concatenate(parts)

    def sentences(self) -> list[str]:
        """The verdict, and any remarks that are due on further rounds and on P-space."""
        change = self.change
        points = f"{change.value:+z.1f} ±{change.margin:.1f} points"
        sentences = [
            f"{verdict(change).capitalize()}: {points}, from {self.old_score:.1f} to {self.new_score:.1f}."
        ]
        if self.times > 1:
            sentences.append(f"Played on to {self.times * self.lineup.rounds:,} rounds an opponent.")
        if repeated := [each for each in self.matchups if each.pspace]:
            whom = repeated[0].opponent if len(repeated) == 1 else f"{len(repeated):,} opponents"
            sentences.append(
                f"Because of P-space, scores against {whom} are means of {len(repeated[0].old)} matches."
            )
        return sentences

    def matches(self, matchup: Matchup, match: int) -> tuple[Match, Match]:
        """One of the matches against an opponent, as the old version played it and as the new one did."""
        return self.lineup.match(matchup.old_matches[match]), self.lineup.match(matchup.new_matches[match])


def verdict(change: Estimate) -> str:
    if not change.significant:
        return "no real change"
    return "better" if change.value > 0 else "worse"


# Their rows are Matchups or Comparisons.
_CHANGE_COLUMNS: list[Column[Any]] = [
    Column("old", "Old", "The old version's score against it", lambda row: row.old_score, "{:.1f}"),
    Column("new", "New", "The new version's score against it", lambda row: row.new_score, "{:.1f}"),
    Column("difference", "Change", "The new score less the old", lambda row: row.change.value, "{:+z.1f}"),
    Column(
        "margin",
        "±95%",
        "Half the width of the change's 95% interval",
        lambda row: row.change.margin,
        "±{:.1f}",
    ),
    Column(
        "rounds_better",
        "Improved",
        "Rounds that the new version ended better",
        lambda row: row.improved,
        "{:,}",
    ),
    Column(
        "rounds_worse",
        "Worsened",
        "Rounds that the new version ended worse",
        lambda row: row.worsened,
        "{:,}",
    ),
    Column("verdict", "Verdict", "Whether the change is more than luck", lambda row: verdict(row.change)),
]
FAMILY_COLUMNS: list[Column[Comparison]] = [
    family_column(lambda row: row.family),
    Column("opponents", "Opponents", "How many are of this family", lambda row: len(row.matchups), "{:,}"),
    *_CHANGE_COLUMNS,
]


def matchup_columns(families: Families, family_last: bool = False) -> list[Column[Matchup]]:
    """The columns of a table of opponents. CSV has the `family_last`, so that the rest keep their places."""
    name = Column[Matchup]("opponent", "Opponent", "The opponent", lambda row: row.opponent)
    family: Column[Matchup] = family_column(lambda row: families.get(row.entrant))
    return [name, *_CHANGE_COLUMNS, family] if family_last else [name, family, *_CHANGE_COLUMNS]


def assemble_version(version: Version, path: Path, tournament: Tournament) -> Warrior:
    """A stored version, ready to meet a tournament's entrants. Raises Refusal if it does not assemble."""
    try:
        return assemble(version.source, tournament.rules, 2, tournament.rounds, path=path)
    except AssemblyError as error:
        first = error.diagnostics[0]
        raise Refusal(
            f"{version.title} does not assemble under these rules (line {first.line}: {first.message})"
        ) from error


def compare(
    old: Warrior,
    new: Warrior,
    tournament: Tournament,
    entrant: int,
    executor: Executor,
    store: Store | None = None,
    times: int = 1,
) -> Comparison:
    """Put each version in the place of a tournament's entrant, with its opponents, rounds and placements.

    Only matches that the store lacks are played. The entrants of a melee are met one at a time. For
    several `times` the rounds, further matches are added to the tournament's.
    """
    lineup = replace(tournament.lineup, warriors=(*tournament.lineup.warriors, old, new))
    old_index, new_index = len(lineup.warriors) - 2, len(lineup.warriors) - 1
    same_code = lineup.code_digests[old_index] == lineup.code_digests[new_index]

    def uses_pspace(opponent: int) -> bool:
        return not same_code and reads_pspace([old, new, lineup.warriors[opponent]])

    def is_exact(opponent: int) -> bool:
        return same_code or (lineup.exhaustive and not uses_pspace(opponent))

    def matches(version: int, opponent: int) -> list[MatchSpec]:
        seed = tournament.match_seed(tournament.number(entrant, opponent))
        warriors = old, new, lineup.warriors[opponent]
        seeds = [seed] if is_exact(opponent) else match_seeds(seed, warriors, times)
        return [
            MatchSpec((version, opponent) if entrant < opponent else (opponent, version), s) for s in seeds
        ]

    opponents = tournament.opponents(entrant).tolist()
    planned = {
        opponent: (matches(old_index, opponent), matches(new_index, opponent)) for opponent in opponents
    }
    every_match = [spec for olds, news in planned.values() for spec in olds + news]
    outcomes = _outcomes(lineup, every_match, executor, store)

    def matchup(opponent: int, olds: list[MatchSpec], news: list[MatchSpec]) -> Matchup:
        position = int(opponent < entrant)
        old_rounds, new_rounds = (np.array([outcomes[spec] for spec in specs]) for specs in (olds, news))
        if position:  # Outcomes are the first warrior's.
            old_rounds, new_rounds = Outcome.LOSS - old_rounds, Outcome.LOSS - new_rounds
        name = tournament.entrants[opponent].name
        sampling = is_exact(opponent), uses_pspace(opponent), times
        return Matchup(name, opponent, position, olds, news, old_rounds, new_rounds, *sampling, lineup.points)

    return Comparison(lineup, [matchup(opponent, *specs) for opponent, specs in planned.items()])


def _outcomes(
    lineup: Lineup, specs: Sequence[MatchSpec], executor: Executor, store: Store | None
) -> dict[MatchSpec, Array]:
    """The first warrior's outcomes in each match: from the store, or else played and added to it."""
    keys = {spec: lineup.key(spec) for spec in specs}
    stored = store.find_matches(keys.values()) if store else {}
    known = {key: match for key, match in stored.items() if match.outcomes is not None}
    if missing := {key: spec for spec, key in keys.items() if key not in known}:
        played = play_matches(executor, lineup.without_sources(), missing.values(), count_match)
        finished = {keys[spec]: match for spec, match in played.items() if match.outcomes is not None}
        if store:
            store.add_matches(finished)
        executor.control.check()
        known |= finished
    return {spec: np.asarray(known[key].outcomes) for spec, key in keys.items()}


def _change(matchups: Sequence[Matchup]) -> Estimate:
    """The mean change over the opponents. Only those whose change is not exact widen its interval."""
    value = float(np.mean([each.new_score - each.old_score for each in matchups]))
    if not (sampled := [each for each in matchups if not each.exact]):
        return Estimate(value, 0.0)
    points = sampled[0].points
    # Without P-space, the rounds of all the matches are one sample.
    old = [points[each.old if each.pspace else each.old.ravel()] for each in sampled]
    new = [points[each.new if each.pspace else each.new.ravel()] for each in sampled]
    # Playing on until a change looks real is several tries at a lucky verdict, so each try is stricter.
    margin = paired_difference(old, new, np.ptp(points), choices=sampled[0].times).margin
    return Estimate(value, margin * len(sampled) / len(matchups))
