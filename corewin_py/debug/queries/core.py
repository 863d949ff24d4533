"""What is in core, and where it came from."""

from itertools import compress

import numpy as np

from corewin_py.debug.provenance import Write
from corewin_py.debug.state import DebugState
from corewin_py.debug.views import HEADINGS, CellView
from corewin_py.mars.recorded_round import Array, RecordedRound, reading


def cells(state: DebugState, first: int, count: int) -> tuple[CellView, ...]:
    recorded, sources = state.recorded, state.sources
    addresses = (first + np.arange(count)) % recorded.size
    processes, headings = _processes_on(recorded, first, min(count, recorded.size))
    provenance = reading.provenance(recorded, addresses)
    rows = zip(
        addresses.tolist(),
        reading.instructions(recorded, addresses),
        provenance.owner.tolist(),
        map(sources.origin, provenance.origin.tolist()),
        strict=True,
    )
    return tuple(
        CellView(
            address=address,
            instruction=instruction,
            owner=owner if owner >= 0 else None,
            labels=sources.labels(origin),
            source=sources.line(origin),
            processes=int(processes[row % recorded.size]),
            breakpoints=tuple(each.id for each in state.breakpoints.at(address)),
            headings=tuple(compress(HEADINGS, headings[row % recorded.size].tolist())),
            origin=origin,
        )
        for row, (address, instruction, owner, origin) in enumerate(rows)
    )


def last_write(state: DebugState, address: int) -> Write | None:
    provenance = reading.provenance(state.recorded, np.array([address]))
    _, warrior, step, writer, writer_origin = (int(column[0]) for column in provenance)
    if not step:
        return None
    cycle = state.timeline.edits.cycles(state.recorded).cycle_of(step)
    return Write(warrior, step, writer, state.sources.line_of(writer_origin), cycle)


def _processes_on(recorded: RecordedRound, first: int, count: int) -> tuple[Array, Array]:
    """For each of `count` cells: how many processes are on it and, in a volume, which headings they have."""
    processes, headings = np.zeros(count, np.int64), np.zeros((count, len(HEADINGS)), np.bool_)
    for warrior in range(len(recorded.warriors)):
        offsets = recorded.processes(warrior) - first
        offsets += (offsets < 0) * recorded.size
        here = np.flatnonzero(offsets < count)
        processes += np.bincount(offsets[here], minlength=count)
        if recorded.rules.shape is not None:
            headings[offsets[here], recorded.headings(warrior)[here]] = True
    return processes, headings
