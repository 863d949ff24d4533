"""Playing a match with statistics, and keeping counts and samples of its rounds in place of them all."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from corewin_py.mars.cancel import Cancel
from corewin_py.mars.layout import Array, Rounds, fields
from corewin_py.mars.play import Arena
from corewin_py.mars.record_layout import Statistics
from corewin_py.mars.statistics import StatisticsReader
from corewin_py.mars.volume import has_rows
from corewin_py.matches.counts import Outcome, duel_outcomes
from corewin_py.matches.intervals import reads_pspace
from corewin_py.matches.lineup import Lineup, MatchSpec
from corewin_py.redcode.rules import Rules
from corewin_py.tournament.pairing import Pairing

# A round from the side of the analysed warrior, which is loaded first. The wound is the decisive one: the
# opponent's in a win, and otherwise the warrior's own. Without one, `kind` is NO_WOUND, the lines are 0, and
# `step` and `cycle` are the round's last. `weight` is how many rounds this one stands for in a sample.
ROUND = np.dtype(
    [
        *fields("round step cycle last_cycle"),
        *fields("opponent address my_line their_line", np.uint32),
        *fields("outcome kind", np.uint8),
        *fields("weight", np.float64),
    ]
)
NO_WOUND = 255
_DISTANCE_BANDS = 16
_CYCLE_BANDS = 40
# A cause's median cycle is exact up to so many rounds against one opponent. Beyond, it is a sample's.
CAUSE_SAMPLE = 1000
# Other groups need only enough rounds to choose a typical one from.
_GROUP_SAMPLE = 15
# Rounds are tallied in stages of about so many steps, or so many rounds or P-space cells if that is less.
# Stages do not depend on the clock, so that the samples are the same on every machine.
_STAGE_STEPS = 16_000_000
_STAGE_ROUNDS = 8192
_STAGE_PSPACE_CELLS = 1_000_000


class Topic(Enum):
    """What rounds are grouped by."""

    ALL = auto()
    CAUSE = auto()  # the wound's kind and both lines, packed into one number
    LINE = auto()  # whether a certain line ran
    PSPACE = auto()  # a certain cell's value as the round began
    FIRST_MOVER = auto()
    DISTANCE = auto()  # an index into `distance_edges`
    WOUND_CYCLE = auto()  # an index into `cycle_edges`, or -1 for no wound
    LAST_CYCLE = auto()


class Question(NamedTuple):
    """Something that each round has one answer to. `number` is the line or the cell, if it needs one."""

    topic: Topic
    number: int = 0


@dataclass(slots=True)
class Bucket:
    """How many rounds had one answer and one outcome, and the numbers of the first few."""

    count: int = 0
    sample: "array[int]" = field(default_factory=lambda: array("q"))


class Tally:
    """The rounds against one opponent. Its size has a bound that does not depend on how many are added."""

    def __init__(self) -> None:
        self.played = 0
        # For each question, by answer and outcome.
        self.buckets: dict[Question, dict[tuple[int, int], Bucket]] = {}
        self._sampled = np.zeros(0, ROUND)

    def add(self, rounds: Array, answers: dict[Question, Array]) -> None:
        """Add the next rounds, with each one's answer to each question."""
        for question in answers.keys() - self.buckets.keys():
            self.buckets[question] = deepcopy(self._buckets_of(question))
        wanted = np.zeros(len(rounds), bool)
        for question, buckets in self.buckets.items():
            limit = CAUSE_SAMPLE if question.topic is Topic.CAUSE else _GROUP_SAMPLE
            codes = np.int64(len(Outcome)) * answers.get(question, 0) + rounds["outcome"]
            for code in np.unique(codes).tolist():
                bucket = buckets.setdefault(divmod(code, len(Outcome)), Bucket())
                rows = np.flatnonzero(codes == code)
                bucket.count += len(rows)
                if room := limit - len(bucket.sample):
                    wanted[rows[:room]] = True
                    bucket.sample.extend((self.played + rows[:room]).tolist())
        self._sampled = np.concatenate([self._sampled, rounds[wanted]])
        self.played += len(rounds)

    def samples(self, question: Question) -> dict[int, list[Array]]:
        """For each answer, a weighted sample of ROUND records for each outcome that occurred."""
        samples = defaultdict(list)
        numbers = self._sampled["round"].copy()
        for (answer, _), bucket in self._buckets_of(question).items():
            sample = self._sampled[np.searchsorted(numbers, bucket.sample)]
            sample["weight"] = bucket.count / len(sample)
            samples[answer].append(sample)
        return samples

    def _buckets_of(self, question: Question) -> dict[tuple[int, int], Bucket]:
        """A question's buckets.

        If it was never asked, every round's answer is 0, as for a P-space cell that is never set.
        """
        return self.buckets.get(question) or self.buckets.get(Question(Topic.ALL), {})


def tally_match(lineup: Lineup, spec: MatchSpec, threads: int, stop: Cancel) -> Iterator[Tally]:
    """Play one match with statistics and tally its rounds, as a driver's `Player`."""
    match, tally = lineup.match(spec), Tally()
    arena = Arena(match, threads, stop, statistics=True, brief=True)
    switches = reads_pspace(match.warriors[:1])
    stage = min(_STAGE_ROUNDS, _STAGE_STEPS // arena.round_steps)
    if switches:
        stage = min(stage, _STAGE_PSPACE_CELLS // len(arena.pspace(0)))
    while tally.played < match.rounds:
        numbers = range(tally.played, min(tally.played + max(stage, 1), match.rounds))
        played, statistics, pspace = (_play_singly if switches else _play_together)(arena, numbers)
        pairing = Pairing(match, Rounds(*(column[numbers.start :] for column in played)), 0, 1)
        rounds = _summarise(pairing, statistics)
        rounds["round"], rounds["opponent"] = numbers, spec.warriors[1]
        tally.add(rounds, _answers(pairing, statistics, rounds) | pspace)
        yield tally


def distance_edges(rules: Rules) -> Array:
    """Where each band of starting distances begins, and where the last ends."""
    if rules.shape and has_rows(rules):
        low, high = 0, int(np.linalg.norm(np.array(rules.shape) // 2))
    else:
        low, high = rules.min_distance, rules.core_size - rules.min_distance
    inner = np.linspace(0, high + low, _DISTANCE_BANDS, endpoint=False).astype(np.int64)
    return np.unique([low, *inner[(inner > low) & (inner <= high)], high + 1])


def cycle_edges(rules: Rules, topic: Topic) -> Array:
    """Where each band of cycles begins, and where the last ends.

    Most wounds come early, so their bands start narrow and grow. Deaths' bands are all alike.
    """
    end = rules.max_cycles
    if topic is Topic.WOUND_CYCLE:
        edges = np.geomspace(min(10, end), end, _CYCLE_BANDS)
    else:
        edges = np.linspace(0, end, _CYCLE_BANDS + 1)
    return np.unique([0, *edges.round().astype(np.int64)])


def _play_together(arena: Arena, numbers: range) -> tuple[Rounds, Statistics, dict[Question, Array]]:
    played = arena.play(numbers.stop)
    assert arena.statistics
    return played, arena.statistics, {}


def _play_singly(arena: Arena, numbers: range) -> tuple[Rounds, Statistics, dict[Question, Array]]:
    """Play a round at a time, to see the first warrior's P-space before each."""
    starts, each_round = [], []
    for number in numbers:
        starts.append(arena.pspace(0))
        played = arena.play(number + 1)
        each_round.append(arena.statistics)
    cells = np.array(starts, np.int64).T
    used = np.flatnonzero(cells.any(axis=1)).tolist()
    statistics = Statistics(*map(np.concatenate, zip(*each_round, strict=True)))
    return played, statistics, {Question(Topic.PSPACE, cell): cells[cell] for cell in used}


def _summarise(pairing: Pairing, statistics: Statistics) -> Array:
    """ROUND records, as yet without their numbers."""
    reader, outcomes = StatisticsReader(pairing.match.warriors), duel_outcomes(pairing.rounds.alive)
    won = outcomes == Outcome.WIN
    victims = won.astype(np.int64)
    wounds = statistics.wounds[np.arange(len(won)), victims, 1]
    wounded = wounds["step"] > 0
    # Both warriors take a turn in every cycle, and the round ends with the loser's.
    last_turn = (outcomes == Outcome.TIE) | (pairing.rounds.first_movers != victims)
    last_step = 2 * pairing.rounds.lengths - 1 + last_turn

    rounds = np.zeros(len(won), ROUND)
    rounds["outcome"], rounds["last_cycle"] = outcomes, pairing.last_cycles
    rounds["kind"] = np.where(wounded, wounds["kind"], NO_WOUND)
    rounds["step"] = np.where(wounded, wounds["step"], last_step)
    rounds["cycle"] = np.where(wounded, wounds["cycle"], pairing.last_cycles)
    rounds["address"] = wounds["address"]
    rounds["my_line"] = reader.lines(np.where(won, wounds["by_origin"], wounds["origin"]), 0)
    rounds["their_line"] = reader.lines(np.where(won, wounds["origin"], wounds["by_origin"]), 1)
    return rounds


def _answers(pairing: Pairing, statistics: Statistics, rounds: Array) -> dict[Question, Array]:
    match, rules = pairing.match, pairing.match.rules
    lines = rounds["my_line"] * np.int64(max(match.warriors[1].lines) + 1) + rounds["their_line"]

    def band(edges: Array, values: Array) -> Array:
        return np.asarray(np.searchsorted(edges[1:-1], values, "right"))

    wound_bands = band(cycle_edges(rules, Topic.WOUND_CYCLE), rounds["cycle"])
    answers = {
        Topic.ALL: np.zeros(len(rounds), np.int64),
        Topic.CAUSE: lines * (NO_WOUND + 1) + rounds["kind"],
        Topic.FIRST_MOVER: pairing.rounds.first_movers,
        Topic.DISTANCE: band(distance_edges(rules), pairing.distances),
        Topic.WOUND_CYCLE: np.where(rounds["kind"] == NO_WOUND, -1, wound_bands),
        Topic.LAST_CYCLE: band(cycle_edges(rules, Topic.LAST_CYCLE), rounds["last_cycle"]),
    }
    ran = StatisticsReader(match.warriors).lines_run(statistics, 0)
    return {Question(topic): values for topic, values in answers.items()} | {
        Question(Topic.LINE, line): values for line, values in ran.items() if values.any()
    }
