"""Where a breakpoint belongs, apart from any one round: on source lines, or else on addresses."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from corewin_py.debug.breakpoints.settings import BreakpointSettings, SavedBreakpoint
from corewin_py.debug.provenance import Origin
from corewin_py.debug.sources import Sources
from corewin_py.mars.layout import Array
from corewin_py.redcode import Warrior
from corewin_py.redcode.lines import follow_lines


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


def follower(old: Sequence[Warrior], sources: Sources) -> Callable[[SavedBreakpoint], SavedBreakpoint | None]:
    """Moves a breakpoint to where its lines are after a reload, or to None if its warrior has gone."""
    new = sources.warriors
    successors = _successors(old, new)
    moves = {before: _line_moves(old[before], new[after]) for before, after in successors.items()}

    def follow(saved: SavedBreakpoint) -> SavedBreakpoint | None:
        lines = []
        for warrior, line, nth in saved.lines:
            if line in moves.get(warrior, {}):
                moved, successor = moves[warrior][line], successors[warrior]
                lines.append((successor, moved, min(nth, len(sources.indexes(successor, moved)) - 1)))
        actor = saved.settings.warrior
        if not (lines or saved.addresses) or (actor is not None and actor not in successors):
            return None
        settings = replace(saved.settings, warrior=None if actor is None else successors[actor])
        return replace(saved, settings=settings, lines=tuple(dict.fromkeys(lines)))

    return follow


def _line_of(origin: Origin, sources: Sources) -> tuple[int, int, int]:
    line = sources.warriors[origin.warrior].lines[origin.index]
    return origin.warrior, line, bisect_left(sources.indexes(origin.warrior, line), origin.index)


def _successors(old: Sequence[Warrior], new: Sequence[Warrior]) -> dict[int, int]:
    """Which new warrior each old one became, by the strongest likeness that is left."""
    likenesses: list[Callable[[int, int], bool]] = [
        lambda i, j: old[i].path == new[j].path and old[i].source == new[j].source,
        lambda i, j: old[i].path is not None and old[i].path == new[j].path,
        lambda i, j: old[i].name == new[j].name and None in (old[i].path, new[j].path),
        lambda i, j: old[i].source == new[j].source,
        lambda i, j: i == j and len(old) == len(new) and old[i].name == new[j].name,
        lambda i, j: i == j and len(old) == len(new) and None in (old[i].path, new[j].path),
    ]
    successors: dict[int, int] = {}
    free = set(range(len(new)))
    for alike in likenesses:
        for before in (index for index in range(len(old)) if index not in successors):
            if matches := [after for after in free if alike(before, after)]:
                successors[before] = min(matches, key=lambda after: abs(after - before))
                free.remove(successors[before])
    return successors


def _line_moves(old: Warrior, new: Warrior) -> dict[int, int]:
    """For each line that made code, its successor. A deleted line's is the next that makes code."""
    followed, code = follow_lines(old.source, new.source), sorted(set(new.lines))
    moves, after = {}, 1
    for line in range(1, max(old.lines, default=0) + 1 if code else 0):
        moves[line] = code[min(bisect_left(code, followed.get(line, after)), len(code) - 1)]
        after = followed.get(line, after - 1) + 1
    return moves
