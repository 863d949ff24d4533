"""Turns a sequence of scenes into animated frames. Only this layer depends on real time."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from corewin_py.avatars import effects
from corewin_py.avatars.avatar import Avatar
from corewin_py.avatars.body import Part, undamaged
from corewin_py.avatars.camera import Camera, CameraController
from corewin_py.avatars.effects import Flight
from corewin_py.avatars.environment import build_environment
from corewin_py.avatars.frame import (
    NO_PARTICLES,
    POSITION,
    RADIUS,
    Array,
    Frame,
    Instances,
    Particle,
    PickTargets,
    particles,
)
from corewin_py.avatars.labels import caption, label
from corewin_py.avatars.pose import GOLDEN_RATIO, PosedBody, shed_skin
from corewin_py.avatars.primitives import Colour
from corewin_py.avatars.scene import Creature, Scene, Shot
from corewin_py.avatars.skeleton import thinned

# How long bodies sway after a step. It covers the gap between two steps at the slowest speed.
SWAY_SECONDS = 1.6


class Animation:
    """The avatars, the shots in flight and the camera. `colours` has one colour for each warrior."""

    def __init__(self, scene: Scene, colours: Sequence[Colour], reduced_motion: bool = False) -> None:
        self.reduced_motion = reduced_motion
        self._clock = self._sway_left = 0.0
        self._flights: list[Flight] = []
        self._store_scene(scene, colours)
        self.controller = CameraController(self._environment.overview)
        self._reset_avatars()

    def set_scene(self, scene: Scene, colours: Sequence[Colour]) -> None:
        """Move on to a new scene. Shots are fired only if it is later in the same round."""
        before = self.scene
        self._store_scene(scene, colours)
        if _identity(scene) != _identity(before):
            self.controller.jump_to(self._environment.overview)
            self._reset_avatars()
            return
        steps = before.status.steps
        forwards = scene.status.round == before.status.round and scene.status.steps > steps
        self._update_avatars(steps if forwards else None)
        if forwards:
            self._start_effects(before)
        elif (scene.status.round, scene.status.steps) != (before.status.round, steps):
            self._flights = []
            self.controller.end_close_up()
        if scene.status.steps != steps:
            self._sway_left = SWAY_SECONDS
        self._update_damage()

    @property
    def moving(self) -> bool:
        """Whether the next frame would differ from the last."""
        swaying = not self.reduced_motion and (self._sway_left > 0 or self.controller.moving)
        return swaying or bool(self._flights) or any(avatar.moving for avatar in self._avatars)

    def advance(self, seconds: float) -> None:
        if not self.reduced_motion:
            self._clock += min(seconds, self._sway_left) * min(1.0, self._sway_left * 2)
            close_ups = [self._close_up(avatar) for avatar in self._avatars]
            self.controller.advance(seconds, self._environment.overview, close_ups, self._clock)
        self._sway_left = max(0.0, self._sway_left - seconds)
        for flight in self._flights:
            flying = not flight.landed
            flight.age += seconds
            if flying and flight.landed and flight.shot.target is not None:
                self._avatars[flight.shot.attack.victim].flinch()
                self._update_damage()
        self._flights = [flight for flight in self._flights if not flight.over]
        for avatar in self._avatars:
            avatar.advance(seconds, self.reduced_motion)

    def frame(self) -> Frame:
        environment = self._environment
        gaze = 0.7 * environment.overview.elevation
        bodies = [
            avatar.body(self._clock, self._facing(avatar), gaze, self._palette, self.reduced_motion)
            for avatar in self._avatars
        ]
        posed = list(zip(self._avatars, bodies, strict=True))
        labels = tuple(
            (
                label(self.scene, avatar.creature, self._palette),
                self._to_world(avatar, np.array([0, 0, avatar.height])),
            )
            for avatar in self._avatars
        )
        falling = any(avatar.creature.knocked_out and avatar.fall < 0.6 for avatar in self._avatars)
        return Frame(
            ground=environment.ground,
            decals=np.concatenate([NO_PARTICLES, *(self._decals(*pair) for pair in posed)]),
            instances=Instances.join([environment.decor, *(self._instances(*pair) for pair in posed)]),
            cloud=environment.cloud,
            lights=np.concatenate(
                [environment.lights, *(self._lights(*pair) for pair in posed), *self._shots(bodies)]
            ),
            labels=labels,
            caption="" if falling else caption(self.scene),
            targets=self._pick_targets(posed),
        )

    def part(self, number: int, place: int) -> tuple[Creature, Part] | None:
        """The part drawn at this place in a body, and whose it is: a converted creature has its captor's."""
        creatures = self.scene.creatures
        owner = self._avatars[number].body_owner if number < len(creatures) else number
        parts = thinned(creatures[owner].parts) if owner < len(creatures) else ()
        if place >= len(parts):
            return None
        part = parts[place]
        if owner != number:
            part = replace(part, appearance=undamaged(part))
        return creatures[owner], part

    def _store_scene(self, scene: Scene, colours: Sequence[Colour]) -> None:
        self.scene, self._palette = scene, np.array(colours).reshape(-1, 3)
        self._environment = build_environment(scene, self._palette)

    def _reset_avatars(self) -> None:
        """Make new avatars, which match the scene at once."""
        self._flights = []
        self._avatars = [
            Avatar(*pair) for pair in zip(self.scene.creatures, self._environment.positions, strict=True)
        ]
        self._update_avatars(None)
        for avatar in self._avatars:
            avatar.advance(60, reduced_motion=True)

    def _update_avatars(self, since: int | None) -> None:
        decided = self.scene.status.outcome == "win"
        for avatar, creature, position in zip(
            self._avatars, self.scene.creatures, self._environment.positions, strict=True
        ):
            avatar.set_scene(creature, position, decided and not creature.knocked_out, since)

    def _start_effects(self, before: Scene) -> None:
        """Fire the shots made since the scene `before`, and move the camera to any death."""
        for turn, shot in enumerate(effects.sampled(self.scene.shots(before.status.steps), self._flights)):
            self._flights.append(Flight(shot, age=-effects.VOLLEY_SECONDS * turn))
            self._avatars[shot.attack.attacker].lunge()
        for creature in () if self.reduced_motion else self.scene.creatures:
            was, now = (scene.status.warriors[creature.number] for scene in (before, self.scene))
            if now.deaths > was.deaths:
                (self.controller.swing_to if creature.knocked_out else self.controller.push_in)(
                    creature.number
                )

    def _update_damage(self) -> None:
        """Show each part's damage, unless the shot that did it is still in flight."""
        flying = [flight.shot for flight in self._flights if not flight.landed]
        for number, avatar in enumerate(self._avatars):
            avatar.update_damage(
                {shot.target for shot in flying if shot.attack.victim == number and shot.target is not None}
            )

    def _facing(self, avatar: Avatar) -> float:
        others = [other.position[0] for other in self._avatars if other is not avatar]
        return 0.42 * float(np.tanh((np.mean(others) - avatar.position[0]) / 4)) if others else 0.0

    def _close_up(self, avatar: Avatar) -> Camera:
        size = self._environment.size
        x, y, z = avatar.position.tolist()
        above = (0.5 * avatar.height + 2.2) * size + 0.6
        return Camera(
            x, y, z + 0.6 * avatar.height * size, 0, self._environment.overview.elevation, 6 * size, above
        )

    def _to_world(self, avatar: Avatar, points: Array) -> Array:
        return avatar.position + points * self._environment.size

    def _moved(self, avatar: Avatar, rows: Array) -> Array:
        rows[:, POSITION] = self._to_world(avatar, rows[:, POSITION])
        rows[:, RADIUS] *= self._environment.size
        return rows

    def _instances(self, avatar: Avatar, body: PosedBody) -> Instances:
        """The body and its shed skin, placed in the world."""
        creature, size = avatar.creature, self._environment.size
        skin = shed_skin(len(creature.skin), self._palette[creature.number])
        return Instances.join(
            [
                body.instances.placed(avatar.position, size),
                skin.placed(self._environment.skins[creature.number], size),
            ]
        )

    def _decals(self, avatar: Avatar, body: PosedBody) -> Array:
        pad = particles(
            Particle.PAD,
            (0, 0, 0),
            max(avatar.radius, 2.2) + 1,
            self._palette[avatar.creature.number],
            1 - 0.7 * avatar.fall,
        )
        shadows = effects.shadows(body.instances.positions[0], body.nodes, body.size)
        return self._moved(avatar, np.concatenate([pad, shadows]))

    def _lights(self, avatar: Avatar, body: PosedBody) -> Array:
        colours = self._palette[list(avatar.creature.sparks)]
        sparks = effects.spark_lights(colours, self._clock, avatar.radius, avatar.height)
        parts, first = np.unique(body.parts, return_index=True)
        glows = effects.glow_lights(body.nodes, body.instances, first[parts >= 0], body.size)
        return self._moved(avatar, np.concatenate([glows, sparks]))

    def _shots(self, bodies: list[PosedBody]) -> list[Array]:
        size, palette = self._environment.size, self._palette
        if not self._flights:
            return [
                effects.trace_lights(shot, *self._ends(shot, bodies), palette[shot.attack.attacker], size)
                for shot in self.scene.shots(self.scene.status.steps - 1)
            ]
        return [
            effects.shot_lights(
                flight, *self._ends(flight.shot, bodies), palette[flight.shot.attack.attacker], size
            )
            for flight in self._flights
            if flight.age >= 0
        ]

    def _ends(self, shot: Shot, bodies: list[PosedBody]) -> tuple[Array, Array]:
        """Where a shot starts and ends.

        It starts at the part that wrote, or else at the head. It ends at the part or the skin written, or
        else just short of the body. In map mode it ends at the cell written.
        """
        attack = shot.attack
        attacker, victim = self._avatars[attack.attacker], self._avatars[attack.victim]
        start = self._to_world(attacker, attacker.locate(bodies[attack.attacker], shot.source))
        if self.scene.core_map is not None:
            return start, self.scene.core_map.grid.position(attack.target)
        if shot.on_skin:
            return start, self._environment.skins[attack.victim] + (0, 0, 0.6)
        if shot.target is None:
            side = math.copysign(victim.radius + 0.7, attacker.position[0] - victim.position[0])
            return start, victim.position + np.array(
                [side, 0, victim.height * (0.15 + 0.6 * (attack.target * GOLDEN_RATIO % 1))]
            )
        return start, self._to_world(victim, victim.locate(bodies[attack.victim], shot.target))

    def _pick_targets(self, posed: list[tuple[Avatar, PosedBody]]) -> PickTargets:
        positions, radii, parts = [np.empty((0, 3))], [np.empty(0)], [np.empty((0, 2), dtype=np.int64)]
        for number, (avatar, body) in enumerate(posed):
            instances, shown = body.instances, body.parts >= 0
            reach = (
                np.array([model.middle for model in instances.models])[shown, None]
                * instances.axes[shown, :, 0]
            )
            positions.append(self._to_world(avatar, instances.positions[shown] + reach))
            radii.append(np.full(len(reach), 0.8 * body.size * self._environment.size))
            parts.append(np.stack([np.full(len(reach), number), body.parts[shown]], axis=1))
        return PickTargets(np.concatenate(positions), np.concatenate(radii), np.concatenate(parts))


def _identity(scene: Scene) -> tuple[object, ...]:
    """What two scenes must share for one to be animated into the other."""
    grid = None if scene.core_map is None else scene.core_map.grid
    return grid, len(scene.status.warriors), *(creature.warrior for creature in scene.creatures)
