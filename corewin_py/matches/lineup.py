"""What many matches have in common, and what sets each apart."""

from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from corewin_py.mars.layout import Array
from corewin_py.mars.match import Match, every_placement
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior

# Raise it when a fix to the simulator changes a result, so that stored matches are played again.
_SIMULATOR_REVISION = 1


class MatchSpec(NamedTuple):
    """One match: its warriors, as indexes into a `Lineup` in the order of loading, and its seed."""

    warriors: tuple[int, ...]
    seed: int
    rounds: int | None = None  # if not the lineup's


@dataclass(frozen=True)
class Lineup:
    """What many matches have in common."""

    warriors: tuple[Warrior, ...]
    rules: Rules
    rounds: int
    permute: bool = False

    def match(self, spec: MatchSpec) -> Match:
        warriors = [self.warriors[index] for index in spec.warriors]
        return Match(warriors, self.rules, spec.rounds or self.rounds, spec.seed, permute=self.permute)

    def key(self, spec: MatchSpec) -> bytes:
        """A digest that two matches share only if their rounds must end alike."""
        codes = b"".join(self.code_digests[index] for index in spec.warriors)
        settings = f"{_SIMULATOR_REVISION} {self._rules_key} {spec.rounds or self.rounds} {self.permute} "
        return sha256(settings.encode() + codes + f"{spec.seed:x}".encode()).digest()[:16]

    @cached_property
    def points(self) -> Array:
        """What a round of a duel scores, by `Outcome`."""
        return np.array([self.rules.score(2, 1), self.rules.score(2, 2), 0], float)

    @property
    def exhaustive(self) -> bool:
        """Whether a match goes through every placement equally often."""
        return self.permute and self.rounds % every_placement(self.rules) == 0

    @cached_property
    def code_digests(self) -> list[bytes]:
        """For each warrior, a digest of what is loaded, in which comments and labels play no part."""
        size = self.rules.core_size
        codes = (
            (each.start, each.pin, [line.text(size) for line in each.instructions]) for each in self.warriors
        )
        return [sha256(repr(code).encode()).digest() for code in codes]

    @cached_property
    def _rules_key(self) -> str:
        return self.rules.replace(early_draw=True).key  # An early draw changes no result.

    def without_sources(self) -> "Lineup":
        """A smaller copy to send to workers, with only what is needed to play."""
        bare = (
            replace(warrior, source="", path=None, warnings=(), lines=(), labels=(), breaks=())
            for warrior in self.warriors
        )
        return replace(self, warriors=tuple(bare))
