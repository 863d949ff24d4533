"""P-space from round to round: a cell's history, and what each round loaded and stored."""

from corewin_py.anatomy.find import anatomy_of
from corewin_py.anatomy.model import Anatomy
from corewin_py.base.refusal import Refusal
from corewin_py.debug.pspace import PSpaceChange, PSpaceRound
from corewin_py.debug.sources import Sources
from corewin_py.debug.state import DebugState
from corewin_py.debug.timeline.pspace_replay import RECORDING, LoggedRound, log_round
from corewin_py.mars.recorded_round import logs


def pspace_history(state: DebugState, warrior: int, index: int) -> list[PSpaceChange]:
    """Every value put into a cell, from the match's first round up to the present step."""
    recorded, sources = state.recorded, state.sources
    if not 0 <= index < recorded.rules.pspace_size:
        raise Refusal(f"P-space has {recorded.rules.pspace_size:,} cells, numbered from 0")
    is_guest = warrior >= len(recorded.match.warriors)
    rounds = {} if is_guest else dict(enumerate(state.logged_rounds(recorded.index)))
    rounds[recorded.index] = log_round(state.timeline.fork(RECORDING), state.round_edits(), recorded.steps)
    row, changes = logs.row_of(recorded, warrior, index), []
    for number, played in rounds.items():
        changes += [
            _change(sources, number, played, access)
            for access in played.accesses
            if (access.row, access.cell) == (row, index) and access.kind != logs.LOAD
        ]
        if index == 0 and number < recorded.index:
            when = number, played.steps, played.cycles.cycle_of(max(1, played.steps))
            result = int(played.alive.sum() * played.alive[warrior])
            changes.append(PSpaceChange(*when, "result", played.results[warrior], result))
    return changes


def pspace_rounds(state: DebugState, warrior: int) -> list[PSpaceRound]:
    """Each round of the match, played to its end."""
    recorded = state.recorded
    if warrior >= len(recorded.match.warriors):
        raise Refusal("there is no such warrior in the match")
    rounds = state.logged_rounds(max(recorded.match.rounds, recorded.index + 1))
    anatomy = anatomy_of(recorded.warriors[warrior], recorded.rules)
    return [_summary(state.sources, warrior, anatomy, *each) for each in enumerate(rounds)]


def state_cell(state: DebugState, warrior: int) -> int:
    """The cell of a warrior's first store in the first round, which for a switcher holds its choice."""
    (first,) = state.logged_rounds(1)
    stores = (each for each in first.accesses if (each.warrior, each.kind) == (warrior, logs.STORE))
    return next((each.cell for each in stores), 0)


def _change(sources: Sources, number: int, played: LoggedRound, access: logs.PSpaceAccess) -> PSpaceChange:
    step, values = access.step, (access.before, access.value)
    if access.kind == logs.EDIT:
        return PSpaceChange(number, step, played.cycles.cycle_of(step + 1), "edited", *values)
    return PSpaceChange(
        number,
        step,
        played.cycles.cycle_of(step),
        "stored",
        *values,
        warrior=access.warrior,
        writer=access.address,
        source=sources.line_of(access.origin),
        brainwash=not _is_own(sources, access),
        times=access.times,
    )


def _summary(
    sources: Sources, warrior: int, anatomy: Anatomy, number: int, played: LoggedRound
) -> PSpaceRound:
    mine = [access for access in played.accesses if access.warrior == warrior]
    loaded: dict[int, int] = {}
    for access in mine:
        if access.kind == logs.LOAD and _is_own(sources, access):
            loaded.setdefault(access.cell, access.value)
    stores = {access.cell: access for access in mine if access.kind == logs.STORE}
    earliness = played.earliness[sources.numbers(warrior).start :]
    parts = {
        part.name: earliness[list(part.instructions)].max() for part in anatomy.parts if part.kind.fights
    }
    return PSpaceRound(
        round=number,
        result="lost" if not played.alive[warrior] else "won" if played.alive.sum() == 1 else "tied",
        loaded=loaded,
        stored={cell: access.value for cell, access in stores.items()},
        brainwashed=frozenset(cell for cell, access in stores.items() if not _is_own(sources, access)),
        part=max(filter(parts.get, parts), key=lambda name: int(parts[name]), default=None),
    )


def _is_own(sources: Sources, access: logs.PSpaceAccess) -> bool:
    """Whether the warrior ran its own code. An instruction that the user typed counts as that."""
    origin = sources.origin(access.origin)
    return origin is None or origin.warrior == access.warrior
