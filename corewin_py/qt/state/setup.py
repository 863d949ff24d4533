"""A battle's set-up, and assembling it into a match. This uses no Qt, so a background job can do it."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from corewin_py.base.refusal import Refusal
from corewin_py.mars.match import Match
from corewin_py.redcode.assembler.assemble import assemble
from corewin_py.redcode.diagnostics import AssemblyError
from corewin_py.redcode.files import read_source
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior

# For each path: the text, rules, WARRIORS and ROUNDS that it was last assembled with, and the outcome.
AssemblyCache = dict[Path, tuple[tuple[str, Rules, int, int], Warrior | AssemblyError]]


@dataclass(frozen=True)
class Setup:
    """Who fights, under which rules, and how they are placed."""

    paths: tuple[Path, ...]
    rules: Rules
    rounds: int
    seed: int | None
    positions: tuple[int, ...] | None
    permute: bool = False  # as in a tournament that plays every placement

    @classmethod
    def of(cls, match: Match, paths: tuple[Path, ...]) -> "Setup":
        positions = None if match.positions is None else tuple(match.positions)
        return cls(paths, match.rules, match.rounds, match.seed, positions, match.permute)

    @property
    def warrior_count(self) -> int:
        """The value of WARRIORS. It is at least 2, so that a duellist can be loaded before its opponent."""
        return max(2, len(self.paths))

    def changed(self, **changes: Any) -> "Setup":
        """A copy with changes. Fixed positions stay with their warriors, unless the core's size changes."""
        new = replace(self, **changes)
        new = replace(new, paths=tuple(new.paths))
        if "positions" not in changes:
            new = replace(new, positions=self._positions_in(new))
        return new if new == self or "permute" in changes else replace(new, permute=False)

    def without(self, unwanted: Container[Path]) -> "Setup":
        return self.changed(paths=[path for path in self.paths if path not in unwanted])

    def _positions_in(self, new: "Setup") -> tuple[int, ...] | None:
        """The fixed positions of another set-up's warriors. A newcomer gets the middle of the widest gap."""
        if not self.positions or not new.paths or new.rules.core_size != self.rules.core_size:
            return None
        known = list(zip(self.paths, self.positions, strict=True))
        places: dict[int, int] = {}
        for index, path in enumerate(new.paths):
            if found := next((each for each in known if each[0] == path), None):
                places[index] = found[1]
                known.remove(found)
        size = new.rules.min_core_size or new.rules.core_size
        for index in (index for index in range(len(new.paths)) if index not in places):
            if known:  # It takes the place of one that has left.
                places[index] = known.pop(0)[1]
            else:
                taken = sorted(places.values())
                start, end = max(pairwise([*taken, taken[0] + size]), key=lambda gap: gap[1] - gap[0])
                places[index] = (start + end) // 2 % size
        return tuple(places[index] for index in range(len(new.paths)))


class MatchBuilder:
    """Assembles warriors from `texts`, or else from their files. Unchanged ones come from the cache."""

    def __init__(self, texts: Mapping[Path, str], cache: AssemblyCache) -> None:
        self._texts = dict(texts)
        self._cache = cache

    def match(self, setup: Setup) -> Match:
        """Assemble a set-up's warriors into a match. Raises Refusal."""
        setup.rules.check_room(len(setup.paths))
        warriors = tuple(self._assemble(path, setup) for path in setup.paths)
        placement: dict[str, Any] = {
            "seed": setup.seed,
            "positions": setup.positions,
            "permute": setup.permute,
        }
        return Match(warriors, setup.rules, setup.rounds, **placement)

    def errors(self, setup: Setup) -> dict[Path, Refusal]:
        """What is wrong with each warrior that cannot be read or does not assemble."""
        errors = {}
        for path in setup.paths:
            try:
                self._assemble(path, setup)
            except Refusal as error:
                errors[path] = error
        return errors

    def _assemble(self, path: Path, setup: Setup) -> Warrior:
        if path not in self._texts:
            try:
                self._texts[path] = read_source(path).text
            except OSError as error:
                raise Refusal(f"Cannot read {path}: {error.strerror}") from error
        inputs = (self._texts[path], setup.rules, setup.warrior_count, setup.rounds)
        cached = self._cache.get(path)
        if cached and cached[0] == inputs:
            outcome = cached[1]
        else:
            try:
                outcome = assemble(*inputs, path=path)
            except AssemblyError as error:
                outcome = error
            self._cache[path] = inputs, outcome
        if isinstance(outcome, AssemblyError):
            raise outcome.with_traceback(None)
        return outcome
