"""A tournament's entrants, each with a unique name, and the files that are left out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from corewin_py.base.wording import without_direction_marks
from corewin_py.redcode.library import bundled_paths
from corewin_py.redcode.warrior import Warrior


@dataclass(frozen=True)
class Entrant:
    """A warrior in a tournament. Its `name` includes its file's, if another entrant has the same name."""

    name: str
    path: Path
    warrior: Warrior

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", without_direction_marks(self.name))  # It may hold a file's name.


@dataclass(frozen=True)
class Skipped:
    """A file that is left out. `message` has a line for each error, the first of them on `line`.

    `preset` is one under which it would assemble, if any is known.
    """

    path: Path
    line: int
    message: str
    preset: str | None = None


@cache
def bundled_folder() -> Path:
    """The folder of the bundled warriors, which are the opponents of a player who names none."""
    return next(iter(bundled_paths().values())).parent


def name_entrants(warriors: Sequence[tuple[Path, Warrior]]) -> tuple[Entrant, ...]:
    """Entrants with unique names. A repeated name gets its file added, then its folder, then a number."""
    names = [warrior.name for _, warrior in warriors]
    for depth in (1, 2):
        tails = ["/".join(path.resolve().parts[-depth:]) for path, _ in warriors]
        longer = [f"{warrior.name} ({tail})" for (_, warrior), tail in zip(warriors, tails, strict=True)]
        variants = Counter(name for name, _ in set(zip(names, longer, strict=True)))
        names = [new if variants[old] > 1 else old for old, new in zip(names, longer, strict=True)]
    taken, seen = set(names), set()
    entrants = []
    for name, (path, warrior) in zip(names, warriors, strict=True):
        unique, number = name, 1
        while name in seen and unique in taken:
            number += 1
            unique = f"{name} #{number}"
        taken.add(unique)
        seen.add(name)
        entrants.append(Entrant(unique, path, warrior))
    return tuple(entrants)
