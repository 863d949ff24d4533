"""Analysing a challenge: playing its matches with statistics, and grouping their rounds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from corewin_py.anatomy.model import Anatomy, Family
from corewin_py.mars.layout import Array
from corewin_py.mars.match import Match
from corewin_py.matches.counts import Outcome
from corewin_py.matches.driver import play_matches
from corewin_py.matches.executor import Executor
from corewin_py.matches.intervals import Spread, could_be_luck
from corewin_py.redcode.warrior import Warrior
from corewin_py.tournament.results import Results
from corewin_py.tournament.runner import play_tournament
from corewin_py.tournament.schedule import Tournament
from corewin_py.tuning.losses.groups import Group
from corewin_py.tuning.losses.tally import Question, Tally, Topic, tally_match


@dataclass(frozen=True, eq=False)
class Analysis:
    """A challenger's rounds against some of its opponents. `tallies` are by entrant.

    `spread` says how much the score against each of all the opponents would vary with the seed.
    """

    tournament: Tournament
    tallies: Mapping[int, Tally]
    spread: Spread
    before: int | None = None  # a cycle to add to `tally.run_edges`

    @property
    def warrior(self) -> Warrior:
        return self.tournament.entrants[0].warrior

    @property
    def anatomy(self) -> Anatomy:
        return next(iter(self.tallies.values())).mine

    @property
    def complete(self) -> bool:
        return self.total.rounds == self.tournament.matches * self.tournament.rounds

    @cached_property
    def total(self) -> Group:
        return self.groups(Question(Topic.ALL)).get(0) or Group.join([])

    def against(self, opponent: int) -> "Analysis":
        return replace(self, tallies={opponent: self.tallies[opponent]})

    def name(self, opponent: int) -> str:
        return self.tournament.entrants[opponent].name

    def family(self, opponent: int) -> Family:
        return self.tallies[opponent].theirs.family

    def match(self, opponent: int) -> Match:
        return self.tournament.match(self.tournament.number(0, opponent))

    def score(self, counts: Sequence[int]) -> float:
        """The mean points a round × 100, as in a tournament, of some rounds counted by Outcome."""
        win, tie = self.tournament.points
        return 100 * (win * counts[Outcome.WIN] + tie * counts[Outcome.TIE]) / sum(counts)

    def margin(self, opponents: Sequence[int]) -> float:
        """Half the width of the 95% interval of the score against these opponents."""
        weights = np.zeros(self.tournament.matches)
        weights[np.subtract(opponents, 1)] = [self.tallies[each].played for each in opponents]
        return self.spread.margin(weights / weights.sum())

    def could_be_luck(self, one: Group, other: Group, parts: int = 2) -> bool:
        """Whether the scores of two groups, the best and worst of so many, could differ by luck alone."""
        counts = np.zeros((2, self.tournament.matches, len(Outcome)))
        for table, rounds in zip(counts, (one.sample, other.sample), strict=True):
            np.add.at(table, (rounds["opponent"] - 1, rounds["outcome"]), rounds["weight"])
        return could_be_luck(counts, self.tournament.lineup.points, self.spread, parts)

    def ended(self, outcome: Outcome) -> Group:
        """The rounds with one outcome. It can be split by opponent, ending and wound with exact counts."""
        return self._by_cause.where("outcome", outcome)

    def numbers(self, topic: Topic) -> list[int]:
        """The lines that ever ran, or the P-space cells that were ever set."""
        asked = {question for tally in self.tallies.values() for question in tally.buckets}
        return sorted(question.number for question in asked if question.topic is topic)

    def groups(self, question: Question) -> dict[int, Group]:
        """The rounds with each answer to a question, in the order of the answers."""
        samples: defaultdict[int, list[Array]] = defaultdict(list)
        for tally in self.tallies.values():
            for answer, parts in tally.samples(question).items():
                samples[answer] += parts
        return {answer: Group.join(samples[answer]) for answer in sorted(samples)}

    @cached_property
    def _by_cause(self) -> Group:
        samples = (tally.samples(Question(Topic.CAUSE)) for tally in self.tallies.values())
        return Group.join(part for by_cause in samples for parts in by_cause.values() for part in parts)


def analyse(challenge: Tournament, executor: Executor, before: int | None = None) -> Analysis:
    """Play the very rounds that the challenge plays. After a cancel, the result has those played so far."""
    specs = map(challenge.spec, range(challenge.matches))
    tallies = play_matches(executor, challenge.lineup, specs, partial(tally_match, before=before))
    results = Results(challenge)
    analysis = Analysis(
        challenge, {spec.warriors[1]: tally for spec, tally in tallies.items()}, results.spread(0), before
    )
    for opponent in analysis.tallies:
        wins, ties, losses = analysis.against(opponent).total.counts
        results.record(challenge.number(0, opponent), np.array([[wins + ties + losses, 0, wins, losses]]))
    if not results.complete and not executor.control.cancelled:
        play_tournament(results, executor)  # the repeats that P-space calls for
    return replace(analysis, spread=results.spread(0))
