"""Breakpoints as plain data, apart from any round, and how they follow their warriors between battles."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from corewin_py.debug.breakpoints.settings import SavedBreakpoint
from corewin_py.redcode.editing.lines import follow_lines
from corewin_py.redcode.warrior import Warrior


@dataclass(frozen=True)
class BreakpointSet:
    """All the breakpoints that a user has set, and the halts that need no breakpoint.

    The breakpoints name warriors by their index in `warriors`: those of the battle first, then any absent
    ones that have breakpoints waiting for their return.
    """

    warriors: tuple[Warrior, ...] = ()
    breakpoints: tuple[SavedBreakpoint, ...] = ()
    halt_on: frozenset[str] = frozenset()

    def for_battle(self, warriors: Sequence[Warrior]) -> "BreakpointSet":
        """The same breakpoints in the same order, renumbered for another battle and moved with any edits."""
        owners = sorted({number for saved in self.breakpoints for number in _warriors_named(saved)})
        numbers = _pair_up(self.warriors, warriors, owners)
        absent = [owner for owner in owners if owner not in numbers]
        numbers |= {owner: len(warriors) + index for index, owner in enumerate(absent)}
        everyone = (*warriors, *(self.warriors[owner] for owner in absent))
        moves = {owner: _line_moves(self.warriors[owner], everyone[numbers[owner]]) for owner in owners}

        def moved(saved: SavedBreakpoint) -> SavedBreakpoint:
            lines = []
            for owner, line, nth in saved.lines:
                new_line, instructions = moves[owner].get(line, (line, nth + 1))
                lines.append((numbers[owner], new_line, min(nth, instructions - 1)))
            actor = saved.settings.warrior
            settings = replace(saved.settings, warrior=None if actor is None else numbers[actor])
            return replace(saved, settings=settings, lines=tuple(dict.fromkeys(lines)))

        return BreakpointSet(everyone, tuple(map(moved, self.breakpoints)), self.halt_on)

    def present(self, count: int) -> tuple[SavedBreakpoint, ...]:
        """The breakpoints that apply in a battle between the first `count` warriors."""
        return tuple(here for saved in self.breakpoints if (here := split_absent(saved, count)[0]))


def split_absent(saved: SavedBreakpoint, count: int) -> tuple[SavedBreakpoint | None, SavedBreakpoint | None]:
    """The part of a breakpoint that applies to the first `count` warriors, and the part that must wait."""
    here = tuple(line for line in saved.lines if line[0] < count)
    away = tuple(line for line in saved.lines if line[0] >= count)
    actor = saved.settings.warrior
    if (away and not here) or (actor is not None and actor >= count):
        return None, saved
    return replace(saved, lines=here), replace(saved, lines=away, addresses=()) if away else None


def _warriors_named(saved: SavedBreakpoint) -> set[int]:
    actor = saved.settings.warrior
    return {owner for owner, _, _ in saved.lines} | (set() if actor is None else {actor})


def _pair_up(old: Sequence[Warrior], new: Sequence[Warrior], owners: Sequence[int]) -> dict[int, int]:
    """Which new warrior each old one has become.

    The surest tests of identity are tried first. Within each test, the `owners` of breakpoints go first.
    """
    tests: list[Callable[[Warrior, Warrior], bool]] = [
        lambda a, b: a.path == b.path and a.source == b.source and (bool(a.source) or a == b),
        lambda a, b: a.path is not None and a.path == b.path,
        lambda a, b: bool(a.source) and a.source == b.source,
        lambda a, b: a.name == b.name and _share_code(a, b),
        lambda a, b: a.name == b.name and a.path is b.path is None,
    ]
    unpaired = list(dict.fromkeys([*owners, *range(len(old))]))
    pairs: dict[int, int] = {}
    free = set(range(len(new)))
    for same in tests:
        if pairs.keys() >= set(owners):
            break
        for before in (each for each in unpaired if each not in pairs):
            if matches := [after for after in free if same(old[before], new[after])]:
                pairs[before] = min(matches, key=lambda after: abs(after - before))
                free.remove(pairs[before])
    return pairs


def _share_code(first: Warrior, second: Warrior) -> bool:
    """Whether one is plausibly an edit of the other: it still has half of the shorter one's lines."""
    lines = [{line.strip() for line in each.source.split("\n") if line.strip()} for each in (first, second)]
    return 2 * len(lines[0] & lines[1]) >= max(1, min(map(len, lines)))


def _line_moves(old: Warrior, new: Warrior) -> dict[int, tuple[int, int]]:
    """For each old line, its new number and how many instructions that makes.

    A line that was deleted, or no longer makes code, moves to the next that does.
    """
    followed, made = follow_lines(old.source, new.source), Counter(new.lines)
    code, moves, after = sorted(made), {}, 1
    for line in range(1, max(old.lines, default=0) + 1 if code else 0):
        target = code[min(bisect_left(code, followed.get(line, after)), len(code) - 1)]
        moves[line] = target, made[target]
        after = followed.get(line, after - 1) + 1
    return moves
