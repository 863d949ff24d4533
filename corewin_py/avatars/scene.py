"""The state of every creature at one step of a battle. The same step always gives the same scene."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from corewin_py.avatars.body import Appearance, Damage, Part, appearance_of, head_first, undamaged
from corewin_py.avatars.captivity import Captivity, code_owners, next_captivity
from corewin_py.avatars.core_map import CoreMap, Grid, read_core_map
from corewin_py.debug.views import Attack, Attacks, Census, Status
from corewin_py.redcode.warrior import Warrior

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

MAX_CREATURES = 8
# How often captivity is sampled: several times a second when watching, yet cheap enough for seeking.
SAMPLE_CYCLES = 64
# Counting more processes than this is slow, so the interval between samples grows with their number.
_MANY_PROCESSES = 1024


@dataclass(frozen=True)
class Sample:
    """The part of a creature's state that depends on its past. It is updated at fixed cycles."""

    captivity: Captivity
    address: int
    processes: int = 0


@dataclass(frozen=True)
class Creature:
    """One warrior at one step.

    `captor_body` is its captor's body while it is converted. `sparks` has a warrior's number for each spark.
    In map mode it is drawn at `address`.
    """

    number: int
    warrior: Warrior
    parts: tuple[Part, ...]
    processes: int
    sparks: tuple[int, ...]
    captivity: Captivity
    captor_body: tuple[Appearance, ...] | None
    address: int
    attack_count: int

    @property
    def health(self) -> float:
        """The share of its body that is still its own."""
        return sum(part.appearance.damage is None for part in self.parts) / max(len(self.parts), 1)

    @property
    def knocked_out(self) -> bool:
        return self.processes == 0


@dataclass(frozen=True)
class Shot:
    """An attack, with the indexes of the attacker's part that wrote and the victim's part written, if any."""

    attack: Attack
    source: int | None
    target: int | None


@dataclass(frozen=True)
class Scene:
    """The creatures, the latest attacks and, in map mode, the core."""

    status: Status
    creatures: tuple[Creature, ...]
    attacks: tuple[Attack, ...]
    core_map: CoreMap | None

    def shots(self, after: int) -> list[Shot]:
        """The recent attacks between creatures that were made after this step."""
        shown = len(self.creatures)
        return [
            self._shot(attack)
            for attack in self.attacks
            if attack.step > after and max(attack.attacker, attack.victim) < shown
        ]

    def _shot(self, attack: Attack) -> Shot:
        origin, source = attack.writer_origin, None
        if origin is not None and origin.warrior == attack.attacker:
            attacker = self.creatures[attack.attacker]
            source = (origin.index - attacker.warrior.start) % len(attacker.parts)
        parts = self.creatures[attack.victim].parts
        target = next(
            (position for position, part in enumerate(parts) if part.cell.address == attack.target), None
        )
        return Shot(attack, source, target)


def stop_recording(debugger: "Debugger") -> None:
    """Turn off the attack log and the sampling that `read_scene` turned on."""
    if debugger.sampled is not None:
        debugger.sample_every(SAMPLE_CYCLES, None)
    debugger.log_attacks(False)


def read_scene(debugger: "Debugger", with_map: bool = False) -> Scene:
    """The scene at the debugger's position.

    The first call turns on the attack log and sampling, which replays the round so far.
    """
    if debugger.sampled is None:
        debugger.log_attacks(True)
        debugger.sample_every(SAMPLE_CYCLES, _take_samples)
    status, attacks = debugger.status(), debugger.attacks()
    numbers = range(min(len(status.warriors), MAX_CREATURES))
    creatures = tuple(_read_creature(debugger, number, attacks) for number in numbers)
    return Scene(status, creatures, attacks.recent, read_core_map(debugger) if with_map else None)


def damaging_step(debugger: "Debugger", warrior: int, part: Part) -> int:
    """The step of the write that gave a damaged part its appearance, which need not be the last write."""
    history = debugger.cell_history(part.cell.address)
    writes = [entry for entry in history if entry.warrior not in (None, warrior)]
    if part.appearance.damage is not Damage.CHIPPED:
        writes = (
            [entry for entry in writes if entry.before.opcode is not entry.after.opcode]
            or [entry for entry in writes if entry.event == "written"]
            or writes
        )
    return writes[-1].step if writes else part.cell.step


def _take_samples(previous: tuple[Sample, ...] | None, debugger: "Debugger") -> tuple[Sample, ...]:
    numbers = range(min(len(debugger.warriors), MAX_CREATURES))
    return tuple(_next_sample(debugger, number, _sample_of(debugger, previous, number)) for number in numbers)


def _next_sample(debugger: "Debugger", number: int, last: Sample) -> Sample:
    if debugger.cycle % (SAMPLE_CYCLES << (last.processes // _MANY_PROCESSES).bit_length()):
        return last
    census = debugger.census(number)
    captivity = next_captivity(last.captivity, census, number)
    return Sample(captivity, _nearest_process(debugger, census, last.address), len(census.addresses))


def _sample_of(debugger: "Debugger", samples: tuple[Sample, ...] | None, number: int) -> Sample:
    """A warrior's latest sample, or a first one if it was added in the console since."""
    if samples is not None and number < len(samples):
        return samples[number]
    return Sample(Captivity(), debugger.status().warriors[number].position)


def _nearest_process(debugger: "Debugger", census: Census, previous: int) -> int:
    """The address of the process that is nearest to `previous`, so that the creature moves little."""
    if not len(census.addresses):
        return previous
    return Grid(debugger.core_size, debugger.rules.shape).nearest(census.addresses, previous)


def _read_creature(debugger: "Debugger", number: int, attacks: Attacks) -> Creature:
    warrior, cells, census = debugger.warriors[number], debugger.body(number), debugger.census(number)
    sample = _sample_of(debugger, debugger.sampled, number)
    captor = sample.captivity.converted_to
    elsewhere = ~np.isin(census.addresses, [cell.address for cell in cells])
    return Creature(
        number=number,
        warrior=warrior,
        parts=tuple(
            Part(warrior.lines[index], cells[index], appearance_of(cells[index], number))
            for index in head_first(warrior)
        ),
        processes=len(census.addresses),
        sparks=_sparks(np.bincount(code_owners(census, number)[elsewhere]).tolist()),
        captivity=sample.captivity,
        captor_body=None if captor is None else undamaged(debugger.warriors[captor]),
        address=_nearest_process(debugger, census, sample.address),
        attack_count=int(attacks.counts[number].sum()),
    )


def _sparks(processes: list[int]) -> tuple[int, ...]:
    """The warrior whose colour each spark has, given how many processes run each warrior's code.

    There are two more sparks for each doubling of the processes, and at least one of each colour.
    """
    total = sum(processes)
    sparks = min(total, 1 + 2 * math.log2(total or 1))
    return tuple(
        owner
        for owner, count in enumerate(processes)
        if count
        for _ in range(max(1, round(sparks * count / total)))
    )
