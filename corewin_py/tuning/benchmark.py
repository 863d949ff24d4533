"""Scoring warriors from Python, with the figures that the commands give."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, groupby
from math import ceil
from operator import index
from os import PathLike
from pathlib import Path

import numpy as np

from corewin_py.mars.gauntlet import Gauntlet
from corewin_py.mars.placement import schedule
from corewin_py.matches.control import Control
from corewin_py.matches.counts import COUNTS
from corewin_py.matches.executor import Threads
from corewin_py.matches.intervals import reads_pspace
from corewin_py.redcode.assembler.assemble import assemble, assemble_file
from corewin_py.redcode.collection import Found, collect, container_of
from corewin_py.redcode.library import find_warrior
from corewin_py.redcode.rules import Rules, RulesError
from corewin_py.redcode.warrior import Warrior
from corewin_py.tournament.entrants import Entrant, Skipped, name_entrants
from corewin_py.tournament.plan import DEFAULT_ROUNDS, Plan, assemble_entrant
from corewin_py.tournament.results import Results
from corewin_py.tournament.runner import play_tournament
from corewin_py.tournament.schedule import Kind, Tournament
from corewin_py.tuning.comparison import compare

# A warrior, or the name of a file, a bundled warrior, a folder or an archive.
Source = Warrior | str | PathLike[str]
# Enough to keep every thread busy to the end. With fewer warriors than that, the threads share each one.
_TASKS_PER_THREAD = 8


@dataclass(frozen=True)
class Score:
    """Mean points a round × 100. Its 95% interval is `score` ± `margin`.

    `name` is the warrior's, and in each of `opponents` that of the opponent.
    """

    name: str
    score: float
    margin: float
    opponents: tuple["Score", ...] = ()


@dataclass(frozen=True)
class Difference:
    """The new version's score less the old one's, with its 95% margin. Otherwise like `Score`."""

    name: str
    difference: float
    margin: float
    opponents: tuple["Difference", ...] = ()


class Benchmark:
    """Opponents that every warrior meets at the same placements. Threads never change a figure.

    A file that does not assemble is left out of the opponents, with a warning.
    """

    def __init__(
        self,
        opponents: Source | Iterable[Source],
        rules: Rules,
        rounds: int = DEFAULT_ROUNDS,
        *,
        seed: int = 1,
        permute: bool = False,
        threads: int | None = None,
    ) -> None:
        if threads is not None and index(threads) < 1:
            raise RulesError("threads", "must be at least 1")
        self._threads = threads and index(threads)
        self._plan = plan = Plan(Kind.CHALLENGE, (), (), rules, index(rounds), bool(permute), index(seed))
        entrants = name_entrants(list(_opponents(_listed(opponents), plan)))
        plan.check_counts(1, len(entrants))
        self.opponents = tuple(each.warrior for each in entrants)
        # An opponent holds the challenger's place, until there is one.
        field = (entrants[0], *entrants)
        self._field = Tournament(plan.kind, field, 1, rules, plan.match_rounds, plan.permute, plan.seed, 0)
        self._field.check()

    def score(self, warrior: Source) -> Score:
        """What `corewin tournament challenge` gives with the same seed."""
        return self.score_all([self._warrior(warrior)])[0]

    def score_all(self, warriors: Source | Iterable[Source]) -> list[Score]:
        """The score of each, in order. One that does not assemble raises AssemblyError."""
        entrants = [each for source in _listed(warriors) for each in self._warriors(source)]
        with self._executor() as executor:
            tasks = _TASKS_PER_THREAD * executor.slots()
            if len(entrants) < tasks:
                fields = [Results(self._challenge(warrior)) for warrior in entrants]
                for results in fields:
                    play_tournament(results, executor)
                return list(map(_score, entrants, fields))
            size = ceil(len(entrants) / tasks)
            parts = [entrants[first : first + size] for first in range(0, len(entrants), size)]
            # P-space calls for more matches. Any one warrior of each sort shows which they are.
            sorts = {reads_pspace([each]): each for each in entrants}
            courses = {sort: _Course(self._challenge(each)) for sort, each in sorts.items()}
            scores = dict(executor.as_completed(_score_many, courses, parts))
        return [score for part in sorted(scores) for score in scores[part]]

    def compare(self, old: Source, new: Source) -> Difference:
        """What `corewin compare` gives with the same seed."""
        before, after = self._warrior(old), self._warrior(new)
        with self._executor() as executor:
            comparison = compare(before, after, self._challenge(after), 0, executor)
        rows = (
            Difference(each.opponent, each.change.value, each.change.margin) for each in comparison.matchups
        )
        return Difference(after.name, comparison.change.value, comparison.change.margin, tuple(rows))

    def _executor(self) -> Threads:
        return Threads(Control(), self._plan.rules, self._threads)

    def _challenge(self, warrior: Warrior) -> Tournament:
        return replace(
            self._field, entrants=(Entrant(warrior.name, Path(), warrior), *self._field.entrants[1:])
        )

    def _warrior(self, source: Source) -> Warrior:
        if isinstance(source, Warrior):
            return source
        return assemble_file(Path(source), self._plan.rules, 2, self._plan.match_rounds)

    def _warriors(self, source: Source) -> list[Warrior]:
        if isinstance(source, Warrior):
            return [source]
        rules, rounds = self._plan.rules, self._plan.match_rounds
        return [
            assemble(each.read().text, rules, 2, rounds, path=each.path) for each in _found([Path(source)])
        ]


def _listed(sources: Source | Iterable[Source]) -> Iterable[Source]:
    return [sources] if isinstance(sources, Warrior | str | PathLike) else sources


def _found(names: Sequence[Path]) -> list[Found]:
    for name in names:
        (container_of(name) or (name if name.is_dir() else find_warrior(name))).stat()  # It may be mistyped.
    collection = collect(names)
    for note in collection.notes:
        warnings.warn(note, stacklevel=2)
    return collection.sources


def _opponents(sources: Iterable[Source], plan: Plan) -> Iterator[tuple[Path, Warrior]]:
    """Each opponent, and the path that its placements come from. One without a file gets a number."""
    numbers = count(1)
    for _, group in groupby(sources, lambda source: isinstance(source, Warrior)):
        names = []
        for source in group:
            if isinstance(source, Warrior):
                yield source.path or Path(str(next(numbers))), source
            else:
                names.append(Path(source))
        for found in _found(names):
            made = assemble_entrant(found, None, plan, 2)
            if not isinstance(made, Skipped):
                yield found.path, made
            elif not replace(plan, opponents=tuple(names)).is_optional(found.path):
                warnings.warn(f"{made.message}\n{found.path}: skipped", stacklevel=2)


class _Course:
    """A challenge's matches and repeats, placed once for all the warriors that will play them."""

    def __init__(self, challenge: Tournament) -> None:
        self._results = results = Results(challenge)
        self._matches = [challenge.lineup.match(results.spec(each)) for each in range(len(results.all_rows))]
        self._schedules = [schedule(match, match.rounds) for match in self._matches]

    def scorer(self, control: Control) -> Callable[[Warrior], Score]:
        """A function that scores a warrior, for use on one thread."""
        results, challenge = self._results.copy(), self._results.tournament
        opponents = [match.warriors[1] for match in self._matches]
        gauntlet = Gauntlet(opponents, challenge.rules, self._schedules, control.stop)
        rows = np.full_like(results.all_rows, challenge.rounds)  # The rounds' lengths are not needed.

        def score(warrior: Warrior) -> Score:
            alive = gauntlet.play(warrior).reshape(len(rows), -1, 2)
            rows[:, COUNTS:] = challenge.rounds - np.einsum("mrw->mw", alive, dtype=np.int64)[:, ::-1]
            results.record(0, rows)
            return _score(warrior, results)

        return score


def _score_many(courses: dict[bool, _Course], warriors: Sequence[Warrior], control: Control) -> list[Score]:
    scorers = {sort: course.scorer(control) for sort, course in courses.items()}
    return [scorers[reads_pspace([warrior])](warrior) for warrior in warriors]


def _score(warrior: Warrior, results: Results) -> Score:
    challenge = results.tournament
    points = results.totals(0).outcomes @ challenge.lineup.points
    names = (each.name for each in challenge.entrants[1:])
    each = map(Score, names, (100 * points / challenge.rounds).tolist(), results.spread(0).margins().tolist())
    score = 100 * float(points.sum()) / (challenge.rounds * len(points))
    return Score(warrior.name, score, results.margin(0), tuple(each))
