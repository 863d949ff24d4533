"""A check in words and tables, for the terminal and the window, and as JSON."""

from itertools import groupby

from corewin_py.anatomy.model import Part
from corewin_py.base.tables import Column
from corewin_py.base.wording import counted
from corewin_py.redcode.shape import format_address
from corewin_py.tuning.check.model import Check, ProbeResult, Rings, SelfDamage

JSON_VERSION = 1
_NUMBER = "{:,}"


def line_ranges(lines: tuple[int, ...]) -> str:
    """Ascending numbers as `3-7, 9`."""
    runs = ([line for _, line in run] for _, run in groupby(enumerate(lines), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


PART_COLUMNS: tuple[Column[Part], ...] = (
    Column("name", "Part", "What these lines do", lambda part: part.name),
    Column(
        "instructions",
        "Size",
        "Its instructions, with its data",
        lambda part: len(part.instructions),
        _NUMBER,
    ),
    Column("lines", "Lines", "Its lines in the source", lambda part: line_ranges(part.lines)),
)
DAMAGE_COLUMNS: tuple[Column[SelfDamage], ...] = (
    Column("by_line", "Line", "The line that does it", lambda row: row.by_line, "{}"),
    Column(
        "how",
        "Does",
        "Whether it replaces the instruction or changes a field",
        lambda row: "overwrites" if row.overwrites else "alters",
    ),
    Column("line", "Live line", "The line that a process was still going to run", lambda row: row.line, "{}"),
    Column("count", "Times", "How often, in any copy", lambda row: row.count, _NUMBER),
    Column("first_cycle", "First cycle", "When it first happens", lambda row: row.first_cycle, _NUMBER),
)
RING_COLUMNS: tuple[Column[Rings], ...] = (
    Column("name", "Imps", "A spiral goes round the core more than once", lambda row: row.name),
    Column("step", "Step", "How far each imp copies itself", lambda row: row.step, "{}"),
    Column("count", "Alive", "How many there are", lambda row: row.count, _NUMBER),
    Column("processes", "Processes", "The processes in them all", lambda row: row.processes, _NUMBER),
    Column("cycle", "In cycle", "When they were counted", lambda row: row.case.cycle, _NUMBER),
)


def probe_columns(check: Check) -> tuple[Column[ProbeResult], ...]:
    def address(number: int | None) -> str | int | None:
        if number is None or check.rules.shape is None:
            return number
        return format_address(number, check.rules.core_size, check.rules.shape)

    columns: tuple[Column[ProbeResult], ...] = (
        Column("line", "Line", "The line that looks", lambda row: row.line, "{}"),
        Column(
            "address",
            "Sees",
            "The cell that it looks at, with the warrior loaded at 0",
            lambda row: address(row.address),
            "{}",
        ),
        Column(
            "lands_on",
            "First bomb",
            "Where the attack starts if only that cell is filled",
            lambda row: address(row.lands_on),
            "{}",
        ),
        Column(
            "hit_cycle",
            "Hit in cycle",
            "When a bomb lands on that very cell",
            lambda row: row.hit_cycle,
            _NUMBER,
        ),
        Column(
            "new_distances",
            "New distances",
            "The distances of a full-length enemy that no earlier probe sees",
            lambda row: row.new_distances,
            _NUMBER,
        ),
    )
    return columns if check.distances else columns[:-1]


def headline(check: Check) -> str:
    """Such as "Gossamer: a quickscan, then a paper and 3-point imps (paper/imp)"."""
    return f"{check.warrior.name}: {check.anatomy.description} ({check.anatomy.family})."


def fate(check: Check) -> str:
    """Whether it survives alone, and how much of the round the check covered."""
    untried = " It has more openings than were tried." * check.has_untried_openings
    if check.death is not None:
        return f"Alone, it dies in cycle {check.death.cycle:,}.{untried}"
    if check.cycles < check.rules.max_cycles:
        return (
            f"Alone, it survives the {check.cycles:,} cycles checked, of {check.rules.max_cycles:,}.{untried}"
        )
    return f"Alone, it survives all {counted(check.cycles, 'cycle')}.{untried}"


def coverage(check: Check) -> str:
    """How much the quickscan sees."""
    probes = counted(len(check.probes), "probe")
    if check.untried_probes:
        probes = f"first {probes} (of {len(check.probes) + check.untried_probes:,})"
    if not check.distances:
        return f"Each of its {probes} was tried."
    seen, possible = check.distances_seen, len(check.distances)
    idle = sum(not probe.new_distances for probe in check.probes)
    return (
        f"Its {probes} see a full-length enemy at {seen:,} of {possible:,} distances ({seen / possible:.0%})."
        + (f" {idle:,} of them {'sees' if idle == 1 else 'see'} nothing new." if idle else "")
    )


def check_json(check: Check) -> dict[str, object]:
    def fields(row: object, names: str) -> dict[str, object]:
        return {name: getattr(row, name) for name in names.split()}

    return {
        "file": None if check.warrior.path is None else str(check.warrior.path),
        "name": check.warrior.name,
        "family": check.anatomy.family,
        "description": check.anatomy.description,
        "parts": [fields(part, "kind name lines") for part in check.anatomy.parts],
        "probes": [fields(row, "line address hit_cycle lands_on new_distances") for row in check.probes],
        "untried_probes": check.untried_probes,
        "has_untried_openings": check.has_untried_openings,
        "distances": len(check.distances),
        "distances_seen": check.distances_seen,
        "self_damage": [
            fields(row, "by_line line count first_cycle overwrites") for row in check.self_damage
        ],
        "rings": [fields(row, "name points step count processes") for row in check.rings],
        "cycles": check.cycles,
        "death_cycle": None if check.death is None else check.death.cycle,
        "findings": [fields(finding, "line message") for finding in check.findings],
    }
