"""Who meets whom. Matches are numbered, and each is worked out from its number when it is wanted."""

import os
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from hashlib import sha256
from math import comb, isqrt
from pathlib import Path

import numpy as np

from corewin_py.mars.layout import Array
from corewin_py.mars.match import Match
from corewin_py.matches.lineup import Lineup, MatchSpec
from corewin_py.redcode.rules import Rules
from corewin_py.tournament.entrants import Entrant


class Kind(StrEnum):
    """A kind of tournament. A hill is a round robin in which one entrant is the challenger."""

    MELEE = "melee"
    CHALLENGE = "challenge"
    ROUND_ROBIN = "round-robin"
    BENCHMARK = "benchmark"
    HILL = "hill"

    @property
    def has_challenger(self) -> bool:
        return self in (Kind.CHALLENGE, Kind.HILL)

    @property
    def has_opponents(self) -> bool:
        """Whether it is set up from two lists: the user's warriors, and their opponents."""
        return self.two_sided or self is Kind.HILL

    @property
    def two_sided(self) -> bool:
        """Whether it has two sides, whose members meet only the other side."""
        return self in (Kind.CHALLENGE, Kind.BENCHMARK)


def count_matches(kind: Kind, warriors: int, opponents: int) -> int:
    if kind is Kind.MELEE:
        return 1
    return warriors * opponents if kind.two_sided else comb(warriors + opponents, 2)


@dataclass(frozen=True)
class Tournament:
    """The entrants and their matches.

    The first `candidates` entrants each meet all the rest, or meet each other if there are no others.
    `challenger` is an entrant's index, in the kinds that have one.
    """

    kind: Kind
    entrants: tuple[Entrant, ...]
    candidates: int
    rules: Rules
    rounds: int
    permute: bool
    seed: int
    challenger: int | None = None

    @cached_property
    def matches(self) -> int:
        return count_matches(self.kind, self.candidates, len(self.entrants) - self.candidates)

    @property
    def match_size(self) -> int:
        """The number of warriors in each match."""
        return len(self.entrants) if self.kind is Kind.MELEE else 2

    @cached_property
    def files(self) -> list[Path]:
        """Each entrant's resolved path, by which it is recognised in another tournament."""
        return [entrant.path.resolve() for entrant in self.entrants]

    @property
    def ranked(self) -> range:
        """The entrants that have a place in the standings: all but a benchmark's references."""
        return range(self.candidates if self.kind is Kind.BENCHMARK else len(self.entrants))

    @cached_property
    def points(self) -> tuple[int, ...]:
        """A survivor's points with 1, 2, ... survivors."""
        return tuple(
            self.rules.score(self.match_size, survivors) for survivors in range(1, self.match_size + 1)
        )

    def check(self) -> None:
        """Raise RulesError now if the matches cannot be played or scored."""
        self.match(0)
        _ = self.points

    def participants(self, number: int) -> tuple[int, ...]:
        """The entrants in a match, in the order in which they are loaded."""
        if self.kind is Kind.MELEE:
            return tuple(range(len(self.entrants)))
        if self.kind in (Kind.ROUND_ROBIN, Kind.HILL):
            second = (1 + isqrt(8 * number + 1)) // 2
            return number - second * (second - 1) // 2, second
        candidate, opponent = divmod(number, len(self.entrants) - self.candidates)
        return candidate, self.candidates + opponent

    def opponents(self, entrant: int) -> Array:
        everyone = np.arange(len(self.entrants))
        if not self.kind.two_sided:
            return np.delete(everyone, entrant)
        return everyone[self.candidates :] if entrant < self.candidates else everyone[: self.candidates]

    def numbers(self, entrant: int, opponents: Array) -> Array:
        """The matches in which an entrant meets these opponents. The lower of a pair is loaded first."""
        first, second = np.minimum(entrant, opponents), np.maximum(entrant, opponents)
        if self.kind is Kind.MELEE:
            return np.zeros_like(opponents)
        if self.kind in (Kind.ROUND_ROBIN, Kind.HILL):
            return np.asarray(second * (second - 1) // 2 + first)
        return np.asarray(first * (len(self.entrants) - self.candidates) + second - self.candidates)

    def number(self, entrant: int, opponent: int) -> int:
        return int(self.numbers(entrant, np.array([opponent]))[0])

    @cached_property
    def lineup(self) -> Lineup:
        return Lineup(tuple(each.warrior for each in self.entrants), self.rules, self.rounds, self.permute)

    def spec(self, number: int) -> MatchSpec:
        return MatchSpec(self.participants(number), self.match_seed(number))

    def match(self, number: int) -> Match:
        return self.lineup.match(self.spec(number))

    def match_seed(self, number: int) -> int:
        """A match's seed, which comes from the tournament's seed and the names of the files.

        So each opponent has placements of its own, and an edit or a new entrant changes no other match.
        Every candidate meets a given opponent at the same placements, which makes them easier to compare.
        """
        if self.matches == 1:  # As `corewin mars --seed` would play it.
            return self.seed
        first, second = self.participants(number)
        names = [second] if self.kind.two_sided else [first, second]
        key = "/".join([f"{self.seed:x}", *(self.entrants[each].path.name for each in names)])
        return int.from_bytes(sha256(os.fsencode(key)).digest()[:6])

    def fingerprint(self) -> str:
        """A digest that two tournaments share only if they must have the same results. Journals hold it."""
        rules = self.rules.replace(early_draw=True)
        settings = f"('{self.kind}', {self.candidates}, {rules.key}, {self.rounds}, {self.permute})"
        digest = sha256(settings.encode())
        digest.update(f"{self.seed:x}".encode())
        for entrant in self.entrants:
            warrior = entrant.warrior
            code = [line.text(rules.core_size) for line in warrior.instructions]
            digest.update(ascii((entrant.path.name, warrior.start, warrior.pin, code)).encode())
        return digest.hexdigest()
