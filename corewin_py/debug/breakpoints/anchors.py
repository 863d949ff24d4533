"""Where a breakpoint belongs, apart from any one round: on source lines, or else on addresses."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from corewin_py.debug.breakpoints.settings import BreakpointSettings, SavedBreakpoint
from corewin_py.debug.provenance import Origin
from corewin_py.debug.sources import Sources
from corewin_py.mars.layout import Array


def anchor(settings: BreakpointSettings, addresses: Array, sources: Sources) -> SavedBreakpoint:
    """A breakpoint on these addresses, each of which follows its line if a warrior was loaded there."""
    on_code = np.isin(addresses, sources.on_lines)
    lines = tuple(_line_of(sources.loaded[address], sources) for address in addresses[on_code].tolist())
    rest = addresses[~on_code]
    runs = np.split(rest, np.flatnonzero(np.diff(rest) != 1) + 1)
    return SavedBreakpoint(settings, tuple((int(run[0]), len(run)) for run in runs if len(run)), lines)


def origins(saved: SavedBreakpoint, sources: Sources) -> list[Origin]:
    """The loaded instructions that a breakpoint stands on."""
    found = []
    for warrior, line, nth in saved.lines:
        made = sources.indexes(warrior, line)
        found += [Origin(warrior, index) for index in (made if saved.gutter else made[nth : nth + 1])]
    return found


def resolve(saved: SavedBreakpoint, sources: Sources, size: int) -> Array:
    """The addresses at which a breakpoint starts this round. Those past a smaller core are left out."""
    on_code = np.array([sources.address(origin) for origin in origins(saved, sources)], np.int64)
    runs = [np.arange(max(first, 0), min(first + count, size)) for first, count in saved.addresses]
    addresses = np.concatenate([on_code, *runs]).astype(np.int64)
    unique: Array = addresses[np.sort(np.unique(addresses, return_index=True)[1])]
    return unique


def directives(sources: Sources) -> Iterator[SavedBreakpoint]:
    """A breakpoint for each `;break`, and for each traced run of instructions."""
    for number, warrior in enumerate(sources.warriors):
        runs = groupby(enumerate(warrior.breaks), lambda item: (item[1].index - item[0], item[1].movable))
        for (_, movable), run in runs:
            lines = tuple(_line_of(Origin(number, mark.index), sources) for _, mark in run)
            yield SavedBreakpoint(BreakpointSettings(movable=movable), lines=lines)


def _line_of(origin: Origin, sources: Sources) -> tuple[int, int, int]:
    line = sources.warriors[origin.warrior].lines[origin.index]
    return origin.warrior, line, bisect_left(sources.indexes(origin.warrior, line), origin.index)
