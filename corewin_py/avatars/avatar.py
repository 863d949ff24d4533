"""The animation of one creature."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from corewin_py.avatars.body import Appearance, Kind, undamaged
from corewin_py.avatars.captivity import RECOVERS_BELOW
from corewin_py.avatars.frame import Array, Instances
from corewin_py.avatars.heads import Mood, crest_of, head
from corewin_py.avatars.pose import Motion, PosedBody, fallen, morphed, pose
from corewin_py.avatars.rig import rig
from corewin_py.avatars.scene import Creature
from corewin_py.avatars.skeleton import Skeleton, skeleton, stride, thinned

FALL_SECONDS = 3.6
CONVERSION_SECONDS = 1.4
SHED_SECONDS = 0.9
FLINCH_SECONDS = 0.55


class Body(NamedTuple):
    """The parts that are drawn, and the crest, which decides how they are laid out."""

    appearances: tuple[Appearance, ...] = ()
    crest: Kind = Kind.CLAW

    @property
    def skeleton(self) -> Skeleton:
        return skeleton(len(self.appearances), self.crest)


class Avatar:
    """A creature's animated state, which moves gradually towards what the latest scene says."""

    def __init__(self, creature: Creature, position: Array) -> None:
        self.position = self._goal = position
        self._captor: int | None = None
        self._captor_body = self._former_body = Body()
        self._conversion = self._shedding = self.fall = self._cheer = self._flinch = self._lunge = 0.0
        self._won = False
        self._pending_damage: set[int] = set()
        self.creature = creature
        self._build_body()

    def set_scene(self, creature: Creature, position: Array, won: bool, since: int | None) -> None:
        """Follow a new scene. Parts that have run after the step `since` flare; the last to run stays lit."""
        before, self.creature, self._goal, self._won = self.creature, creature, position, won
        if [part.index for part in creature.parts] != list(self._slots):
            # A part more or less is too common to animate.
            if since is not None and len(creature.parts) < 0.7 * len(before.parts):
                self._former_body, self._shedding = self._own_body, 1.0
            self._build_body()
        if creature.captor_body is not None:
            crest = crest_of([appearance.kind for appearance in creature.captor_body])
            self._captor = creature.captivity.converted_to
            self._captor_body = Body(thinned(creature.captor_body), crest)
        runs = np.array([part.cell.last_run or 0 for part in thinned(creature.parts)])
        self._lit = ((runs > 0) & (runs == runs.max(initial=0)) & (not creature.knocked_out)).astype(float)
        if since is not None:
            self._glows[runs > since] = 1.0

    def _build_body(self) -> None:
        parts = self.creature.parts
        # For each instruction of the body, which of the drawn parts represents it.
        self._slots = {part.index: at // stride(len(parts)) for at, part in enumerate(parts)}
        self._appearances = tuple(part.appearance for part in thinned(parts))
        self._crest = crest_of([undamaged(part).kind for part in parts])
        self._lit, self._glows, self._angles = np.zeros((3, len(self._appearances)))

    def update_damage(self, targets: set[int]) -> None:
        """Show the latest damage, except to these instructions, to which a shot is still on its way."""
        self._pending_damage = {self._slots[index] for index in targets if index in self._slots}
        self._appearances = tuple(
            self._appearances[at] if at in self._pending_damage else part.appearance
            for at, part in enumerate(thinned(self.creature.parts))
        )

    def locate(self, body: PosedBody, index: int | None) -> Array:
        """Where an instruction's part is in a pose of this avatar. If it is not drawn, where the head is."""
        if index not in self._slots or self._looks_converted or self._shedding > 0.5:
            return np.asarray(body.instances.positions[0])
        return np.asarray(body.nodes[self._slots[index]])

    def flinch(self) -> None:
        self._flinch = self._flinch or 1.0

    def lunge(self) -> None:
        self._lunge = self._lunge or 1.0

    @property
    def moving(self) -> bool:
        return bool(
            (self._conversion, self.fall, self._cheer) != self._goals()
            or self._flinch + self._lunge + self._shedding
            or (self.position != self._goal).any()
            or (self._glows != self._lit).any()
        )

    def advance(self, seconds: float, reduced_motion: bool) -> None:
        conversion, fall, cheer = self._goals()
        self._conversion = _approach(self._conversion, conversion, seconds / CONVERSION_SECONDS)
        self._shedding = _approach(self._shedding, 0, 1 if reduced_motion else seconds / SHED_SECONDS)
        if not (fall and self._pending_damage and not self.fall):
            # After a step backwards it stands up much faster than it fell.
            self.fall = _approach(
                self.fall, fall, 1 if reduced_motion else seconds / (FALL_SECONDS if fall else 0.5)
            )
        self._cheer = _approach(self._cheer, cheer, seconds * 2)
        self._flinch = _approach(self._flinch, 0, seconds / FLINCH_SECONDS)
        self._lunge = _approach(self._lunge, 0, seconds / FLINCH_SECONDS)
        if not reduced_motion:
            self._angles += self._glows * seconds * 3
        self._glows = np.maximum(self._lit, self._glows - seconds * 2.2)
        apart = self._goal - self.position
        self.position = (
            self._goal if abs(apart).max() < 0.01 else self.position + apart * (1 - math.exp(-5 * seconds))
        )

    @property
    def _own_body(self) -> Body:
        return Body(self._appearances, self._crest)

    @property
    def height(self) -> float:
        standing = self._blend(lambda body: body.skeleton.height)
        return standing + (3.0 - standing) * _smooth(min(1.0, max(0.0, self.fall * 1.8 - 0.6)))

    @property
    def radius(self) -> float:
        return self._blend(lambda body: body.skeleton.radius)

    @property
    def _looks_converted(self) -> bool:
        return self._conversion > 0.5

    @property
    def body_owner(self) -> int:
        """The warrior whose body is drawn: the captor if the creature is converted, or else its own."""
        return self._captor if self._captor is not None and self._looks_converted else self.creature.number

    def body(
        self, clock: float, facing: float, gaze: float, palette: Array, reduced_motion: bool
    ) -> PosedBody:
        """The body as it is now. A converted one has its captor's parts, but its own head, spine and legs."""
        recoil = 0.5 * math.sin(math.pi * self._lunge) - math.sin(math.pi * self._flinch**2)
        lean = 0.0 if reduced_motion else math.copysign(0.7, facing) * recoil
        clock = 0.0 if self.fall else clock + self.creature.number * 2.1
        motion = Motion(clock, facing, lean, gaze, self._cheer, self._glows, self._angles)
        face, colour = head(self._crest, self._mood()), palette[self.creature.number]

        def idle(shape: Body, part_colour: Array) -> PosedBody:
            zeros = np.zeros(len(shape.appearances))
            still = replace(motion, glows=zeros, angles=zeros)
            return pose(rig(*shape), face, still, colour, part_colour, palette)

        body = pose(rig(*self._own_body), face, motion, colour, colour, palette)
        if self._shedding:
            body = _morph(body, idle(self._former_body, colour), self._shedding)
        if self._conversion:
            body = _morph(body, idle(self._captor_body, palette[self._captor]), self._conversion)
        return fallen(body, self.fall, self.radius) if self.fall else body

    def _blend(self, measure: Callable[[Body], float]) -> float:
        """A measure of the body, part of the way through any change of shape."""
        value = measure(self._own_body)
        for body, share in ((self._former_body, self._shedding), (self._captor_body, self._conversion)):
            value += (measure(body) - value) * _smooth(share)
        return value

    def _goals(self) -> tuple[float, float, float]:
        return (
            float(self.creature.captor_body is not None),
            float(self.creature.knocked_out),
            float(self._won),
        )

    def _mood(self) -> Mood:
        if self.fall:
            return Mood.OUT
        if self._flinch > 0.25:
            return Mood.HURT
        if self.creature.captivity.share >= RECOVERS_BELOW:
            return Mood.DAZED
        return Mood.PROUD if self._won else Mood.FIERCE


def _morph(first: PosedBody, second: PosedBody, share: float) -> PosedBody:
    """One body shrinking as another grows. The larger of the two gives the `parts` and `nodes`."""
    if share == 1:
        return second
    going, coming = morphed(first, second, _smooth(share)), morphed(second, first, 1 - _smooth(share))
    main, other = (coming, going) if share > 0.5 else (going, coming)
    parts = np.concatenate([main.parts, np.full(len(other.parts), -1)])
    return replace(main, instances=Instances.join([main.instances, other.instances]), parts=parts)


def _approach(value: float, goal: float, by: float) -> float:
    return min(value + by, goal) if value < goal else max(value - by, goal)


def _smooth(share: float) -> float:
    return share * share * (3 - 2 * share)
