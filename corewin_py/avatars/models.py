"""The models of the parts, the damage marks and the decorations. A part is about 1.2 high."""

import math

from corewin_py.avatars.body import Damage, Kind
from corewin_py.avatars.primitives import (
    BONE,
    BRASS,
    DEEP,
    FADED,
    INK,
    IRON,
    MAIN,
    NEON,
    PALE,
    SILK,
    SOOT,
    STEEL,
    WHITE,
    Ball,
    Material,
    Model,
    Primitive,
    Slab,
    ball,
    both_sides,
    tube,
)


def _polar(radius: float, turns: float) -> tuple[float, float]:
    return radius * math.cos(math.tau * turns), radius * math.sin(math.tau * turns)


def _star(radii: tuple[float, ...], y: float, depth: float, material: Material) -> Slab:
    return Slab(tuple(_polar(radius, at / len(radii)) for at, radius in enumerate(radii)), y, depth, material)


def _shell(x: float, y: float, z: float) -> tuple[Primitive, ...]:
    return (
        tube(BRASS, (x, z + 0.1, 0.21), (x, z + 0.36, 0.16), (x, z + 0.62, 0.02), y=y),
        tube(STEEL, (x, z - 0.3, 0.22), (x, z + 0.02, 0.225), y=y),
    )


def _web() -> tuple[Primitive, ...]:
    spokes = 7
    strands = [
        tube(SILK, (0, 0, 0.035), (*_polar(1.1, (spoke + 0.25) / spokes), 0.025), y=-0.78)
        for spoke in range(spokes)
    ]
    for radius in (0.45, 0.88):
        sagging = [
            (*_polar(radius * (0.8 if knot % 2 else 1), (knot / 2 + 0.25) / spokes), 0.03)
            for knot in range(2 * spokes + 1)
        ]
        strands.append(tube(SILK, *sagging, y=-0.78))
    return (*strands, ball(0, -0.8, 0, 0.14, NEON))


_CHEST = Model((Ball((0, 0, 0), (0.72, 0.58, 0.58), MAIN), Ball((0, -0.36, -0.04), (0.44, 0.28, 0.36), PALE)))

SEGMENTS = {
    Kind.ARM: _CHEST,
    Kind.CLAW: Model(
        (
            Ball((0, 0, 0), (0.78, 0.58, 0.54), MAIN),
            tube(PALE, (-0.36, 0.12, 0.11), (0.36, 0.12, 0.11), y=-0.5),
            tube(PALE, (-0.26, -0.17, 0.1), (0.26, -0.17, 0.1), y=-0.48),
        )
    ),
    Kind.GEAR: Model(
        (
            _star((0.64, 0.88, 0.88, 0.64) * 8, 0, 0.36, MAIN),
            _star((0.47,) * 12, -0.3, 0.12, DEEP),
            tube(STEEL, (-0.36, 0, 0.07), (0.36, 0, 0.07), y=-0.44),
            tube(STEEL, (0, -0.36, 0.07), (0, 0.36, 0.07), y=-0.44),
            ball(0, -0.42, 0, 0.19, BRASS),
        )
    ),
    Kind.JOINT: Model(
        (
            tube(IRON, (-0.6, 0, 0.11), (0.6, 0, 0.11)),
            Ball((0, 0, -0.42), (0.56, 0.5, 0.17), MAIN),
            ball(0, 0, 0, 0.42, STEEL),
            Ball((0, 0, 0.42), (0.56, 0.5, 0.17), MAIN),
            *both_sides(Ball((0.68, 0, 0), (0.13, 0.26, 0.26), MAIN)),
        )
    ),
    Kind.EYE: Model(
        (
            *(
                tube(DEEP, (*_polar(0.6, at), 0.13), (*_polar(1.02, at), 0.02))
                for at in (0.03, 0.12, 0.38, 0.47)
            ),
            Ball((0, 0, 0), (0.76, 0.56, 0.64), MAIN),
            Ball((0, -0.26, 0), (0.6, 0.44, 0.48), WHITE),
            Ball((0, -0.6, 0), (0.31, 0.15, 0.31), DEEP),
            Ball((0, -0.7, 0), (0.17, 0.09, 0.17), INK),
            ball(-0.1, -0.76, 0.11, 0.06, WHITE),
        )
    ),
    Kind.POD: Model(
        (
            *_shell(-0.52, -0.1, 0.1),
            *_shell(0.52, -0.1, 0.1),
            *_shell(0, -0.3, 0.1),
            Slab(((-0.86, 0.0), (-0.72, -0.56), (0.72, -0.56), (0.86, 0.0)), -0.08, 0.54, MAIN),
            tube(DEEP, (-0.42, -0.28, 0.08), (0.42, -0.28, 0.08), y=-0.62),
        )
    ),
    Kind.PLATE: Model(
        (
            Slab(((-0.76, 0.55), (-0.72, -0.2), (0, -0.76), (0.72, -0.2), (0.76, 0.55)), 0, 0.4, STEEL),
            Slab(((-0.54, 0.38), (-0.52, -0.1), (0, -0.5), (0.52, -0.1), (0.54, 0.38)), -0.38, 0.12, MAIN),
            ball(0, -0.48, 0.02, 0.15, BRASS),
        )
    ),
}

# A limb grows along +x from its shoulder.
LIMBS = {
    Kind.ARM: Model(
        (
            tube(MAIN, (0, 0, 0.19), (0.62, -0.2, 0.14), (1.08, 0.16, 0.13)),
            *(
                tube(BONE, (1.22, 0.28, 0.12), (1.22 + x, 0.28 + z, 0.095))
                for x, z in (_polar(0.5, -0.02), _polar(0.56, 0.09), _polar(0.52, 0.2), _polar(0.38, 0.37))
            ),
            ball(1.22, 0, 0.28, 0.27, BONE),
            ball(0, 0, 0, 0.27, DEEP),
        ),
        middle=1.2,
        lift=-0.25,
    ),
    Kind.CLAW: Model(
        (
            tube(IRON, (0, 0, 0.15), (0.42, -0.22, 0.13), (0.8, 0, 0.15)),
            tube(PALE, (1.05, -0.08, 0.22), (1.45, -0.24, 0.17), (1.74, -0.12, 0.1), (1.88, 0.06, 0.02)),
            tube(MAIN, (1.0, 0.2, 0.32), (1.3, 0.56, 0.28), (1.68, 0.62, 0.17), (1.98, 0.4, 0.02)),
            Ball((0.98, 0, 0.1), (0.4, 0.35, 0.4), MAIN),
            ball(0, 0, 0, 0.26, DEEP),
        ),
        middle=1.2,
        lift=-0.25,
    ),
}

# What is left of a smashed part, whatever it was.
WRECK = Model(
    (
        _star((0.8, 0.42, 0.86, 0.46, 0.62, 0.36, 0.92, 0.44, 0.68, 0.4, 0.8, 0.42), 0, 0.46, SOOT),
        Slab(((0.72, 0.36), (1.0, 0.3), (0.88, 0.6)), 0, 0.1, SOOT),
        Slab(((-0.74, -0.3), (-1.02, -0.28), (-0.84, -0.54)), 0, 0.1, SOOT),
    )
)

# Drawn over the part, in the attacker's colour.
DAMAGE_MARKS = {
    Damage.CHIPPED: Model(
        (
            Slab(((0.12, 0.08), (0.74, 0.22), (0.6, 0.5), (0.3, 0.62)), -0.4, 0.34, INK),
            tube(
                INK, (0.2, 0.14, 0.06), (-0.06, 0.06, 0.055), (0, -0.18, 0.045), (-0.3, -0.36, 0.02), y=-0.72
            ),
            Slab(((0.74, 0.56), (1.16, 0.6), (0.86, 0.94)), -0.5, 0.08, NEON),
            Slab(((0.98, 0.24), (1.24, 0.22), (1.14, 0.44)), -0.5, 0.06, NEON),
        ),
        lift=0.5,
    ),
    Damage.SMASHED: Model(
        (_star((0.46, 0.16, 0.34, 0.14, 0.5, 0.17, 0.32, 0.14), -0.46, 0.08, NEON),), lift=0.5
    ),
    Damage.WEBBED: Model(_web(), lift=0.6),
    Damage.CONVERTED: Model((_star((1.2, 0.72) * 10, 0.22, 0.05, NEON),), lift=-0.3),
}

# A shed skin is a row of hollow rings behind an empty head.
HUSK = Model((tube(FADED, *((*_polar(0.3, at / 8), 0.075) for at in range(9))),))
EMPTY_HEAD = Model(
    (
        Ball((0, 0, 0.1), (0.62, 0.5, 0.46), FADED),
        *both_sides(Ball((0.24, -0.42, 0.16), (0.15, 0.08, 0.17), INK)),
    ),
    lift=0.5,
)

SPINE = Model((tube(DEEP, (0, 0, 1), (0, 1, 1)),), lift=-3, stretches=True)
TAIL = Model((tube(DEEP, (0, 0, 1), (0, 1, 0.05)),), lift=-3, stretches=True)
BEAM = Model((tube(NEON, (0, 0, 1), (0, 1, 1)),), stretches=True)
# From the hip down to the ground, 1.25 below it.
LEG = Model(
    (
        tube(IRON, (0, 0, 0.2), (0.34, -0.45, 0.16), (0.3, -0.95, 0.15)),
        ball(0.34, -0.04, -0.45, 0.22, MAIN),
        Ball((0.44, 0, -1.0), (0.5, 0.5, 0.27), MAIN),
        Ball((0.44, 0, -1.17), (0.54, 0.53, 0.09), PALE),
    ),
    lift=-0.6,
)
PYLON = Model(
    (
        Slab(((-0.5, 0), (0.5, 0), (0.3, 3.4), (-0.3, 3.4)), 0, 0.36, Material(0, (0.1, 0.12, 0.22))),
        tube(Material(0.6, bright=True), (0, 0.6, 0.045), (0, 2.9, 0.045), y=-0.36),
        Slab(((0, 3.6), (0.24, 4.0), (0, 4.5), (-0.24, 4.0)), 0, 0.2, NEON),
    )
)
