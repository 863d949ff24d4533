"""What the Avatars view draws: each warrior's code and processes, and the attacks between warriors."""

import numpy as np

from corewin_py.debug.provenance import Origin
from corewin_py.debug.state import DebugState
from corewin_py.debug.views import Attack, Attacks, BodyCell, Census
from corewin_py.mars.recorded_round import Array, reading
from corewin_py.mars.recorded_round.wounds import damage_at, last_uses, live_copies
from corewin_py.mars.statistics import Wound


def body(state: DebugState, warrior: int, live: bool) -> tuple[BodyCell, ...]:
    recorded, sources = state.recorded, state.sources
    numbers = sources.numbers(warrior)
    origins = [Origin(warrior, index) for index in range(len(numbers))]
    addresses = loaded = np.array([sources.address(origin) for origin in origins], np.int64)
    abandoned: Array = np.zeros(len(origins), np.bool_)
    damages: list[Wound | None] = [None] * len(origins)
    uses = [0] * len(origins)
    if live:
        uses = last_uses(state.wounds.now(), warrior).tolist()
        addresses, abandoned = live_copies(state.wounds.now(), warrior)
        damages = damage_at(state.wounds.now(), warrior, addresses)
    now, provenance = reading.instructions(recorded, addresses), reading.provenance(recorded, addresses)
    last_runs = reading.last_runs(recorded, numbers)
    rows = zip(
        provenance.origin.tolist(), provenance.owner.tolist(), provenance.write_step.tolist(), strict=True
    )
    return tuple(
        BodyCell(
            address=int(addresses[index]),
            loaded=sources.instruction(origins[index]),
            now=now[index],
            writer=owner if step else None,
            step=step,
            origin=sources.origin(number),
            replaced=number != numbers[index],
            last_run=last_runs[index] or None,
            loaded_address=int(loaded[index]),
            damage=damages[index],
            abandoned=bool(abandoned[index]),
            last_used=uses[index],
        )
        for index, (number, owner, step) in enumerate(rows)
    )


def census(state: DebugState, warrior: int) -> Census:
    addresses = state.recorded.processes(warrior)
    provenance = reading.provenance(state.recorded, addresses)
    writers = np.where(provenance.write_step > 0, provenance.owner, -1)
    return Census(addresses, reading.authors(state.recorded, provenance.origin), writers)


def attacks(state: DebugState) -> Attacks:
    recent = tuple(
        Attack(
            step=change.step,
            attacker=change.warrior,
            victim=change.victim,
            writer=change.writer,
            writer_origin=state.sources.origin(change.writer_origin),
            target=change.target,
            before=change.before,
            after=change.after,
        )
        for change in reading.recent_attacks(state.recorded)
    )
    return Attacks(reading.attack_counts(state.recorded), recent)
