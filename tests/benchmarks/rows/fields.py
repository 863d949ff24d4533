"""The kinds of rules, and the warriors that are timed under each."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from random import Random
from typing import NamedTuple

from corewin_py import AssemblyError, Rules, assemble_file

HILL = ("hybrid", "paper", "scanner", "stone", "vampire", "clear", "impring", "oneshot")
# For the optimiser. It assembles under every kind of rules.
TUNABLE = "step equ 7 ;tune 1..39\nadd #step, 3\nmov 2, @2\njmp -2\ndat #0, #0\n"


class Kind(NamedTuple):
    """`folder` names the kind whose warriors it uses."""

    preset: str
    folder: str
    bundled: tuple = HILL
    limit: int | None = None
    warriors: int = 2


KINDS = {
    "plain": Kind("94", "plain"),
    "limits": Kind("94", "plain", limit=4000),
    "melee": Kind("94", "plain", warriors=4),
    "94x": Kind("94x", "94x", ("paper", "stone", "dwarf", "imp")),
    "nano": Kind("nano", "nano", ("nano", "mite", "dwarf", "imp")),
    "x16": Kind("x16", "x16", ("x16-swapper", "x16-swapper")),
    "volume": Kind("volume", "volume", ("volume-paper", "volume-clear", "volume-turner")),
}


class Field:
    """Warriors under one kind of rules. A small job is one opponent and two rounds.

    A large one is eight opponents, and as many rounds as make four million cycles.
    """

    def __init__(self, kind, folders, size):
        self.kind, self._kind, self.is_large = kind, KINDS[kind], size == "large"
        self._folder = folders.get(self._kind.folder)
        self.rules, self.options = Rules.preset(self._kind.preset), ["--preset", self._kind.preset]
        if limit := self._kind.limit:
            self.rules = self.rules.replace(read_limit=limit, write_limit=limit, limit_style="pmars")
            self.options += ["-R", limit, "-W", limit]
        self.rounds = 4_000_000 // self.rules.max_cycles if self.is_large else 2

    @cached_property
    def warriors(self):
        """Up to 24, by path. From a folder they are drawn at random, the same each time."""
        paths = sorted(Path(self._folder).rglob("*.red")) if self._folder else list(self._kind.bundled)
        if self._folder:
            Random(1).shuffle(paths)
        found = {}
        for path in paths:
            with suppress(AssemblyError):
                found[path] = assemble_file(path, self.rules, self._kind.warriors)
            if len(found) == 24:
                break
        return found

    @property
    def mine(self):
        return self.battles[0][0]

    @property
    def opponents(self):
        return list(dict.fromkeys(battle[1] for battle in self.battles))[: 8 if self.is_large else 1]

    @cached_property
    def battles(self):
        """The paths of the warriors of 24 battles."""
        paths = list(self.warriors)
        gaps = [1 + first // len(paths) for first in range(24)]
        return [
            [paths[(first + place * gap) % len(paths)] for place in range(self._kind.warriors)]
            for first, gap in enumerate(gaps)
        ]

    def assembled(self):
        return ([self.warriors[path] for path in battle] for battle in self.battles)
