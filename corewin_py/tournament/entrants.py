"""Finding the warriors' files in a tournament's folders, and giving each entrant a unique name."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from corewin_py.redcode.files import SUFFIXES
from corewin_py.redcode.library import bundled_paths, find_warrior
from corewin_py.redcode.warrior import Warrior


@dataclass(frozen=True)
class Entrant:
    """A warrior in a tournament. Its `name` includes its file's, if another entrant has the same name."""

    name: str
    path: Path
    warrior: Warrior


@dataclass(frozen=True)
class Skipped:
    """A file that is left out. `message` has a line for each error, the first of them on `line`."""

    path: Path
    line: int
    message: str


@cache
def bundled_folder() -> Path:
    """The folder of the bundled warriors, which are the opponents of a player who names none."""
    return next(iter(bundled_paths().values())).parent


def warrior_files(sources: Iterable[Path], besides: Iterable[Path] = ()) -> list[Path]:
    """The files that some files, folders and bundled names stand for.

    A file is listed as often as it is named. A folder adds only those that are not listed yet, nor `besides`.
    """
    found = [source if source.is_dir() else find_warrior(source) for source in sources]
    entered = {path.resolve() for path in (*found, *besides)}
    files: list[Path] = []
    for source in found:
        if source.is_dir():
            fresh = [path for path in _in_folder(source) if path.resolve() not in entered]
            entered.update(path.resolve() for path in fresh)
            files += fresh
        else:
            files.append(source)
    return files


def _in_folder(folder: Path) -> list[Path]:
    # Sorted by plain text, because paths compare differently on Windows.
    paths = sorted(folder.iterdir(), key=lambda path: path.name)
    visible = (path for path in paths if not path.name.startswith("."))
    return [path for path in visible if path.suffix.lower() in SUFFIXES and path.is_file()]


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
