"""The functions that each variant exports, with examples of their arguments.

Only the examples' types matter. They decide what is compiled, and each call is checked against them.
"""

from typing import Any

import numpy as np

from corewin_py.mars import arrays, layout
from corewin_py.mars.layout import Code, Limits, Machine, Rounds, Scheduler, Volume, Work
from corewin_py.mars.native.variants import Job, Variant
from corewin_py.mars.record_layout import PREVIEW, Counters, Records, Sizes, new_statistics
from corewin_py.mars.trace_layout import new_trace_log

_LOOPS = {
    Job.MATCH: "loops.match.play",
    Job.DUEL: "loops.match.play_duels",
    Job.MELEE: "loops.match.play_melees",
    Job.STATISTICS: "loops.match.play_with_statistics",
    Job.ANALYSIS: "loops.match.analyse_duels",
    Job.DUEL_STATISTICS: "loops.match.play_duels_with_statistics",
    Job.MELEE_STATISTICS: "loops.match.play_melees_with_statistics",
    Job.FAST_DEBUG: "loops.debug.advance_fast",
    Job.FAST_TRACKING: "loops.debug.advance_tracking",
    Job.MELEE_DEBUG: "loops.debug.advance_melee",
}


def entry_points(variant: Variant) -> dict[str, tuple[Any, ...]]:
    """Example arguments by function, which is named by its path within `mars.kernel`."""
    small, large = np.zeros(0, np.uint32), np.zeros(0, np.int64)
    table = np.zeros((0, 0), np.uint32)
    if variant.job == Job.PLACEMENT:
        return {
            "loops.place.place": (0, 0, small, table),
            "loops.place.deal": (0, small, small),
            "isa.address.tabulate_folds": (0, Limits(0, 0, False), np.zeros(0, np.uint16)),
        }

    machine, scheduler = _machine(variant), _scheduler(variant)
    if variant.job == Job.TRACE:
        return {"loops.trace.trace": (machine, new_trace_log(0, 0), 0)}
    code = Code(np.zeros(0, layout.WIDE_CELL), large, large, 0, 0, 0)
    rounds = Rounds(small, table, small, np.zeros((0, 0), np.bool_), large)
    match = (machine, scheduler, code, rounds, Work(False, False, large, 0, large))
    sizes = Sizes(1, 1, 1)
    if variant.general.job == Job.STATISTICS:
        path = "loops.match.analyse_standard_duels" if variant.standard else _LOOPS[variant.job]
        return {path: (*match, arrays.allocate(Counters, sizes), new_statistics(0, sizes))}
    if variant.nano:
        return {"loops.match.play_nano_duels": match}
    if variant.standard:
        return {f"loops.match.play_standard_{variant.job}s": match}
    if variant.general.job == Job.MATCH:
        return {_LOOPS[variant.job]: match}

    records = arrays.allocate(Records, sizes)
    state = machine, scheduler, records  # Each of the debugger's functions takes these first.
    if variant.is_fast:
        return {_LOOPS[variant.job]: (*state, 0, 0, False)}
    return {
        "loops.debug.begin": (*state, code, small, 0),
        "loops.debug.advance": (*state, 0, 0, False),
        "loops.debug.preview": (*state, 0, np.zeros(0, PREVIEW), small),
        "loops.debug.conclude": (*state, table),
        "breakpoints.sites.set_sites": (*state, 0, large, False),
        "observers.live_copies.list_live_copies": (*state, 0, large, np.zeros(0, np.bool_)),
        "observers.map.latest_in_cells": (*state, large, large),
        "observers.map.latest_in_tiles": (*state, 0, 0, large, large),
    }


def _machine(variant: Variant) -> Machine:
    folds = np.zeros(0, np.uint16) if variant.is_fast else None
    return Machine(
        core=np.zeros(0, layout.NARROW_CELL if variant.narrow else layout.WIDE_CELL),
        size=0,
        max_processes=0,
        pspace=np.zeros((0, 0), np.uint32),
        shared=np.zeros(0, np.int64),
        limits=Limits(0, 0, False, folds) if variant.limits else None,
        volume=Volume(0, 0, 0, np.zeros(0, layout.POINT)) if variant.volume else None,
        status=np.zeros(0, np.uint8) if variant.limits or variant.volume else None,
    )


def _scheduler(variant: Variant) -> Scheduler:
    return Scheduler(
        processes=np.zeros((0, 0), np.uint16 if variant.narrow else np.uint32),
        queues=np.zeros(0, layout.QUEUE),
        order=np.zeros(0, np.int64),
        clock=np.zeros(0, layout.CLOCK),
        ring=np.zeros(0, layout.SEAT),
    )
