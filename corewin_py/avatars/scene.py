"""What each creature is at one position of a battle. The same position always gives the same scene."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from corewin_py.avatars.body import Damage, Look, Part, head_first, look_of, unharmed
from corewin_py.avatars.captivity import Hold, masters, next_hold
from corewin_py.avatars.field import Field, Grid, read_field
from corewin_py.debug.views import Attack, Attacks, Census, Status
from corewin_py.redcode.warrior import Warrior

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

MOST_CREATURES = 8
# A fraction of a second at a watchable speed, yet seldom enough for a seek to stay quick.
SAMPLE_CYCLES = 64
# A share of many processes changes slowly and is costly to count: above this, the wait grows with them.
_CROWD = 1024


@dataclass(frozen=True)
class Sample:
    """What a creature remembers from one sample to the next. `stand` is the address it stands over."""

    hold: Hold
    stand: int
    processes: int = 0


@dataclass(frozen=True)
class Creature:
    """`guise` is its captor's body while it is converted; `sparks` has a warrior's number for each spark."""

    number: int
    warrior: Warrior
    parts: tuple[Part, ...]
    processes: int
    sparks: tuple[int, ...]
    hold: Hold
    guise: tuple[Look, ...] | None
    stand: int
    hits_made: int

    @property
    def health(self) -> float:
        """The share of its body that is still its own."""
        return sum(part.look.damage is None for part in self.parts) / max(len(self.parts), 1)

    @property
    def knocked_out(self) -> bool:
        return self.processes == 0


@dataclass(frozen=True)
class Shot:
    """A hit, with the places in the two bodies of the part that wrote and the part written, if any."""

    hit: Attack
    source: int | None
    target: int | None


@dataclass(frozen=True)
class Scene:
    status: Status
    creatures: tuple[Creature, ...]
    hits: tuple[Attack, ...]
    field: Field | None

    def shots(self, after: int) -> list[Shot]:
        """The latest hits between creatures, from the step after `after`."""
        shown = len(self.creatures)
        return [
            self._shot(hit) for hit in self.hits if hit.step > after and max(hit.attacker, hit.victim) < shown
        ]

    def _shot(self, hit: Attack) -> Shot:
        origin, source = hit.writer_origin, None
        if origin is not None and origin.warrior == hit.attacker:
            attacker = self.creatures[hit.attacker]
            source = (origin.index - attacker.warrior.start) % len(attacker.parts)
        parts = self.creatures[hit.victim].parts
        target = next((place for place, part in enumerate(parts) if part.cell.address == hit.target), None)
        return Shot(hit, source, target)


def stop_watching(debugger: "Debugger") -> None:
    """Spare the debugger the hit log and the samples that `read_scene` had it keep."""
    if debugger.sampled is not None:
        debugger.sample_every(SAMPLE_CYCLES, None)
    debugger.log_attacks(False)


def read_scene(debugger: "Debugger", with_field: bool = False) -> Scene:
    """The first call has the debugger log hits and take samples, for which it replays the round so far."""
    if debugger.sampled is None:
        debugger.log_attacks(True)
        debugger.sample_every(SAMPLE_CYCLES, _take_samples)
    status, hits = debugger.status(), debugger.attacks()
    numbers = range(min(len(status.warriors), MOST_CREATURES))
    creatures = tuple(_read_creature(debugger, number, hits) for number in numbers)
    return Scene(status, creatures, hits.recent, read_field(debugger) if with_field else None)


def damaging_step(debugger: "Debugger", warrior: int, part: Part) -> int:
    """The step of the write that gave a damaged part its look. Later writes may have left the look alone."""
    history = debugger.cell_history(part.cell.address)
    writes = [entry for entry in history if entry.warrior not in (None, warrior)]
    if part.look.damage is not Damage.CHIPPED:
        writes = (
            [entry for entry in writes if entry.before.opcode is not entry.after.opcode]
            or [entry for entry in writes if entry.event == "written"]
            or writes
        )
    return writes[-1].step if writes else part.cell.step


def _take_samples(previous: tuple[Sample, ...] | None, debugger: "Debugger") -> tuple[Sample, ...]:
    numbers = range(min(len(debugger.warriors), MOST_CREATURES))
    return tuple(_next_sample(debugger, number, _sample_of(debugger, previous, number)) for number in numbers)


def _next_sample(debugger: "Debugger", number: int, last: Sample) -> Sample:
    if debugger.cycle % (SAMPLE_CYCLES << (last.processes // _CROWD).bit_length()):
        return last
    census = debugger.census(number)
    hold = next_hold(last.hold, census, number)
    return Sample(hold, _stand(debugger, census, last.stand), len(census.addresses))


def _sample_of(debugger: "Debugger", samples: tuple[Sample, ...] | None, number: int) -> Sample:
    """A warrior made in the console may be younger than the last sample."""
    if samples is not None and number < len(samples):
        return samples[number]
    return Sample(Hold(), debugger.status().warriors[number].position)


def _stand(debugger: "Debugger", census: Census, stood: int) -> int:
    if not len(census.addresses):
        return stood
    return Grid(debugger.core_size, debugger.rules.shape).nearest(census.addresses, stood)


def _read_creature(debugger: "Debugger", number: int, hits: Attacks) -> Creature:
    warrior, cells, census = debugger.warriors[number], debugger.body(number), debugger.census(number)
    sample = _sample_of(debugger, debugger.sampled, number)
    captor = sample.hold.converted_to
    elsewhere = ~np.isin(census.addresses, [cell.address for cell in cells])
    return Creature(
        number=number,
        warrior=warrior,
        parts=tuple(
            Part(warrior.lines[index], cells[index], look_of(cells[index], number))
            for index in head_first(warrior)
        ),
        processes=len(census.addresses),
        sparks=_sparks(np.bincount(masters(census, number)[elsewhere]).tolist()),
        hold=sample.hold,
        guise=None if captor is None else unharmed(debugger.warriors[captor]),
        stand=_stand(debugger, census, sample.stand),
        hits_made=int(hits.counts[number].sum()),
    )


def _sparks(processes: list[int]) -> tuple[int, ...]:
    """Two more sparks for each doubling, shared among the masters, of whom each gets one at least."""
    total = sum(processes)
    sparks = min(total, 1 + 2 * math.log2(total or 1))
    return tuple(
        master
        for master, count in enumerate(processes)
        if count
        for _ in range(max(1, round(sparks * count / total)))
    )
