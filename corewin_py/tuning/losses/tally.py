"""Playing a match with statistics, and keeping counts and samples of its rounds in place of them all."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from corewin_py.anatomy.find import anatomy_of
from corewin_py.anatomy.model import Anatomy
from corewin_py.anatomy.turns import BattleParts, PartTurns
from corewin_py.mars.cancel import Cancel
from corewin_py.mars.layout import NEVER, Array, Rounds
from corewin_py.mars.play import Arena
from corewin_py.mars.record_layout import Statistics
from corewin_py.mars.volume import has_rows
from corewin_py.matches.counts import Outcome
from corewin_py.matches.intervals import reads_pspace
from corewin_py.matches.lineup import Lineup, MatchSpec
from corewin_py.redcode.rules import Rules
from corewin_py.tournament.pairing import Pairing
from corewin_py.tuning.losses.rounds import ROUND, cause_keys, summarise

_DISTANCE_BANDS = 16
_CYCLE_BANDS = 40
# A cause's median cycle is exact up to so many rounds against one opponent. Beyond, it is a sample's.
CAUSE_SAMPLE = 1000
# Other groups need only enough rounds to choose a typical one from.
_GROUP_SAMPLE = 15
# Rounds are tallied in stages of about so many steps, or of so many rounds, P-space cells or instructions
# loaded if that is less.
# One holds the usual match of 200 rounds, since tallying it costs as much as playing several.
_STAGE_STEPS = 34_000_000
_STAGE_ROUNDS = 8192
_STAGE_PSPACE_CELLS = 1_000_000
_STAGE_INSTRUCTIONS = 40_000
# An answer has room for this many parts that fight. Any more are not told apart.
PART_CODES = 56


class Topic(Enum):
    """What rounds are grouped by."""

    ALL = auto()
    CAUSE = auto()  # the ending and the wound, packed into one number
    # 0 if a certain line never ran. Otherwise it first ran before `run_edges[answer - 1]`, or if only stray
    # processes ran it, before `run_edges[-answer - 1]`.
    LINE = auto()
    STRATEGY = auto()  # 0, or which of the parts that fight started first, counting from 1
    PARTS = auto()  # a bit for a quickscan's attack, and then one for each of those parts that started
    # STRATEGY, plus PART_CODES times what the round left in a certain cell. Cell 0 is read as it began.
    PSPACE = auto()
    FIRST_MOVER = auto()
    DISTANCE = auto()  # an index into `distance_edges`
    EFFECT_CYCLE = auto()  # an index into `cycle_edges`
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

    def __init__(self, mine: Anatomy, theirs: Anatomy) -> None:
        self.mine, self.theirs, self.played = mine, theirs, 0
        # For each question, by answer and outcome.
        self.buckets: dict[Question, dict[tuple[int, int], Bucket]] = {}
        self._sampled = np.zeros(0, ROUND)

    def add(self, rounds: Array, answers: dict[Question, Array]) -> None:
        """Add the next rounds, with each one's answer to each question."""
        for question in answers.keys() - self.buckets.keys():
            self.buckets[question] = deepcopy(self._buckets_of(question))
        wanted, strategies = set[int](), answers[Question(Topic.STRATEGY)]
        for question, buckets in self.buckets.items():
            limit = CAUSE_SAMPLE if question.topic is Topic.CAUSE else _GROUP_SAMPLE
            unasked = strategies if question.topic is Topic.PSPACE else 0
            codes = np.int64(len(Outcome)) * answers.get(question, unasked) + rounds["outcome"]
            numbers, first = (self.played + np.argsort(codes, kind="stable")).tolist(), 0
            distinct, counts = np.unique(codes, return_counts=True)
            for code, count in zip(distinct.tolist(), counts.tolist(), strict=True):
                bucket = buckets.setdefault(divmod(code, len(Outcome)), Bucket())
                sample = numbers[first : first + min(count, limit - len(bucket.sample))]
                bucket.count += count
                bucket.sample.extend(sample)
                wanted.update(sample)
                first += count
        self._sampled = np.concatenate([self._sampled, rounds[np.array(sorted(wanted), int) - self.played]])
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

        If it was never asked, the line never ran, or the cell of P-space was always 0.
        """
        unasked = Question(Topic.STRATEGY if question.topic is Topic.PSPACE else Topic.ALL)
        return self.buckets.get(question) or self.buckets.get(unasked, {})


def tally_match(
    lineup: Lineup, spec: MatchSpec, threads: int, stop: Cancel, before: int | None = None
) -> Iterator[Tally]:
    """Play one match with statistics and tally its rounds, as a driver's `Player`."""
    match = lineup.match(spec)
    arena = Arena(match, threads, stop, statistics=True, brief=True)
    tally = Tally(*(anatomy_of(warrior, match.rules) for warrior in match.warriors))
    switches, loaded = (
        reads_pspace(match.warriors[:1]),
        sum(len(each.instructions) for each in match.warriors),
    )
    stage = min(_STAGE_ROUNDS, _STAGE_STEPS // arena.round_steps, _STAGE_INSTRUCTIONS // loaded)
    if switches:
        stage = min(stage, _STAGE_PSPACE_CELLS // len(arena.pspace(0)))
    battle, edges = BattleParts(match.warriors, match.rules), run_edges(match.rules, before)
    while tally.played < match.rounds:
        numbers = range(tally.played, min(tally.played + max(stage, 1), match.rounds))
        played, statistics, pspace = (_play_singly if switches else _play_together)(arena, numbers)
        pairing = Pairing(match, Rounds(*(column[numbers.start :] for column in played)), 0, 1)
        rounds, turns = summarise(pairing, battle, statistics)
        rounds["round"], rounds["opponent"] = numbers, spec.warriors[1]
        answers = _answers(pairing, turns, rounds) | _line_answers(turns, edges)
        for cell, values in pspace.items():
            answers[Question(Topic.PSPACE, cell)] = PART_CODES * values + answers[Question(Topic.STRATEGY)]
        tally.add(rounds, answers)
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

    Most endings take effect early, so their bands start narrow and grow. Deaths' bands are all alike.
    """
    end = rules.max_cycles
    if topic is Topic.EFFECT_CYCLE:
        edges = np.geomspace(min(10, end), end, _CYCLE_BANDS)
    else:
        edges = np.linspace(0, end, _CYCLE_BANDS + 1)
    return np.unique([0, *edges.round().astype(np.int64)])


def run_edges(rules: Rules, before: int | None = None) -> list[int]:
    """The cycles, such as `before`, for which it is known whether a line had run. All had by the last."""
    usual = (digit * 10**power for power in range(1, len(str(rules.max_cycles))) for digit in (1, 2, 5))
    edges = {*usual, *([] if before is None else [before])}
    return [*sorted(edge for edge in edges if edge < rules.max_cycles), rules.max_cycles]


def _play_together(arena: Arena, numbers: range) -> tuple[Rounds, Statistics, dict[int, Array]]:
    played = arena.play(numbers.stop)
    assert arena.statistics
    return played, arena.statistics, {}


def _play_singly(arena: Arena, numbers: range) -> tuple[Rounds, Statistics, dict[int, Array]]:
    """Play a round at a time, to see the cells in use of the first warrior's P-space after each."""
    pspaces, each_round = [arena.pspace(0)], []
    for number in numbers:
        played = arena.play(number + 1)
        pspaces.append(arena.pspace(0))
        each_round.append(arena.statistics)
    cells = np.array(pspaces, np.int64).T
    cells = np.vstack([cells[0, :-1], cells[1:, 1:]])
    statistics = Statistics(*map(np.concatenate, zip(*each_round, strict=True)))
    return played, statistics, {cell: cells[cell] for cell in np.flatnonzero(cells.any(axis=1)).tolist()}


def _answers(pairing: Pairing, turns: PartTurns, rounds: Array) -> dict[Question, Array]:
    rules = pairing.match.rules

    def band(edges: Array, values: Array) -> Array:
        return np.asarray(np.searchsorted(edges[1:-1], values, "right"))

    fighting = np.flatnonzero(turns.fights)[: PART_CODES - 1]
    started = np.column_stack([turns.quickscan_attacks.min(axis=1) < NEVER, turns.started[:, fighting]])
    starts = np.where(turns.started, turns.starts, NEVER)[:, fighting]
    answers = {
        Topic.ALL: np.zeros(len(rounds), np.int64),
        Topic.CAUSE: cause_keys(rounds, turns.battle),
        Topic.STRATEGY: np.column_stack([np.full(len(rounds), NEVER), starts]).argmin(axis=1),
        Topic.PARTS: started @ (1 << np.arange(started.shape[1])),
        Topic.FIRST_MOVER: pairing.rounds.first_movers,
        Topic.DISTANCE: band(distance_edges(rules), pairing.distances),
        Topic.EFFECT_CYCLE: band(cycle_edges(rules, Topic.EFFECT_CYCLE), rounds["effect_cycle"]),
        Topic.LAST_CYCLE: band(cycle_edges(rules, Topic.LAST_CYCLE), rounds["last_cycle"]),
    }
    return {Question(topic): values for topic, values in answers.items()}


def _line_answers(turns: PartTurns, edges: list[int]) -> dict[Question, Array]:
    lines, answers = np.array(turns.battle.warriors[0].lines), {}
    for line in np.unique(lines[(turns.first_steps < NEVER).any(axis=0)]).tolist():
        steps = turns.first_steps[:, lines == line]
        first, is_stray = (
            steps.min(axis=1),
            (turns.is_stray_run[:, lines == line] | (steps == NEVER)).all(axis=1),
        )
        bands = 1 + np.searchsorted(edges, (first - 1) // 2, "right")
        answers[Question(Topic.LINE, line)] = np.where(is_stray, -bands, bands) * (first < NEVER)
    return answers
