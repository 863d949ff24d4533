"""The families of a field of warriors.

Finding one takes as long as a short match, so they are found beside the play, and kept in the cache.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from corewin_py import anatomy
from corewin_py.anatomy.model import Family
from corewin_py.base.refusal import Refusal
from corewin_py.base.tables import Column, Row
from corewin_py.mars.native import build
from corewin_py.mars.native.cache import folder
from corewin_py.mars.native.variants import Job
from corewin_py.matches.control import Control
from corewin_py.matches.lineup import Lineup

# By index in a lineup. Those that have not been found yet are missing.
Families = Mapping[int, Family]


def find_families(lineup: Lineup, control: Control) -> Iterator[tuple[int, Family]]:
    """Each warrior's index and family, as it is found. A warrior that cannot be run alone has none."""
    path = _cache_file(lineup)
    known = _read(path)
    for index, digest in enumerate(each.hex() for each in lineup.code_digests):
        control.check()
        if digest not in known:
            from corewin_py.anatomy.find import anatomy_of

            try:
                build.prepare(lineup.rules, [Job.TRACE], cancelled=control.stop.is_set)
                known[digest] = anatomy_of(lineup.warriors[index], lineup.rules).family
            except (Refusal, MemoryError, build.BuildError):  # No score is lost for want of a family.
                return
            with suppress(OSError), path.open("a", encoding="ascii") as file:
                file.write(f"{digest} {known[digest]} \n")
        yield index, known[digest]


def by_family(warriors: Iterable[int], family: Callable[[int], Family | None]) -> dict[Family, list[int]]:
    """Some warriors, grouped by family. It is empty while any family is unknown, lest a score be partial."""
    groups: defaultdict[Family, list[int]] = defaultdict(list)
    for warrior in warriors:
        if (found := family(warrior)) is None:
            return {}
        groups[found].append(warrior)
    return dict(groups)


def family_column(family: Callable[[Row], Family | None], key: str = "family") -> Column[Row]:
    return Column(key, "Family", "The kind of warrior, found by watching it run", family)


def _cache_file(lineup: Lineup) -> Path:
    digest = sha256(_anatomy_sources() + lineup.rules.key.encode()).hexdigest()[:16]
    return folder() / f"families-{digest}.txt"


@cache
def _anatomy_sources() -> bytes:
    return b"".join(path.read_bytes() for path in sorted(Path(anatomy.__file__).parent.glob("*.py")))


def _read(path: Path) -> dict[str, Family]:
    """The families in a cache file. A whole line ends in a blank, so `paper/imp` cannot be cut to `paper`."""
    known = {}
    with suppress(OSError):
        for line in path.read_text("ascii", "replace").splitlines():
            with suppress(ValueError):
                digest, family, _ = line.split(" ")
                known[digest] = Family(family)
    return known
