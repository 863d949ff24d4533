"""The story of a warrior's round: its wounds and, if it died, how."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from corewin_py.debug.provenance import HistoryEntry, Mark, Origin, SourceLine
from corewin_py.debug.queries.history import cell_history
from corewin_py.debug.queries.status import status
from corewin_py.debug.sources import Sources
from corewin_py.debug.state import DebugState
from corewin_py.debug.story import Death, Injury, PostMortem, Story
from corewin_py.debug.text import Phrases
from corewin_py.debug.text.story import HOLDING, Narrator
from corewin_py.debug.timeline.chart import contact_mark
from corewin_py.mars.recorded_round import DeathCause, RecordedRound, reading
from corewin_py.mars.recorded_round.preview import dry_run
from corewin_py.mars.recorded_round.wounds import damage_at, notable_wounds
from corewin_py.mars.statistics import Wound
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
                injury = _injury(state.sources, warrior, wound)
                marks.append(
                    Mark(kind, wound.step, wound.cycle, warrior, wound.address, injury.line, injury.by_line)
                )
    return tuple(sorted(marks, key=lambda mark: mark.steps))


def _tell(state: DebugState, warrior: int) -> tuple[Story, Death | None]:
    recorded, narrator = state.recorded, Narrator(Phrases(status(state)), warrior)
    ending = reading.deaths(recorded).get(warrior)
    # The history comes first, so that its machine is freed before the one for wounds is made.
    write = ending and _fatal_write(cell_history(state, ending.address), ending)
    with state.wounds.temporarily():
        death = ending and _death(state, ending, write)
        first, decisive = notable_wounds(replay := state.wounds.at(recorded.steps), warrior)
        held_by = _holding_wound(replay, warrior, first, decisive)
    wounds = dict.fromkeys(filter(None, (first, decisive)))
    events = [narrator.wound(_injury(state.sources, warrior, w), w == first, w == decisive) for w in wounds]
    self_inflicted = False
    if death is None:
        alive = recorded.counts()[warrior] > 0
        headline = narrator.living_headline(decisive, held_by) if alive else narrator.removed_headline()
    else:
        by_user = (write is not None and write.event == "edited") or not recorded.warriors[
            warrior
        ].instructions
        self_inflicted = not wounds and not by_user
        headline = narrator.death_headline(death, first, decisive, self_inflicted)
        fatal = narrator.fatal_write(death)
        if fatal and all((fatal.step, fatal.address) != (wound.step, wound.address) for wound in wounds):
            events.append(fatal)
        events.append(narrator.death(death))
    notes = narrator.notes(_first_contact(recorded, death), _processes_lost(recorded, warrior))
    return Story(warrior, headline, tuple(events), first, decisive, self_inflicted, notes), death


def _injury(sources: Sources, warrior: int, wound: Wound) -> Injury:
    by_line = sources.line(Origin(*wound.writer_origin)) if wound.writer_origin else None
    return Injury(wound, sources.line(Origin(warrior, wound.index)), by_line)


def _holding_wound(
    replay: RecordedRound, warrior: int, first: Wound | None, decisive: Wound | None
) -> Wound | None:
    """The wound that began a stun or a trap, if the decisive wound is one and a process is still caught."""
    if first is None or decisive is None or decisive.kind not in HOLDING:
        return None
    addresses = np.unique(replay.processes(warrior))
    on_enemy_code = decisive.by in reading.authors(replay, reading.origins(replay, addresses))
    if not on_enemy_code and not any(
        each and each.kind in HOLDING for each in damage_at(replay, warrior, addresses)
    ):
        return None
    return first if first.kind == decisive.kind and first.step < decisive.step else decisive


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
