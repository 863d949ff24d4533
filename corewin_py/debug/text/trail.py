"""A process's trail in words."""

from typing import NamedTuple

from corewin_py.base.wording import counted
from corewin_py.debug.provenance import SourceLine
from corewin_py.debug.text.phrases import Phrases
from corewin_py.debug.trail import Hop, Trail

_VERBS = {"jump": "jumped to", "split": "split to", "fall": "ran on into"}
_STARTS = {"loaded": "started", "placed": "was put here by you", "forgotten": "is not followed further back"}


class TrailRow(NamedTuple):
    """One entry of a trail: the process was at `place`, and then did `verb` `target`.

    It was next to run there after `steps` steps. A hop that it has `repeated` was first made after
    `first_steps`.
    """

    cycle: int
    place: str
    verb: str
    target: str
    repeated: str
    steps: int
    first_steps: int
    address: int
    source: SourceLine | None


def headline(phrases: Phrases, trail: Trail) -> str:
    name, turns = phrases.warrior(trail.warrior), counted(trail.turns, "turn")
    place = _place(phrases, trail.warrior, trail.address, trail.source, trail.is_copy)
    more = "more than " * (trail.start == "forgotten")
    if trail.is_dead:
        return f"{name}'s last process died at {place} after {more}{turns}"
    return f"{name}'s process came to {place} in {more}{turns}"


def rows(phrases: Phrases, trail: Trail) -> list[TrailRow]:
    """The trail's start and its hops, oldest first."""
    address, steps = trail.start_address, trail.start_step
    place = _place(phrases, trail.warrior, address, trail.start_source, False)
    start = TrailRow(
        trail.start_cycle, place, _STARTS[trail.start], "", "", steps, steps, address, trail.start_source
    )
    return [start, *(_row(phrases, trail.warrior, hop) for hop in trail.hops)]


def _row(phrases: Phrases, warrior: int, hop: Hop) -> TrailRow:
    if hop.target == hop.address:
        target = "itself"
    elif hop.source and hop.target_source == hop.source:
        target = f"{phrases.address(hop.target)} (the same line)"
    else:
        target = _place(phrases, warrior, hop.target, hop.target_source, hop.target_is_copy)
    return TrailRow(
        cycle=hop.cycle,
        place=_place(phrases, warrior, hop.address, hop.source, hop.is_copy),
        verb=_VERBS[hop.kind],
        target=target,
        repeated=f"{hop.times:,} times since cycle {hop.first_cycle:,}" if hop.times > 1 else "",
        steps=hop.step - 1,
        first_steps=hop.first_step - 1,
        address=hop.address,
        source=hop.source,
    )


def _place(phrases: Phrases, warrior: int, address: int, source: SourceLine | None, is_copy: bool) -> str:
    """A cell and its line, which has the owner's name if that is another warrior."""
    if source is None:
        return phrases.address(address)
    line = f"line {source.line}" if source.warrior == warrior else phrases.line(source)
    return f"{phrases.address(address)} ({'copy of ' * is_copy}{line}: {source.code})"
