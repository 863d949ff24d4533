"""A warrior's processes, counted by the source line or the part that they are running."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from corewin_py.anatomy.find import anatomy_of
from corewin_py.anatomy.rings import Ring, find_rings
from corewin_py.base.refusal import Refusal
from corewin_py.debug.provenance import Origin
from corewin_py.debug.state import DebugState
from corewin_py.debug.views import ProcessGroup
from corewin_py.mars.recorded_round import Array, RecordedRound, reading


def process_groups(state: DebugState, warrior: int, by: str) -> list[ProcessGroup]:
    """The groups, largest first. The processes of an imp ring are counted as that, wherever they stand."""
    if by not in ("line", "part"):
        raise Refusal("processes are grouped by line or by part")
    addresses, groups = state.recorded.processes(warrior), dict[object, ProcessGroup]()
    is_left = np.ones(len(addresses), np.bool_)
    for name, rings in _rings_by_name(state.recorded, addresses).items():
        members = np.flatnonzero(
            is_left & np.isin(addresses, [cell for each in rings for cell in each.addresses])
        )
        if len(members):
            is_left[members] = False
            title = name if len(rings) == 1 else f"{name} (×{len(rings):,})"
            groups[name] = ProcessGroup(title, None, len(members), int(members[0]))
    left, name_of = np.flatnonzero(is_left), _namer(state, by)
    origins = reading.origins(state.recorded, addresses[left])
    numbers, firsts, counts = np.unique(origins, return_index=True, return_counts=True)
    for first, number, count in sorted(
        zip(left[firsts].tolist(), numbers.tolist(), counts.tolist(), strict=True)
    ):
        origin = state.sources.origin(number)
        name, owner = (name_of(origin), origin.warrior) if origin else ("no warrior's code", None)
        group = groups.get((name, owner), ProcessGroup(name, owner, 0, first))
        groups[name, owner] = replace(group, processes=group.processes + count)
    return sorted(groups.values(), key=lambda group: (-group.processes, group.name))


def _namer(state: DebugState, by: str) -> Callable[[Origin], str]:
    """A function that names an instruction's line or part."""
    anatomy = cache(lambda owner: anatomy_of(state.recorded.warriors[owner], state.recorded.rules))

    def name(origin: Origin) -> str:
        if by == "part":
            found = anatomy(origin.warrior)
            return found.parts[found.part_of[origin.index]].name
        line = state.sources.line(origin)
        return f"line {line.line}: {line.code}" if line else f"instruction {origin.index + 1}"

    return name


def _rings_by_name(recorded: RecordedRound, addresses: Array) -> dict[str, list[Ring]]:
    cells, rules, rings = np.unique(addresses), recorded.rules, defaultdict(list)
    if rules.min_core_size is not None:
        rules = rules.replace(core_size=recorded.size, min_core_size=None)
    code = dict(zip(cells.tolist(), reading.instructions(recorded, cells), strict=True))
    for ring in find_rings(list(code), code.__getitem__, rules):
        if ring.points > 1:
            rings[ring.name].append(ring)
    return rings
