"""Reading the present state of a round into the values that views paint."""

from collections import Counter
from collections.abc import Iterable
from itertools import compress

import numpy as np

from corewin_py.debug.breakpoints.table import BreakpointTable
from corewin_py.debug.provenance import Write
from corewin_py.debug.sources import Sources
from corewin_py.debug.views import (
    Attack,
    Attacks,
    BodyCell,
    CellView,
    Census,
    LineActivity,
    Status,
    WarriorStatus,
)
from corewin_py.mars.cells import decode
from corewin_py.mars.encoding import ADDRESS_MASK, HEADING_SHIFT, step_of, warrior_of
from corewin_py.mars.layout import Array
from corewin_py.mars.recorded_round import RecordedRound
from corewin_py.mars.records import in_order

_HEADINGS = ("+x", "-x", "+y", "-y", "+z", "-z")


def outcome(played: RecordedRound) -> str | None:
    if not played.over or not played.warriors:
        return None
    if played.clock["alive"] >= played.clock["fewest"]:
        return "draw"
    return "win" if played.clock["alive"] else "dead"


def status_byte(played: RecordedRound) -> int | None:
    return None if played.machine.status is None else int(played.machine.status[0])


def status(played: RecordedRound, furthest: int) -> Status:
    positions = played.positions + (0,) * len(played.warriors)
    counts, deaths = played.counts().tolist(), played.records.deaths["deaths"].sum(axis=1).tolist()
    warriors = tuple(
        WarriorStatus(
            name=each.name,
            author=each.author,
            position=positions[index],
            length=len(each.instructions),
            processes=counts[index],
            next_address=next_address(played, index),
            deaths=deaths[index],
        )
        for index, each in enumerate(played.warriors)
    )
    return Status(
        round=played.index,
        rounds=max(played.match.rounds, played.index + 1),
        steps=played.steps,
        cycle=played.cycle,
        shown_cycle=_shown_cycle(played),
        max_cycles=played.rules.max_cycles,
        core_size=played.size,
        shape=played.rules.shape,
        turn=played.turn,
        outcome=outcome(played),
        status_byte=status_byte(played),
        furthest=furthest,
        warriors=warriors,
    )


def _shown_cycle(played: RecordedRound) -> int:
    """A death on a cycle's last turn completes that cycle, and so moves the clock past it."""
    if played.steps and outcome(played) in ("win", "dead"):
        deaths = played.records.deaths
        for cycle in deaths["cycle"][(deaths["step"] == played.steps) & (played.counts() == 0)]:
            return int(cycle)
    return played.cycle


def processes(played: RecordedRound, warrior: int, first: int = 0, count: int | None = None) -> Array:
    return (played.queue(warrior, first, count) & ADDRESS_MASK).astype(np.int64)


def headings(played: RecordedRound, warrior: int, first: int, count: int | None) -> tuple[str, ...]:
    return tuple(_HEADINGS[each] for each in (played.queue(warrior, first, count) >> HEADING_SHIFT).tolist())


def next_address(played: RecordedRound, warrior: int) -> int | None:
    head, tail = played.scheduler.queues[warrior].item()
    row = played.scheduler.processes[warrior]
    return int(row[head % len(row)]) & ADDRESS_MASK if head < tail else None


def pspace(played: RecordedRound, warrior: int, first: int, count: int | None) -> list[int]:
    m = played.machine
    values: list[int] = m.pspace[m.shared[warrior], : played.rules.pspace_size][first:][:count].tolist()
    if values and first == 0:
        values[0] = int(m.pspace[warrior, 0])
    return values


def cells(table: BreakpointTable, first: int, count: int) -> tuple[CellView, ...]:
    played, sources = table.played, table.sources
    addresses = (first + np.arange(count)) % played.size
    standing = np.zeros(min(count, played.size), np.int64)
    facing = np.zeros((len(standing), len(_HEADINGS)), np.bool_)
    for warrior in range(len(played.warriors)):
        queue = played.queue(warrior).astype(np.int64)
        offsets = (queue & ADDRESS_MASK) - first
        offsets += (offsets < 0) * played.size
        here = np.flatnonzero(offsets < len(standing))
        standing += np.bincount(offsets[here], minlength=len(standing))
        facing[offsets[here], queue[here] >> HEADING_SHIFT] = played.rules.shape is not None
    records = played.records.provenance[addresses]
    columns = (
        addresses,
        played.machine.core[addresses],
        records["write"],
        records["origin"],
        records["site"],
    )
    views = []
    for row, (address, cell, write, number, stand) in enumerate(
        zip(*(c.tolist() for c in columns), strict=True)
    ):
        origin = sources.origin(number)
        views.append(
            CellView(
                address=address,
                instruction=decode(*cell),
                owner=warrior_of(write) if write else None,
                labels=sources.labels(origin),
                source=sources.line(origin),
                processes=int(standing[row % played.size]),
                breakpoints=tuple(each.id for each in table.at(address)) if stand else (),
                headings=tuple(compress(_HEADINGS, facing[row % played.size].tolist())),
            )
        )
    return tuple(views)


def last_write(played: RecordedRound, sources: Sources, address: int) -> Write | None:
    records = played.records.provenance
    stamp, writer = int(records["write"][address]), int(records["writer"][address])
    if not step_of(stamp):
        return None
    line = sources.line(sources.origin(int(records["writer_origin"][address])))
    return Write(warrior_of(stamp), step_of(stamp), writer, line)


def line_activities(played: RecordedRound, sources: Sources, warriors: Iterable[int]) -> list[LineActivity]:
    return [_line_activity(played, sources, warrior) for warrior in warriors]


def _line_activity(played: RecordedRound, sources: Sources, warrior: int) -> LineActivity:
    origins = played.records.provenance["origin"][processes(played, warrior)]
    standing = np.bincount(origins, minlength=len(played.records.runs))
    numbers, lines = sources.numbers(warrior), played.warriors[warrior].lines

    def by_line(counts: Array) -> dict[int, int]:
        totals = Counter[int]()
        for index in np.flatnonzero(counts[numbers][: len(lines)]).tolist():
            totals[lines[index]] += int(counts[numbers][index])
        return dict(totals)

    address = next_address(played, warrior)
    origin = None if address is None else sources.origin(played.origin(address))
    next_line = lines[origin.index] if lines and origin and origin.warrior == warrior else None
    return LineActivity(next_line, by_line(standing), by_line(played.records.runs))


def body(played: RecordedRound, sources: Sources, warrior: int) -> tuple[BodyCell, ...]:
    origins = sources.origins(warrior)
    last_runs = played.records.last_runs[sources.numbers(warrior)].tolist() or [0] * len(origins)
    addresses = [sources.address(origin) for origin in origins]
    records = played.records.provenance[addresses]
    columns = (played.machine.core[addresses], records["write"], records["origin"])
    return tuple(
        BodyCell(
            address=addresses[index],
            loaded=sources.instruction(origins[index]),
            now=decode(*cell),
            writer=warrior_of(write) if step_of(write) else None,
            step=step_of(write),
            origin=sources.origin(number),
            replaced=sources.origin(number) is not origins[index],
            last_run=last_runs[index] or None,
        )
        for index, (cell, write, number) in enumerate(zip(*(c.tolist() for c in columns), strict=True))
    )


def census(played: RecordedRound, warrior: int) -> Census:
    addresses, records = processes(played, warrior), played.records.provenance
    numbers, writes = records["origin"][addresses].astype(np.int64), records["write"][addresses]
    authors = played.records.authors[numbers]
    return Census(addresses, authors, np.where(step_of(writes) > 0, warrior_of(writes), -1))


def hits(played: RecordedRound, sources: Sources) -> Attacks:
    entries = in_order(played.records.hit_log, int(played.totals["hits"])).tolist()
    recent = tuple(
        Attack(
            step_of(stamp),
            warrior_of(stamp),
            victim,
            writer,
            sources.origin(origin),
            target,
            decode(*cells[:3]),
            decode(*cells[3:]),
        )
        for stamp, _, victim, target, writer, origin, *cells in entries
    )
    return Attacks(played.records.hit_counts.copy(), recent)
