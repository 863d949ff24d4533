"""The models of heads. The crest shows the body's most characteristic part, and the face its mood."""

import math
from collections import Counter
from enum import Enum, auto
from functools import cache

from corewin_py.avatars.body import Kind
from corewin_py.avatars.primitives import (
    BONE,
    BRASS,
    DEEP,
    INK,
    IRON,
    MAIN,
    NEON,
    PALE,
    STEEL,
    WHITE,
    Ball,
    Material,
    Model,
    Primitive,
    Slab,
    Tube,
    Vector,
    ball,
    both_sides,
    tube,
)

_SKULL = (1.08, 0.9, 0.88)
_TONGUE = Material(0, (1.0, 0.45, 0.55))
# Every warrior has MOVs and jumps, so they count for little. Comparisons mark a scanner, arithmetic a stone,
# SPLs a paper and DATs a core clear.
_CREST_WEIGHTS = {
    Kind.EYE: 2.0,
    Kind.GEAR: 2.2,
    Kind.ARM: 1.2,
    Kind.POD: 0.9,
    Kind.PLATE: 0.5,
    Kind.JOINT: 0.4,
    Kind.CLAW: 0.3,
}


class Mood(Enum):
    FIERCE = auto()
    HURT = auto()
    DAZED = auto()
    OUT = auto()
    PROUD = auto()


def crest_of(kinds: list[Kind]) -> Kind:
    """The kind of part that is most characteristic of a body."""
    counts = Counter(kinds)
    if counts[Kind.EYE]:
        del counts[Kind.GEAR]  # Its arithmetic moves the scan along, and does not make it a stone.
    return max(Kind, key=lambda kind: counts[kind] * _CREST_WEIGHTS[kind])


@cache
def head(crest: Kind, mood: Mood) -> Model:
    behind, over = _CRESTS[crest]
    return Model((*behind, Ball((0, 0, 0), _SKULL, MAIN), *over, *_FACES[mood]), lift=0.8, turns=True)


def _on_face(x: float, z: float, out: float = 0.0) -> Vector:
    width, depth, height = _SKULL
    return x, -depth * math.sqrt(max(0.0, 1 - (x / width) ** 2 - (z / height) ** 2)) - out, z


def _line(material: Material, *knots: tuple[float, float, float], out: float = 0.0) -> Tube:
    return Tube(tuple(_on_face(x, z, out) for x, z, _ in knots), tuple(knot[2] for knot in knots), material)


def _curve(width: float, z: float, bend: float, radius: float) -> Tube:
    """A mouth, thickest in the middle."""
    steps = (-1, -0.66, -0.33, 0, 0.33, 0.66, 1)
    knots = ((width * at, z + bend * at * at, radius * (1 - 0.65 * at * at)) for at in steps)
    return _line(INK, *knots, out=-radius * 0.3)


_WHITES = both_sides(Ball(_on_face(0.42, 0.08, -0.08), (0.31, 0.2, 0.33), WHITE))
_SPIRAL = [(0.42 + 0.02 * at * math.cos(at), 0.08 + 0.02 * at * math.sin(at)) for at in range(1, 13)]

_FACES: dict[Mood, tuple[Primitive, ...]] = {
    Mood.FIERCE: (
        *_WHITES,
        *both_sides(Ball((0.4, -0.9, 0.05), (0.16, 0.09, 0.19), INK)),
        ball(0.35, -0.98, 0.12, 0.05, WHITE),
        ball(-0.45, -0.98, 0.12, 0.05, WHITE),
        *both_sides(_line(INK, (0.14, 0.27, 0.07), (0.45, 0.39, 0.09), (0.74, 0.46, 0.05), out=0.12)),
        _curve(0.5, -0.47, 0.15, 0.12),
        *both_sides(_line(WHITE, (0.23, -0.4, 0.065), (0.21, -0.56, 0.012), out=0.12)),
    ),
    Mood.HURT: (
        *both_sides(_line(INK, (0.64, 0.27, 0.06), (0.22, 0.08, 0.07), out=0.04)),
        *both_sides(_line(INK, (0.66, -0.08, 0.06), (0.22, 0.08, 0.07), out=0.04)),
        Ball(_on_face(0, -0.42, -0.06), (0.3, 0.15, 0.24), INK),
        Ball(_on_face(0, -0.53, 0.09), (0.17, 0.08, 0.09), _TONGUE),
    ),
    Mood.DAZED: (
        *_WHITES,
        *both_sides(Tube(tuple((x, -0.94, z) for x, z in _SPIRAL), (0.035,) * len(_SPIRAL), INK)),
        _line(INK, *((0.14 * at, -0.46 + 0.05 * (-1) ** at, 0.05) for at in range(-3, 4)), out=0.01),
    ),
    Mood.OUT: (
        *both_sides(_line(INK, (0.24, 0.28, 0.07), (0.42, 0.09, 0.07), (0.6, -0.1, 0.07), out=0.02)),
        *both_sides(_line(INK, (0.24, -0.1, 0.07), (0.42, 0.09, 0.07), (0.6, 0.28, 0.07), out=0.02)),
        _line(_TONGUE, (0.14, -0.46, 0.11), (0.16, -0.64, 0.12), out=0.05),
        _curve(0.38, -0.38, -0.1, 0.08),
    ),
    Mood.PROUD: (
        *both_sides(
            _line(INK, (0.2, 0.04, 0.05), (0.31, 0.2, 0.07), (0.51, 0.2, 0.07), (0.64, 0.04, 0.05), out=0.02)
        ),
        _curve(0.56, -0.42, 0.22, 0.2),
        _line(WHITE, (-0.3, -0.27, 0.04), (0, -0.31, 0.06), (0.3, -0.27, 0.04), out=0.12),
    ),
}

_HELMET = Ball((0, 0.06, 0.74), (0.88, 0.78, 0.42), STEEL)

# For each crest, the primitives behind the skull and those in front of it.
_CRESTS: dict[Kind, tuple[tuple[Primitive, ...], tuple[Primitive, ...]]] = {
    Kind.CLAW: (
        both_sides(
            tube(BONE, (0.55, 0.55, 0.27), (0.9, 0.92, 0.21), (0.98, 1.3, 0.12), (0.8, 1.62, 0.02)),
            Slab(((0.9, -0.25), (1.55, 0.32), (0.9, 0.25)), 0.1, 0.12, DEEP),
        ),
        (),
    ),
    Kind.GEAR: (
        (
            *both_sides(tube(BONE, (0.8, 0.62, 0.2), (1.3, 0.78, 0.16), (1.5, 1.3, 0.02))),
            *both_sides(tube(PALE, (0.86, -0.2, 0.26), (1.1, -0.5, 0.2), (1.08, -0.95, 0.03), y=-0.15)),
        ),
        (_HELMET, ball(0, 0, 1.2, 0.15, BRASS)),
    ),
    Kind.EYE: (
        (
            tube(IRON, (0, 0.7, 0.13), (0, 1.3, 0.1)),
            *both_sides(Ball((1.06, 0, 0.02), (0.22, 0.42, 0.44), STEEL), ball(1.26, 0, 0.02, 0.15, NEON)),
        ),
        (
            Ball((0, 0, 1.38), (0.38, 0.34, 0.36), STEEL),
            Ball((0, -0.24, 1.38), (0.26, 0.15, 0.25), NEON),
            Ball((0, -0.36, 1.38), (0.11, 0.06, 0.11), INK),
        ),
    ),
    Kind.ARM: (
        both_sides(
            tube(DEEP, (0.3, 0.7, 0.08), (0.4, 1.2, 0.06), (0.66, 1.5, 0.05), (0.95, 1.52, 0.05)),
            ball(1.02, 0, 1.5, 0.2, NEON),
            Slab(((0.8, -0.4), (1.42, -0.34), (1.28, -0.04), (1.55, 0.26), (0.8, 0.36)), 0.1, 0.08, PALE),
        ),
        (),
    ),
    Kind.JOINT: (
        both_sides(
            Slab(((0.25, 0.7), (0.95, 0.05), (1.42, 0.7), (1.36, 1.68)), 0.05, 0.16, MAIN),
            Slab(((0.6, 0.7), (0.95, 0.36), (1.22, 0.76), (1.2, 1.34)), -0.1, 0.06, DEEP),
        ),
        (),
    ),
    Kind.POD: (
        tuple(
            tube(BRASS, (0.7 * x, 0.62 * z, 0.22), (1.16 * x, 1.1 * z, 0.2), (1.55 * x, 1.52 * z, 0.02))
            for x, z in ((math.sin(at), math.cos(at)) for at in (-1.1, 1.1, -0.55, 0.55, 0))
        ),
        (),
    ),
    Kind.PLATE: (
        (Slab(((-0.2, 0.9), (0.2, 0.9), (0.34, 1.5), (0, 1.7), (-0.34, 1.5)), 0, 0.3, PALE),),
        (_HELMET, *both_sides(Ball((0.98, -0.1, -0.05), (0.2, 0.5, 0.56), STEEL))),
    ),
}
