"""How a warrior died."""

from collections.abc import Sequence
from dataclasses import replace

from corewin_py.debug.provenance import HistoryEntry, PostMortem
from corewin_py.debug.queries.history import cell_history
from corewin_py.debug.queries.status import status
from corewin_py.debug.state import DebugState
from corewin_py.debug.text import Phrases
from corewin_py.debug.text.story import death_sentences
from corewin_py.debug.timeline.chart import contact_mark
from corewin_py.mars.recorded import DeathCause, reading

_CAUSES = {
    DeathCause.ENEMY_DAT: "an enemy's DAT",
    DeathCause.OWN_DAT: "its own DAT",
    DeathCause.EMPTY_CORE: "empty core",
    DeathCause.DIVISION: "division by zero",
}


def post_mortem(state: DebugState, warrior: int) -> PostMortem | None:
    """None while the warrior lives, and if the user removed its last process."""
    recorded = state.recorded
    if (death := reading.deaths(recorded).get(warrior)) is None:
        return None
    lost = reading.processes_lost(recorded)[warrior].tolist()
    history = cell_history(state, death.address)
    # What the fatal instruction did to its own cell, and anything later, did not cause the death.
    last = next((i for i in reversed(range(len(history))) if history[i].step < death.step), -1)
    contact = contact_mark(recorded)
    report = PostMortem(
        warrior=warrior,
        step=death.step,
        cycle=death.cycle,
        address=death.address,
        instruction=history[last].after if last >= 0 else recorded.rules.empty_cell,
        cause=_CAUSES[death.cause],
        fatal_write=_fatal_write(history, last, death.cause == DeathCause.DIVISION),
        first_contact=contact if contact and contact.steps <= death.step else None,
        deaths={_CAUSES[DeathCause(cause)]: count for cause, count in enumerate(lost) if count},
        sentences=(),
    )
    return replace(report, sentences=death_sentences(Phrases(status(state)), report))


def _fatal_write(history: Sequence[HistoryEntry], last: int, fields_matter: bool) -> HistoryEntry | None:
    """The write, up to entry `last`, that made the cell a DAT. Later ones changed nothing that mattered."""
    for index in range(last, -1, -1):
        entry = history[index]
        if entry.event != "loaded" and (fields_matter or entry.before.opcode != entry.after.opcode):
            return entry
    # It was always a DAT, so take the latest write to it, if there was one.
    entries = (history[index] for index in range(last, -1, -1))
    return next((entry for entry in entries if entry.event in ("written", "edited")), None)
