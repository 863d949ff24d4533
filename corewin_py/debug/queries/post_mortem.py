"""The story of a warrior's round: its ending, its parts, its wounds and, if it died, how."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from corewin_py.anatomy.endings import How
from corewin_py.debug.provenance import HistoryEntry, Mark, Origin, SourceLine
from corewin_py.debug.queries.history import cell_history
from corewin_py.debug.queries.parts import RoundByParts, injury
from corewin_py.debug.queries.status import status
from corewin_py.debug.sources import Sources
from corewin_py.debug.state import DebugState
from corewin_py.debug.story import Death, PostMortem, Story
from corewin_py.debug.text import Phrases
from corewin_py.debug.text.parts import PartsNarrator
from corewin_py.debug.text.story import Narrator
from corewin_py.debug.timeline.chart import contact_mark
from corewin_py.mars.recorded_round import DeathCause, RecordedRound, reading
from corewin_py.mars.recorded_round.preview import dry_run
from corewin_py.mars.recorded_round.wounds import damage_at, notable_wounds
from corewin_py.redcode.instruction import Opcode

_CAUSES = {
    DeathCause.ENEMY_DAT: "an enemy's DAT",
    DeathCause.OWN_DAT: "its own DAT",
    DeathCause.EMPTY_CORE: "empty core",
    DeathCause.DIVISION: "division by zero",
}


def story(state: DebugState, warrior: int) -> Story:
    return _tell(state, warrior)[0]


def post_mortem(state: DebugState, warrior: int) -> PostMortem | None:
    """How a warrior died. None while the warrior lives, and if the user removed its last process."""
    if warrior not in reading.deaths(state.recorded):
        return None
    told, death = _tell(state, warrior)
    assert death is not None
    return PostMortem(
        warrior=warrior,
        step=death.step,
        cycle=death.cycle,
        address=death.address,
        instruction=death.instruction,
        cause=death.cause,
        fatal_write=death.write,
        first_contact=_first_contact(state.recorded, death),
        deaths=_processes_lost(state.recorded, warrior),
        sentences=told.sentences,
        first_wound=told.first_wound,
        decisive_wound=told.decisive_wound,
        story=told,
    )


def wound_marks(state: DebugState) -> tuple[Mark, ...]:
    """Each warrior's first and decisive wound, as far as the round has been run."""
    if not state.wounds.is_affordable:
        return ()
    marks = []
    for warrior, (first, decisive) in enumerate(state.wounds.notable_so_far()):
        for wound, kind in {first: "first_wound", decisive: "decisive_wound"}.items():
            if wound is not None:
                hit = injury(state.sources, warrior, wound)
                marks.append(
                    Mark(kind, wound.step, wound.cycle, warrior, wound.address, hit.line, hit.by_line)
                )
    return tuple(sorted(marks, key=lambda mark: mark.steps))


def _tell(state: DebugState, warrior: int) -> tuple[Story, Death | None]:
    recorded, phrases = state.recorded, Phrases(status(state))
    narrator, deaths = Narrator(phrases, warrior), reading.deaths(recorded)
    # The history comes first, so that its machine is freed before the one for wounds is made.
    died = deaths.get(warrior)
    write = died and _fatal_write(cell_history(state, died.address), died)
    with state.wounds.temporarily():
        death = died and _death(state, died, write)
        by_parts = RoundByParts(state)
        fate, rival = by_parts.fate(warrior), _rival(recorded, warrior) if by_parts.is_over else None
        rivals = None if rival is None or death else PartsNarrator(phrases, by_parts.fate(rival))
        first, decisive = notable_wounds(state.wounds.now(), warrior)
    wounds, parts = dict.fromkeys(filter(None, (first, decisive))), PartsNarrator(phrases, fate)
    events = [narrator.wound(injury(state.sources, warrior, w), w == first, w == decisive) for w in wounds]
    ending, self_inflicted = fate.ending if death or by_parts.is_over else None, False
    if death is not None:
        if (write and write.event == "edited") or not recorded.warriors[warrior].instructions:
            ending = replace(fate.ending, how=None, by=None, by_part=None)
        assert ending
        self_inflicted = ending.how is How.SELF_INFLICTED and not wounds
        is_beaten = ending.by is not None
        headline = parts.defeat(death.cycle) if is_beaten else narrator.death_headline(death, self_inflicted)
        fatal = narrator.fatal_write(death)
        if fatal and all((fatal.step, fatal.address) != (wound.step, wound.address) for wound in wounds):
            events.append(fatal)
        events.append(narrator.death(death))
    elif not fate.processes:
        ending, headline = None, narrator.removed_headline()
    elif not by_parts.is_over:
        headline = parts.so_far(decisive)
    elif recorded.outcome == "win":
        headline = parts.win(rivals, deaths[rival].cycle if rival in deaths else None)
    else:
        headline = parts.tie(rivals)
    notes = (
        *(parts.notes() if ending else ()),
        *narrator.notes(_first_contact(recorded, death), _processes_lost(recorded, warrior)),
    )
    told = Story(
        warrior,
        headline,
        ending,
        tuple(parts.events()),
        tuple(events),
        first,
        decisive,
        self_inflicted,
        notes,
    )
    return told, death


def _rival(recorded: RecordedRound, warrior: int) -> int | None:
    """The other warrior of a duel, or the only other survivor of a melee."""
    counts = recorded.counts().tolist()
    others = [each for each, count in enumerate(counts) if each != warrior and (count or len(counts) == 2)]
    return others[0] if len(others) == 1 else None


def _death(state: DebugState, ending: reading.Death, write: HistoryEntry | None) -> Death:
    """The circumstances of a death, from the moments before it."""
    sources, warrior, address = state.sources, ending.warrior, ending.address
    made_deadly = write is not None and write.before.opcode != Opcode.DAT
    came_from, came_from_line = (None, None) if made_deadly else _last_jump(state, ending)
    line = (
        _line_held(state.wounds.at(write.step - 1), sources, warrior, address)
        if write and write.step
        else None
    )
    replay = state.wounds.at(ending.step - 1)
    return Death(
        step=ending.step,
        cycle=ending.cycle,
        address=address,
        instruction=replay.cell(address),
        cause=_CAUSES[ending.cause],
        source=sources.line_of(replay.origin(address)),
        is_empty_core=not replay.origin(address) and not (write and write.event == "edited"),
        line=line or _line_held(replay, sources, warrior, address),
        write=write,
        write_made_it_deadly=made_deadly,
        came_from=came_from,
        came_from_line=came_from_line,
    )


def _line_held(replay: RecordedRound, sources: Sources, warrior: int, address: int) -> SourceLine | None:
    """The warrior's own line that a cell holds, or held until an enemy damaged it."""
    if damage := damage_at(replay, warrior, np.array([address]))[0]:
        return sources.line(Origin(warrior, damage.index))
    origin = sources.origin(replay.origin(address))
    return sources.line(origin) if origin and origin.warrior == warrior else None


def _last_jump(state: DebugState, ending: reading.Death) -> tuple[int | None, SourceLine | None]:
    """The address and line of the instruction that sent a warrior's last process to its death.

    That is the last one it ran and survived: nothing was queued after it. In each later cycle it lost a
    process, so the cycle is found by searching back for where that run of losses began.
    """

    def only_losses_since(cycles: int) -> bool:
        if cycles > ending.cycle:
            return False
        return bool(state.wounds.at_cycle(ending.cycle - cycles).counts()[ending.warrior] == cycles + 1)

    limit = 1
    while only_losses_since(limit):
        limit *= 2
    cycles = bisect_left(range(limit), True, lo=limit // 2, key=lambda each: not only_losses_since(each))
    if cycles > ending.cycle:
        return None, None
    replay = state.wounds.at_cycle(ending.cycle - cycles)
    while replay.turn not in (ending.warrior, None) and replay.steps < ending.step:
        replay = state.wounds.at(replay.steps + 1)
    # The user may have added or moved the process instead.
    if replay.turn != ending.warrior or ending.address not in dry_run(replay, ending.warrior).successors:
        return None, None
    address = replay.next_address(ending.warrior) or 0
    return address, state.sources.line_of(replay.origin(address))


def _fatal_write(history: Sequence[HistoryEntry], ending: reading.Death) -> HistoryEntry | None:
    """The write that made the cell a DAT. Later ones changed nothing that mattered, except for a division."""
    # What the fatal instruction did to its own cell, and anything later, did not cause the death.
    count = bisect_left(history, ending.step, key=lambda entry: entry.step)
    for entry in (history[index] for index in reversed(range(count))):
        changed_opcode = entry.before.opcode != entry.after.opcode
        if entry.event != "loaded" and (changed_opcode or ending.cause == DeathCause.DIVISION):
            return entry
    # It was always a DAT, so take the latest write to it, if there was one.
    entries = (history[index] for index in reversed(range(count)))
    return next((entry for entry in entries if entry.event in ("written", "edited")), None)


def _first_contact(recorded: RecordedRound, death: Death | None) -> Mark | None:
    contact = contact_mark(recorded)
    return None if contact and death and contact.steps > death.step else contact


def _processes_lost(recorded: RecordedRound, warrior: int) -> dict[str, int]:
    counts = reading.processes_lost(recorded)[warrior].tolist()
    return {_CAUSES[DeathCause(cause)]: count for cause, count in enumerate(counts) if count}
