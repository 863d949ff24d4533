"""A warrior's processes, counted by the source line or the part that they are running."""

from collections import defaultdict
from dataclasses import replace
from functools import cache

import numpy as np

from corewin_py.anatomy.find import anatomy_of
from corewin_py.anatomy.rings import Ring, find_rings
from corewin_py.base.refusal import Refusal
from corewin_py.debug.state import DebugState
from corewin_py.debug.views import ProcessGroup
from corewin_py.mars.recorded_round import Array, RecordedRound, reading


def process_groups(state: DebugState, warrior: int, by: str) -> list[ProcessGroup]:
    """The groups, largest first. The processes of an imp ring are counted as that, wherever they stand."""
    if by not in ("line", "part"):
        raise Refusal("processes are grouped by line or by part")
    recorded, sources = state.recorded, state.sources
    addresses = recorded.processes(warrior)
    origins, groups = reading.origins(recorded, addresses), dict[object, ProcessGroup]()
    anatomy = cache(lambda owner: anatomy_of(recorded.warriors[owner], recorded.rules))
    for name, rings in _rings_by_name(recorded, addresses).items():
        cells = [cell for ring in rings for cell in ring.addresses]
        members = np.flatnonzero(np.isin(addresses, cells) & (origins >= 0))
        if len(members):
            origins[members] = -1
            title = name if len(rings) == 1 else f"{name} (×{len(rings):,})"
            groups[name] = ProcessGroup(title, None, len(members), int(members[0]))
    found = np.unique(origins, return_index=True, return_counts=True)
    for number, first, count in sorted(
        zip(*(each.tolist() for each in found), strict=True), key=lambda g: g[1]
    ):
        if number < 0:
            continue
        if (origin := sources.origin(number)) is None:
            name = "no warrior's code"
        elif by == "part":
            name = anatomy(origin.warrior).parts[anatomy(origin.warrior).part_of[origin.index]].name
        else:
            line = sources.line(origin)
            name = f"line {line.line}: {line.code}" if line else f"instruction {origin.index + 1}"
        owner = origin.warrior if origin else None
        group = groups.get((owner, name), ProcessGroup(name, owner, 0, first))
        groups[owner, name] = replace(group, processes=group.processes + count)
    return sorted(groups.values(), key=lambda group: (-group.processes, group.name))


def _rings_by_name(recorded: RecordedRound, addresses: Array) -> dict[str, list[Ring]]:
    cells, rules, rings = np.unique(addresses), recorded.rules, defaultdict(list)
    if rules.min_core_size is not None:
        rules = rules.replace(core_size=recorded.size, min_core_size=None)
    code = dict(zip(cells.tolist(), reading.instructions(recorded, cells), strict=True))
    for ring in find_rings(list(code), code.__getitem__, rules):
        if ring.points > 1:
            rings[ring.name].append(ring)
    return rings
