"""Anchoring a breakpoint to source lines or addresses, and finding its cells again in a round."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from corewin_py.debug.breakpoints.settings import BreakpointSettings, SavedBreakpoint
from corewin_py.debug.provenance import Origin
from corewin_py.debug.sources import Sources
from corewin_py.mars.recorded_round import Array


def anchor(settings: BreakpointSettings, addresses: Array, sources: Sources) -> SavedBreakpoint:
    """A breakpoint on these addresses. Each follows its source line if a warrior was loaded there."""
    lines = [_line_anchor(sources.loaded_at(address), sources) for address in addresses.tolist()]
    rest = addresses[[line is None for line in lines]]
    runs = np.split(rest, np.flatnonzero(np.diff(rest) != 1) + 1)
    ranges = tuple((int(run[0]), len(run)) for run in runs if len(run))
    return SavedBreakpoint(settings, ranges, tuple(filter(None, lines)))


def origins(saved: SavedBreakpoint, sources: Sources) -> Iterator[Origin]:
    """The loaded instructions that a breakpoint is anchored to."""
    for warrior, line, nth in saved.lines:
        made = sources.indexes(warrior, line)
        yield from (Origin(warrior, index) for index in (made if saved.gutter else made[nth : nth + 1]))


def resolve(saved: SavedBreakpoint, sources: Sources, size: int) -> Array:
    """The addresses at which a breakpoint starts this round. Any beyond the end of core are left out."""
    on_code = np.array([sources.address(origin) for origin in origins(saved, sources)], np.int64)
    runs = [np.arange(max(first, 0), min(first + count, size)) for first, count in saved.addresses]
    addresses = np.concatenate([on_code, *runs]).astype(np.int64)
    unique: Array = addresses[np.sort(np.unique(addresses, return_index=True)[1])]
    return unique


def from_directives(sources: Sources) -> Iterator[SavedBreakpoint]:
    """A breakpoint for each run of instructions marked by `;break` or `;trace`."""
    for number, warrior in enumerate(sources.warriors):
        runs = groupby(enumerate(warrior.breaks), lambda item: (item[1].index - item[0], item[1].movable))
        for (_, movable), run in runs:
            lines = (_line_anchor(Origin(number, mark.index), sources) for _, mark in run)
            yield SavedBreakpoint(BreakpointSettings(movable=movable), lines=tuple(filter(None, lines)))


def _line_anchor(origin: Origin | None, sources: Sources) -> tuple[int, int, int] | None:
    """An instruction's warrior, its line, and its place among the instructions that the line makes."""
    if origin is None or (line := sources.line_number(origin)) is None:
        return None
    return origin.warrior, line, bisect_left(sources.indexes(origin.warrior, line), origin.index)
