"""The state of every creature at one step of a battle. The same step always gives the same scene."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from corewin_py.avatars.body import Appearance, Damage, Part, appearance_of, enemy_in, head_first, undamaged
from corewin_py.avatars.captivity import Captivity, code_owners, next_captivity
from corewin_py.avatars.core_map import CoreMap, Grid, read_core_map
from corewin_py.avatars.live_code import live_code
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

    `skin` has the addresses of the loaded instructions that are no longer among its `parts`. `free_processes`
    are those that are not captive. `captor_body` is its captor's body while it is converted. `sparks` has a
    warrior's number for each spark. In map mode it is drawn at `address`.
    """

    number: int
    warrior: Warrior
    parts: tuple[Part, ...]
    skin: tuple[int, ...]
    processes: int
    free_processes: int
    sparks: tuple[int, ...]
    captivity: Captivity
    captor_body: tuple[Appearance, ...] | None
    address: int
    attack_count: int

    @property
    def health(self) -> float:
        """The share of its parts that are undamaged, times the share of its processes that are free.

        One bomb can stun or kill a warrior while the rest of its code is whole, so parts alone would mislead.
        """
        undamaged_parts = sum(part.appearance.damage is None for part in self.parts)
        return undamaged_parts * self.free_processes / max(len(self.parts) * self.processes, 1)

    @property
    def knocked_out(self) -> bool:
        return self.processes == 0


@dataclass(frozen=True)
class Shot:
    """An attack, with the indexes of the instruction that wrote and of the one written, if they are parts.

    `on_skin` is true if it struck the code that the victim has shed.
    """

    attack: Attack
    source: int | None
    target: int | None
    on_skin: bool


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
        origin, victim = attack.writer_origin, self.creatures[attack.victim]
        source = origin.index if origin is not None and origin.warrior == attack.attacker else None
        target = next((part.index for part in victim.parts if part.cell.address == attack.target), None)
        return Shot(attack, source, target, target is None and attack.target in victim.skin)


def stop_recording(debugger: "Debugger") -> None:
    """Turn off the attack log and the sampling that `read_scene` turned on."""
    if debugger.sampled is not None:
        debugger.sample_every(SAMPLE_CYCLES, None)
    debugger.log_attacks(False)


def read_scene(debugger: "Debugger", with_map: bool = False, as_loaded: bool = False) -> Scene:
    """The scene at the debugger's position.

    Bodies are made of the live copies, or with `as_loaded` of all the cells that the warrior was loaded into.
    The first call turns on the attack log and sampling, which replays the round so far.
    """
    if debugger.sampled is None:
        debugger.log_attacks(True)
        debugger.sample_every(SAMPLE_CYCLES, _take_samples)
    status, attacks = debugger.status(), debugger.attacks()
    numbers = range(min(len(status.warriors), MAX_CREATURES))
    creatures = tuple(_read_creature(debugger, number, attacks, as_loaded) for number in numbers)
    return Scene(status, creatures, attacks.recent, read_core_map(debugger) if with_map else None)


def damaging_step(debugger: "Debugger", warrior: int, part: Part) -> int:
    """The step of the write that gave a damaged part its appearance, which need not be the last write."""
    if part.cell.damage is not None:
        return part.cell.damage.step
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


def _read_creature(debugger: "Debugger", number: int, attacks: Attacks, as_loaded: bool) -> Creature:
    census, sample = debugger.census(number), _sample_of(debugger, debugger.sampled, number)
    parts, skin = _read_body(debugger, number, as_loaded)
    captor_body = None
    if sample.captivity.converted_to is not None:
        captor_parts, _ = _read_body(debugger, sample.captivity.converted_to, as_loaded)
        captor_body = tuple(map(undamaged, captor_parts))
    owners = code_owners(census, number)
    elsewhere = ~np.isin(census.addresses, [part.cell.address for part in parts])
    return Creature(
        number=number,
        warrior=debugger.warriors[number],
        parts=parts,
        skin=skin,
        processes=len(owners),
        free_processes=int((owners == number).sum()),
        sparks=_sparks(np.bincount(owners[elsewhere]).tolist()),
        captivity=sample.captivity,
        captor_body=captor_body,
        address=_nearest_process(debugger, census, sample.address),
        attack_count=int(attacks.counts[number].sum()),
    )


def _read_body(
    debugger: "Debugger", number: int, as_loaded: bool
) -> tuple[tuple[Part, ...], tuple[int, ...]]:
    """A warrior's parts, head first, and the addresses of the instructions that it has shed."""
    warrior, cells = debugger.warriors[number], debugger.body(number, live=not as_loaded)
    if as_loaded:
        kept = set(range(len(cells)))
        attackers = [enemy_in(cell, number) for cell in cells]
    else:
        kept = live_code(cells, set(debugger.processes(number)), len(debugger.warriors), debugger.core_size)
        attackers = [None if cell.damage is None else cell.damage.by for cell in cells]
    parts = tuple(
        Part(index, warrior.lines[index], cells[index], appearance_of(cells[index], attackers[index]))
        for index in head_first(warrior)
        if index in kept
    )
    return parts, tuple(cell.loaded_address for index, cell in enumerate(cells) if index not in kept)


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
