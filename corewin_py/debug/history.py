"""A cell's history and a warrior's post-mortem, both found by replaying the round."""

from collections.abc import Sequence

import numpy as np

from corewin_py.debug.marks import first_contact
from corewin_py.debug.provenance import HistoryEntry, PostMortem
from corewin_py.debug.timeline import Timeline
from corewin_py.debug.wording import Wording
from corewin_py.mars.cells import decode
from corewin_py.mars.encoding import TOUCH_MASK, step_of, warrior_of
from corewin_py.mars.layout import CHANGE, Array, DeathCause
from corewin_py.mars.records import in_order
from corewin_py.mars.results import Rows
from corewin_py.mars.touch import Touch

# A history holds a cell's latest changes, up to this many. Pages of it that stay unused cost nothing.
MAX_HISTORY = 2**20
_CAUSES = {
    DeathCause.ENEMY_DAT: "an enemy's DAT",
    DeathCause.OWN_DAT: "its own DAT",
    DeathCause.EMPTY_CORE: "empty core",
    DeathCause.DIVISION: "division by zero",
}


def cell_history(timeline: Timeline, address: int) -> Sequence[HistoryEntry]:
    """Oldest first, up to the present step."""
    sources, changes, loads = timeline.table.sources, _changes(timeline, address), []
    if origin := sources.loaded.get(address):
        cell, empty = sources.instruction(origin), timeline.played.rules.empty_cell
        loads.append(HistoryEntry(0, 0, origin.warrior, "loaded", None, sources.line(origin), empty, cell))

    def entry(index: int) -> HistoryEntry:
        if index < len(loads):
            return loads[index]
        stamp, cycle, _, _, writer, number, *cells = changes[index - len(loads)].item()
        before, after = decode(*cells[:3]), decode(*cells[3:])
        if not (touch := stamp & TOUCH_MASK):
            return HistoryEntry(step_of(stamp), cycle, None, "edited", None, None, before, after)
        event, line = Touch(touch).name.lower(), sources.line(sources.origin(number))
        return HistoryEntry(step_of(stamp), cycle, warrior_of(stamp), event, writer, line, before, after)

    return Rows(len(loads) + len(changes), entry)


def post_mortem(timeline: Timeline, words: Wording, warrior: int) -> PostMortem | None:
    """None while the warrior lives, and if it was the user who killed it."""
    played = timeline.played
    step, cycle, address, cause, counts = played.records.deaths[warrior].item()
    if played.counts()[warrior] or not step:
        return None
    deaths = {_CAUSES[DeathCause(each)]: int(count) for each, count in enumerate(counts) if count}
    history = cell_history(timeline, address)
    # What the fatal instruction did to its own cell, and all that came later, is no cause of the death.
    last = next((i for i in reversed(range(len(history))) if history[i].step < step), -1)
    instruction = history[last].after if last >= 0 else played.rules.empty_cell
    fatal = _fatal_write(history, last, cause == DeathCause.DIVISION)
    contact = first_contact(played)
    contact = contact if contact and contact.steps <= step else None
    report = PostMortem(
        warrior, step, cycle, address, instruction, _CAUSES[cause], fatal, contact, deaths, ()
    )
    return words.with_sentences(report)


def _changes(timeline: Timeline, address: int) -> Array:
    """Found on a second machine, so that the round stays as it is even if the replay is cancelled."""
    spy = timeline.played.twin()
    ring = np.zeros(min(MAX_HISTORY, timeline.played.steps + len(timeline.edits) + 1), CHANGE)
    spy.records, spy.control["history_address"] = spy.records._replace(history=ring), address
    timeline.replay_on(spy)
    return in_order(ring, int(spy.control["history"]))


def _fatal_write(history: Sequence[HistoryEntry], last: int, by_numbers: bool) -> HistoryEntry | None:
    """The write that made the cell a DAT, rather than a later one that changed nothing that mattered."""
    for index in range(last, -1, -1):
        entry = history[index]
        if entry.event != "loaded" and (by_numbers or entry.before.opcode != entry.after.opcode):
            return entry
    # It was a DAT all along: then the latest whole write to it, if there was one.
    writes = (history[index] for index in range(last, -1, -1))
    return next((entry for entry in writes if entry.event in ("written", "edited")), None)
