"""The animation of one creature."""

import math
from dataclasses import replace

import numpy as np

from corewin_py.avatars.body import Appearance, undamaged
from corewin_py.avatars.captivity import RECOVERS_BELOW
from corewin_py.avatars.frame import Array, Instances
from corewin_py.avatars.heads import Mood, crest_of, head
from corewin_py.avatars.pose import Motion, PosedBody, fallen, morphed, pose
from corewin_py.avatars.rig import rig
from corewin_py.avatars.scene import Creature
from corewin_py.avatars.skeleton import skeleton, stride, thinned

FALL_SECONDS = 3.6
CONVERSION_SECONDS = 1.4
FLINCH_SECONDS = 0.55


class Avatar:
    """A creature's animated state, which moves gradually towards what the latest scene says."""

    def __init__(self, creature: Creature, position: Array) -> None:
        self.creature = creature
        self.position = self._goal = position
        self.stride = stride(len(creature.parts))
        self.appearances = tuple(part.appearance for part in thinned(creature.parts))
        self._crest = crest_of([appearance.kind for appearance in undamaged(creature.warrior)])
        self._captor_body: tuple[int, tuple[Appearance, ...]] | None = None
        self._conversion = self.fall = self._cheer = self._flinch = self._lunge = 0.0
        self._won = False
        self._lit = np.zeros(len(self.appearances))
        self._glows = np.zeros(len(self.appearances))
        self._angles = np.zeros(len(self.appearances))
        self._pending_damage: set[int] = set()

    def set_scene(self, creature: Creature, position: Array, won: bool, since: int | None) -> None:
        """Follow a new scene. Parts that have run after the step `since` flare; the last to run stays lit."""
        self.creature, self._goal, self._won = creature, position, won
        if creature.captor_body is not None and creature.captivity.converted_to is not None:
            self._captor_body = creature.captivity.converted_to, creature.captor_body
        runs = np.array([part.cell.last_run or 0 for part in thinned(creature.parts)])
        self._lit = ((runs > 0) & (runs == runs.max(initial=0)) & (not creature.knocked_out)).astype(float)
        if since is not None:
            self._glows[runs > since] = 1.0

    def update_damage(self, parts: set[int]) -> None:
        """Show the latest damage, except on these parts, to which a shot is still on its way."""
        self._pending_damage = {part // self.stride for part in parts}
        self.appearances = tuple(
            self.appearances[at] if at in self._pending_damage else part.appearance
            for at, part in enumerate(thinned(self.creature.parts))
        )

    def flinch(self) -> None:
        self._flinch = self._flinch or 1.0

    def lunge(self) -> None:
        self._lunge = self._lunge or 1.0

    @property
    def moving(self) -> bool:
        caught_up = (self._conversion, self.fall, self._cheer) == self._goals() and (
            self.position == self._goal
        ).all()
        return not caught_up or self._flinch + self._lunge > 0 or bool((self._glows != self._lit).any())

    def advance(self, seconds: float, reduced_motion: bool) -> None:
        conversion, fall, cheer = self._goals()
        self._conversion = _approach(self._conversion, conversion, seconds / CONVERSION_SECONDS)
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

    def _colour(self, palette: Array) -> Array:
        own: Array = palette[self.creature.number]
        return (
            own
            if self._captor_body is None
            else own + (palette[self._captor_body[0]] - own) * self._conversion
        )

    @property
    def height(self) -> float:
        standing = self._blend(*(skeleton(len(appearances)).height for appearances in self._bodies()))
        return standing + (3.0 - standing) * _smooth(min(1.0, max(0.0, self.fall * 1.8 - 0.6)))

    @property
    def radius(self) -> float:
        return self._blend(*(skeleton(len(appearances)).radius for appearances in self._bodies()))

    @property
    def looks_converted(self) -> bool:
        return self._conversion > 0.5

    @property
    def body_owner(self) -> int:
        """The warrior whose body is drawn: the captor if the creature is converted, or else its own."""
        return (
            self._captor_body[0]
            if self._captor_body is not None and self.looks_converted
            else self.creature.number
        )

    def body(
        self, clock: float, facing: float, gaze: float, palette: Array, reduced_motion: bool
    ) -> PosedBody:
        """The body as it is now. A converted one has the `parts` and `nodes` of its captor's shape."""
        recoil = (
            0.0
            if reduced_motion
            else 0.5 * math.sin(math.pi * self._lunge) - math.sin(math.pi * self._flinch**2)
        )
        lean = math.copysign(0.7, facing) * recoil
        clock = 0.0 if self.fall else clock + self.creature.number * 2.1
        motion = Motion(clock, facing, lean, gaze, self._cheer, self._glows, self._angles)
        colour, mood = self._colour(palette), self._mood()
        body = pose(rig(self.appearances), head(self._crest, mood), motion, colour, palette)
        if self._captor_body is not None and self._conversion:
            appearances = self._bodies()[1]
            idle = np.zeros(len(appearances))
            face = head(crest_of([appearance.kind for appearance in appearances]), mood)
            captor_body = pose(
                rig(appearances), face, replace(motion, glows=idle, angles=idle), colour, palette
            )
            body = captor_body if self._conversion == 1 else self._morph(body, captor_body)
        return fallen(body, self.fall, self.radius) if self.fall else body

    def _morph(self, own: PosedBody, captor_body: PosedBody) -> PosedBody:
        share = _smooth(self._conversion)
        going, coming = morphed(own, captor_body, share), morphed(captor_body, own, 1 - share)
        main, other = (coming, going) if self.looks_converted else (going, coming)
        parts = np.concatenate([main.parts, np.full(len(other.parts), -1)])
        return replace(main, instances=Instances.join([main.instances, other.instances]), parts=parts)

    def _bodies(self) -> tuple[tuple[Appearance, ...], tuple[Appearance, ...]]:
        captor_body = self.appearances if self._captor_body is None else self._captor_body[1]
        return self.appearances, thinned(captor_body)

    def _blend(self, own: float, captor_body: float) -> float:
        return own + (captor_body - own) * _smooth(self._conversion)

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


def _approach(value: float, goal: float, by: float) -> float:
    return min(value + by, goal) if value < goal else max(value - by, goal)


def _smooth(share: float) -> float:
    return share * share * (3 - 2 * share)
