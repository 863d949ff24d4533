"""One creature on the stage: it catches up, in wall time, with what the scene says it is."""

import math
from dataclasses import replace

import numpy as np

from corewin_py.avatars.body import Look, unharmed
from corewin_py.avatars.captivity import RECOVERS_BELOW
from corewin_py.avatars.frame import Array, Pieces
from corewin_py.avatars.heads import Mood, crest_of, head
from corewin_py.avatars.pose import Figure, Motion, fallen, melted, pose
from corewin_py.avatars.rig import rig
from corewin_py.avatars.scene import Creature
from corewin_py.avatars.skeleton import skeleton, stride, thinned

FALL_SECONDS = 3.6
CHANGE_SECONDS = 1.4
FLINCH_SECONDS = 0.55


class Actor:
    def __init__(self, creature: Creature, place: Array) -> None:
        self.creature = creature
        self.place = self._goal = place
        self.stride = stride(len(creature.parts))
        self.looks = tuple(part.look for part in thinned(creature.parts))
        self._crest = crest_of([look.kind for look in unharmed(creature.warrior)])
        self._guise: tuple[int, tuple[Look, ...]] | None = None
        self._change = self.fall = self._cheer = self._flinch = self._lunge = 0.0
        self._won = False
        self._lit = np.zeros(len(self.looks))
        self._glows = np.zeros(len(self.looks))
        self._angles = np.zeros(len(self.looks))
        self._awaited: set[int] = set()

    def take(self, creature: Creature, place: Array, won: bool, since: int | None) -> None:
        """Follow a new scene. Parts that have run after the step `since` flare; the last to run stays lit."""
        self.creature, self._goal, self._won = creature, place, won
        if creature.guise is not None and creature.hold.converted_to is not None:
            self._guise = creature.hold.converted_to, creature.guise
        runs = np.array([part.cell.last_run or 0 for part in thinned(creature.parts)])
        self._lit = ((runs > 0) & (runs == runs.max(initial=0)) & (not creature.knocked_out)).astype(float)
        if since is not None:
            self._glows[runs > since] = 1.0

    def await_shots(self, parts: set[int]) -> None:
        """Show the latest damage, except on these parts, to which a shot is still on its way."""
        self._awaited = {part // self.stride for part in parts}
        self.looks = tuple(
            self.looks[at] if at in self._awaited else part.look
            for at, part in enumerate(thinned(self.creature.parts))
        )

    def flinch(self) -> None:
        self._flinch = self._flinch or 1.0

    def lunge(self) -> None:
        self._lunge = self._lunge or 1.0

    @property
    def moving(self) -> bool:
        caught_up = (self._change, self.fall, self._cheer) == self._goals() and (
            self.place == self._goal
        ).all()
        return not caught_up or self._flinch + self._lunge > 0 or bool((self._glows != self._lit).any())

    def advance(self, seconds: float, still: bool) -> None:
        change, fall, cheer = self._goals()
        self._change = _approach(self._change, change, seconds / CHANGE_SECONDS)
        if not (fall and self._awaited and not self.fall):
            # Going backwards, it pulls itself together much faster than it fell.
            self.fall = _approach(self.fall, fall, 1 if still else seconds / (FALL_SECONDS if fall else 0.5))
        self._cheer = _approach(self._cheer, cheer, seconds * 2)
        self._flinch = _approach(self._flinch, 0, seconds / FLINCH_SECONDS)
        self._lunge = _approach(self._lunge, 0, seconds / FLINCH_SECONDS)
        if not still:
            self._angles += self._glows * seconds * 3
        self._glows = np.maximum(self._lit, self._glows - seconds * 2.2)
        apart = self._goal - self.place
        self.place = (
            self._goal if abs(apart).max() < 0.01 else self.place + apart * (1 - math.exp(-5 * seconds))
        )

    def _colour(self, palette: Array) -> Array:
        own: Array = palette[self.creature.number]
        return own if self._guise is None else own + (palette[self._guise[0]] - own) * self._change

    @property
    def height(self) -> float:
        standing = self._blend(*(skeleton(len(looks)).height for looks in self._bodies()))
        return standing + (3.0 - standing) * _smooth(min(1.0, max(0.0, self.fall * 1.8 - 0.6)))

    @property
    def radius(self) -> float:
        return self._blend(*(skeleton(len(looks)).radius for looks in self._bodies()))

    @property
    def disguised(self) -> bool:
        return self._change > 0.5

    @property
    def wearing(self) -> int:
        """The warrior whose body it shows."""
        return self._guise[0] if self._guise is not None and self.disguised else self.creature.number

    def figure(self, clock: float, facing: float, gaze: float, palette: Array, still: bool) -> Figure:
        """The body as it is now. A converted one has the `parts` and `nodes` of its captor's shape."""
        recoil = 0.0 if still else 0.5 * math.sin(math.pi * self._lunge) - math.sin(math.pi * self._flinch**2)
        lean = math.copysign(0.7, facing) * recoil
        clock = 0.0 if self.fall else clock + self.creature.number * 2.1
        motion = Motion(clock, facing, lean, gaze, self._cheer, self._glows, self._angles)
        colour, mood = self._colour(palette), self._mood()
        figure = pose(rig(self.looks), head(self._crest, mood), motion, colour, palette)
        if self._guise is not None and self._change:
            looks = self._bodies()[1]
            idle = np.zeros(len(looks))
            face = head(crest_of([look.kind for look in looks]), mood)
            guise = pose(rig(looks), face, replace(motion, glows=idle, angles=idle), colour, palette)
            figure = guise if self._change == 1 else self._halfway(figure, guise)
        return fallen(figure, self.fall, self.radius) if self.fall else figure

    def _halfway(self, own: Figure, guise: Figure) -> Figure:
        share = _smooth(self._change)
        going, coming = melted(own, guise, share), melted(guise, own, 1 - share)
        main, other = (coming, going) if self.disguised else (going, coming)
        parts = np.concatenate([main.parts, np.full(len(other.parts), -1)])
        return replace(main, pieces=Pieces.join([main.pieces, other.pieces]), parts=parts)

    def _bodies(self) -> tuple[tuple[Look, ...], tuple[Look, ...]]:
        guise = self.looks if self._guise is None else self._guise[1]
        return self.looks, thinned(guise)

    def _blend(self, own: float, guise: float) -> float:
        return own + (guise - own) * _smooth(self._change)

    def _goals(self) -> tuple[float, float, float]:
        return float(self.creature.guise is not None), float(self.creature.knocked_out), float(self._won)

    def _mood(self) -> Mood:
        if self.fall:
            return Mood.OUT
        if self._flinch > 0.25:
            return Mood.HURT
        if self.creature.hold.share >= RECOVERS_BELOW:
            return Mood.DAZED
        return Mood.PROUD if self._won else Mood.FIERCE


def _approach(value: float, goal: float, by: float) -> float:
    return min(value + by, goal) if value < goal else max(value - by, goal)


def _smooth(share: float) -> float:
    return share * share * (3 - 2 * share)
