"""Scenes and wall time in, frames out. This is the only place that knows what time it is."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from corewin_py.avatars import effects
from corewin_py.avatars.actor import Actor
from corewin_py.avatars.body import Look, Part, kind_of
from corewin_py.avatars.camera import Camera, Director
from corewin_py.avatars.effects import Flight
from corewin_py.avatars.frame import (
    NO_BLOTS,
    PLACE,
    RADIUS,
    Array,
    Blot,
    Frame,
    Handles,
    Pieces,
    blots,
)
from corewin_py.avatars.labels import caption, label
from corewin_py.avatars.pose import GOLDEN, Figure
from corewin_py.avatars.scene import Creature, Scene, Shot
from corewin_py.avatars.skeleton import thinned
from corewin_py.avatars.solids import Colour
from corewin_py.avatars.stage import set_stage

# Long enough to bridge the gap between two steps at the slowest speed.
LIVELY_SECONDS = 1.6


class Show:
    """`colours` has one for every warrior of the scene. With `still`, nothing moves that need not."""

    def __init__(self, scene: Scene, colours: Sequence[Colour], still: bool = False) -> None:
        self.still = still
        self._clock = self._lively_for = 0.0
        self._flights: list[Flight] = []
        self._set(scene, colours)
        self.director = Director(self._stage.wide)
        self._cast()

    def take(self, scene: Scene, colours: Sequence[Colour]) -> None:
        before = self.scene
        self._set(scene, colours)
        if _cast_of(scene) != _cast_of(before):
            self.director.cut_to(self._stage.wide)
            self._cast()
            return
        steps = before.status.steps
        forwards = scene.status.round == before.status.round and scene.status.steps > steps
        self._follow(steps if forwards else None)
        if forwards:
            self._react(before)
        elif (scene.status.round, scene.status.steps) != (before.status.round, steps):
            self._flights = []
            self.director.let_go()
        if scene.status.steps != steps:
            self._lively_for = LIVELY_SECONDS
        self._show_damage()

    @property
    def moving(self) -> bool:
        """False once another frame would be the same as the last."""
        swaying = not self.still and (self._lively_for > 0 or self.director.moving)
        return swaying or bool(self._flights) or any(actor.moving for actor in self._actors)

    def advance(self, seconds: float) -> None:
        if not self.still:
            self._clock += min(seconds, self._lively_for) * min(1.0, self._lively_for * 2)
            close_ups = [self._close_up(actor) for actor in self._actors]
            self.director.advance(seconds, self._stage.wide, close_ups, self._clock)
        self._lively_for = max(0.0, self._lively_for - seconds)
        for flight in self._flights:
            flying = not flight.landed
            flight.age += seconds
            if flying and flight.landed and flight.shot.target is not None:
                self._actors[flight.shot.hit.victim].flinch()
                self._show_damage()
        self._flights = [flight for flight in self._flights if not flight.over]
        for actor in self._actors:
            actor.advance(seconds, self.still)

    def frame(self) -> Frame:
        stage = self._stage
        gaze = 0.7 * stage.wide.elevation
        figures = [
            actor.figure(self._clock, self._facing(actor), gaze, self._palette, self.still)
            for actor in self._actors
        ]
        cast = list(zip(self._actors, figures, strict=True))
        labels = tuple(
            (
                label(self.scene, actor.creature, self._palette),
                self._on_stage(actor, np.array([0, 0, actor.height])),
            )
            for actor in self._actors
        )
        falling = any(actor.creature.knocked_out and actor.fall < 0.6 for actor in self._actors)
        return Frame(
            ground=stage.ground,
            marks=np.concatenate([NO_BLOTS, *(self._marks(*member) for member in cast)]),
            pieces=Pieces.join([stage.props, *(self._pieces(*member) for member in cast)]),
            cloud=stage.cloud,
            lights=np.concatenate(
                [stage.lights, *(self._lights(*member) for member in cast), *self._shots(figures)]
            ),
            labels=labels,
            caption="" if falling else caption(self.scene),
            handles=self._handles(cast),
        )

    def part(self, number: int, place: int) -> tuple[Creature, Part] | None:
        """The part behind a handle, and whose it is: a converted creature shows its captor's code."""
        creatures = self.scene.creatures
        owner = self._actors[number].wearing if number < len(creatures) else number
        parts = thinned(creatures[owner].parts) if owner < len(creatures) else ()
        if place >= len(parts):
            return None
        part = parts[place]
        if owner != number:
            part = part._replace(look=Look(kind_of(part.cell.loaded.opcode)))
        return creatures[owner], part

    def _set(self, scene: Scene, colours: Sequence[Colour]) -> None:
        self.scene, self._palette = scene, np.array(colours).reshape(-1, 3)
        self._stage = set_stage(scene, self._palette)

    def _cast(self) -> None:
        """Start afresh, with every creature already as the scene has it."""
        self._flights = []
        self._actors = [Actor(*pair) for pair in zip(self.scene.creatures, self._stage.places, strict=True)]
        self._follow(None)
        for actor in self._actors:
            actor.advance(60, still=True)

    def _follow(self, since: int | None) -> None:
        decided = self.scene.status.outcome == "win"
        for actor, creature, place in zip(
            self._actors, self.scene.creatures, self._stage.places, strict=True
        ):
            actor.take(creature, place, decided and not creature.knocked_out, since)

    def _react(self, before: Scene) -> None:
        for turn, shot in enumerate(effects.sampled(self.scene.shots(before.status.steps), self._flights)):
            self._flights.append(Flight(shot, age=-effects.VOLLEY_SECONDS * turn))
            self._actors[shot.hit.attacker].lunge()
        for creature in () if self.still else self.scene.creatures:
            was, now = (scene.status.warriors[creature.number] for scene in (before, self.scene))
            if now.deaths > was.deaths:
                (self.director.swing_to if creature.knocked_out else self.director.push_in)(creature.number)

    def _show_damage(self) -> None:
        """A part changes when the shot that changed it lands. On the map, shots land on cells instead."""
        flying = [flight.shot for flight in self._flights if not flight.landed]
        for number, actor in enumerate(self._actors):
            actor.await_shots(
                {shot.target for shot in flying if shot.hit.victim == number and shot.target is not None}
            )

    def _facing(self, actor: Actor) -> float:
        others = [other.place[0] for other in self._actors if other is not actor]
        return 0.42 * float(np.tanh((np.mean(others) - actor.place[0]) / 4)) if others else 0.0

    def _close_up(self, actor: Actor) -> Camera:
        size = self._stage.size
        x, y, z = actor.place.tolist()
        above = (0.5 * actor.height + 2.2) * size + 0.6
        return Camera(x, y, z + 0.6 * actor.height * size, 0, self._stage.wide.elevation, 6 * size, above)

    def _on_stage(self, actor: Actor, points: Array) -> Array:
        return actor.place + points * self._stage.size

    def _moved(self, actor: Actor, rows: Array) -> Array:
        rows[:, PLACE] = self._on_stage(actor, rows[:, PLACE])
        rows[:, RADIUS] *= self._stage.size
        return rows

    def _pieces(self, actor: Actor, figure: Figure) -> Pieces:
        pieces = figure.pieces
        return replace(
            pieces, places=self._on_stage(actor, pieces.places), axes=pieces.axes * self._stage.size
        )

    def _marks(self, actor: Actor, figure: Figure) -> Array:
        pad = blots(
            Blot.PAD,
            (0, 0, 0),
            max(actor.radius, 2.2) + 1,
            self._palette[actor.creature.number],
            1 - 0.7 * actor.fall,
        )
        shadows = effects.shadows(figure.pieces.places[0], figure.nodes, figure.size)
        return self._moved(actor, np.concatenate([pad, shadows]))

    def _lights(self, actor: Actor, figure: Figure) -> Array:
        colours = self._palette[list(actor.creature.sparks)]
        sparks = effects.spark_lights(colours, self._clock, actor.radius, actor.height)
        parts, first = np.unique(figure.parts, return_index=True)
        glows = effects.glow_lights(figure.nodes, figure.pieces, first[parts >= 0], figure.size)
        return self._moved(actor, np.concatenate([glows, sparks]))

    def _shots(self, figures: list[Figure]) -> list[Array]:
        size, palette = self._stage.size, self._palette
        if not self._flights:
            return [
                effects.trace_lights(shot, *self._ends(shot, figures), palette[shot.hit.attacker], size)
                for shot in self.scene.shots(self.scene.status.steps - 1)
            ]
        return [
            effects.shot_lights(
                flight, *self._ends(flight.shot, figures), palette[flight.shot.hit.attacker], size
            )
            for flight in self._flights
            if flight.age >= 0
        ]

    def _ends(self, shot: Shot, figures: list[Figure]) -> tuple[Array, Array]:
        """From the part that wrote, or else the head; to the part hit, or else short of the body."""
        hit = shot.hit
        attacker, victim = self._actors[hit.attacker], self._actors[hit.victim]
        start = self._on_stage(attacker, _node(attacker, figures[hit.attacker], shot.source))
        if self.scene.field is not None:
            return start, self.scene.field.grid.place(hit.target)
        if shot.target is None:
            side = math.copysign(victim.radius + 0.7, attacker.place[0] - victim.place[0])
            return start, victim.place + np.array(
                [side, 0, victim.height * (0.15 + 0.6 * (hit.target * GOLDEN % 1))]
            )
        return start, self._on_stage(victim, _node(victim, figures[hit.victim], shot.target))

    def _handles(self, cast: list[tuple[Actor, Figure]]) -> Handles:
        places, radii, parts = [np.empty((0, 3))], [np.empty(0)], [np.empty((0, 2), dtype=np.int64)]
        for number, (actor, figure) in enumerate(cast):
            pieces, shown = figure.pieces, figure.parts >= 0
            reach = np.array([form.middle for form in pieces.forms])[shown, None] * pieces.axes[shown, :, 0]
            places.append(self._on_stage(actor, pieces.places[shown] + reach))
            radii.append(np.full(len(reach), 0.8 * figure.size * self._stage.size))
            parts.append(np.stack([np.full(len(reach), number), figure.parts[shown]], axis=1))
        return Handles(np.concatenate(places), np.concatenate(radii), np.concatenate(parts))


def _cast_of(scene: Scene) -> tuple[object, ...]:
    """What must stay the same for one scene to flow into the next."""
    grid = None if scene.field is None else scene.field.grid
    return grid, len(scene.status.warriors), *(creature.warrior for creature in scene.creatures)


def _node(actor: Actor, figure: Figure, part: int | None) -> Array:
    if part is None or actor.disguised:
        return np.asarray(figure.pieces.places[0])
    return np.asarray(figure.nodes[part // actor.stride])
