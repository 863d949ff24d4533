"""The particle effects: shots and their bursts, orbiting sparks, glowing parts and shadows."""

import math
from dataclasses import dataclass

import numpy as np

from corewin_py.avatars.frame import Array, Instances, Numbers, Particle, particles
from corewin_py.avatars.pose import GOLDEN_RATIO
from corewin_py.avatars.scene import Shot

FLIGHT_SECONDS = 0.5
BURST_SECONDS = 0.45
# The delay between shots that are fired together, so that each can be seen.
VOLLEY_SECONDS = 0.05
# A core clear attacks thousands of cells a second, so only some shots are drawn.
MAX_FLIGHTS = 14
_TRAIL = np.linspace(0, 1, 14)


@dataclass
class Flight:
    """A shot being animated. Its `age` in seconds is negative until it is fired."""

    shot: Shot
    age: float = 0.0

    @property
    def landed(self) -> bool:
        return self.age >= FLIGHT_SECONDS

    @property
    def over(self) -> bool:
        return self.age >= FLIGHT_SECONDS + BURST_SECONDS


def sampled(shots: list[Shot], flying: list[Flight]) -> list[Shot]:
    """The new shots worth drawing: those on a part first, and the rest spaced out in time."""
    busy = {(flight.shot.attack.victim, flight.shot.target) for flight in flying if not flight.landed}
    on_parts = {(shot.attack.victim, shot.target): shot for shot in shots if shot.target is not None}
    chosen = [shot for key, shot in on_parts.items() if key not in busy]
    just_fired = {flight.shot.attack.attacker for flight in flying if flight.age < 0.22}
    strays = {shot.attack.attacker: shot for shot in shots if shot.target is None}
    chosen += [shot for attacker, shot in strays.items() if attacker not in just_fired]
    return chosen[: max(0, MAX_FLIGHTS - len(flying))]


def shot_lights(flight: Flight, start: Array, end: Array, colour: Array, size: float) -> Array:
    """A comet on its arc, then a burst where it lands. A shot that misses the body is the smaller."""
    size *= 0.6 if flight.shot.target is None else 1.0
    if flight.landed:
        return _burst(end, (flight.age - FLIGHT_SECONDS) / BURST_SECONDS, colour, size)
    along = np.maximum(
        flight.age / FLIGHT_SECONDS - _TRAIL * min(0.4, 3 * size / (math.dist(start, end) + 0.1)), 0
    )
    trail = _arc(flight.shot, start, end, along)
    return np.concatenate(
        [
            particles(Particle.HALO, trail, size * (0.62 - 0.42 * _TRAIL), colour, 0.95 - 0.75 * _TRAIL),
            particles(Particle.SPARK, trail[0], size * 1.25, colour, 1),
        ]
    )


def trace_lights(shot: Shot, start: Array, end: Array, colour: Array, size: float) -> Array:
    """The dotted path of an attack made by the last step, which is shown while paused there."""
    dots = _arc(shot, start, end, np.linspace(0, 1, 28))
    return np.concatenate(
        [
            particles(Particle.SPARK, dots, 0.3 * size, colour, 0.9),
            particles(Particle.RING, end, 0.95 * size, colour, 1),
        ]
    )


def _orbit(seeds: Array, clock: Array | float, radius: float, height: float) -> Array:
    """Points on tilted rings round a body whose feet are at the origin. Each seed gives its own ring."""
    angles = seeds * GOLDEN_RATIO * math.tau + clock * (0.9 + 0.7 * (seeds * 0.7549 % 1))
    reach = radius + 0.3 + 0.8 * (seeds * 0.5698 % 1)
    levels = height * (0.2 + 0.5 * ((seeds + 1) * 0.4142 % 1)) + 0.45 * np.sin(angles + seeds)
    return np.stack([reach * np.cos(angles), reach * np.sin(angles), levels], axis=-1)


def spark_lights(colours: Array, clock: float, radius: float, height: float) -> Array:
    seeds, lags = np.arange(len(colours), dtype=float), np.arange(1, 4)
    behind = np.tile(lags, len(seeds))
    tails = _orbit(seeds.repeat(len(lags)), clock - 0.045 * behind, radius, height)
    return np.concatenate(
        [
            particles(
                Particle.HALO, tails, 0.24 - 0.04 * behind, colours.repeat(len(lags), 0), 1 - 0.2 * behind
            ),
            particles(Particle.SPARK, _orbit(seeds, clock, radius, height), 0.46, colours, 1),
        ]
    )


def glow_lights(nodes: Array, instances: Instances, firsts: Numbers, size: float) -> Array:
    """A halo round each part that glows. `firsts` has the index of each part's first instance."""
    glowing = np.flatnonzero(instances.glows[firsts] > 0.05)
    # Many halos close together would cost much, and add up to white.
    glowing = glowing[:: 1 + len(glowing) // 14]
    lit = firsts[glowing]
    strengths = instances.glows[lit] * 0.55 / (1 + 0.14 * len(lit))
    return particles(Particle.HALO, nodes[glowing], 2.3 * size, instances.colours[lit], strengths)


def shadows(head: Array, nodes: Array, size: float) -> Array:
    """Soft shadows of the head and of some of the parts, cast back and to the right."""
    casting = np.concatenate([head[None], nodes[:: 1 + len(nodes) // 10]])
    heights = casting[:, 2:]
    positions = casting * (1, 1, 0) + heights * (0.2, 0.26, 0)
    radii = max(size, 0.7) * 1.35 + 0.07 * heights[:, 0]
    radii[0] = 1.7
    return particles(Particle.SHADOW, positions, radii, 0, 0.75 / (1 + 0.22 * heights[:, 0]))


def _arc(shot: Shot, start: Array, end: Array, along: Array) -> Array:
    rise = np.linalg.norm(end - start) * (0.1 + 0.14 * (shot.attack.step * GOLDEN_RATIO % 1)) + 0.3
    points: Array = start + (end - start) * along[:, None]
    points[:, 2] += 4 * rise * along * (1 - along)
    return points


def _burst(position: Array, share: float, colour: Array, size: float) -> Array:
    spread, fading = size * (1 - (1 - share) ** 2), 1 - share
    seeds = np.arange(8) * GOLDEN_RATIO * math.tau
    splinters = (
        position + np.stack([np.cos(seeds), np.sin(seeds * 2) / 2, np.sin(seeds)], axis=1) * spread * 2
    )
    return np.concatenate(
        [
            particles(Particle.SPARK, position, size * 1.8 * fading + 0.01, colour, fading),
            particles(Particle.RING, position, 0.4 * size + 1.3 * spread, colour, fading),
            particles(Particle.SPARK, splinters, 0.36 * size, colour, fading),
        ]
    )
