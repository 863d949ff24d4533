"""Placing warriors in a volume: on rows of their own where there are enough, and well apart."""

from itertools import islice, product
from random import Random

import numpy as np

from corewin_py.mars.layout import Array
from corewin_py.redcode.rules import Rules, RulesError
from corewin_py.redcode.shape import Point, Shape, to_number, to_point

# Draws for one warrior before the round falls back on a lattice.
_TRIES = 100


def has_rows(rules: Rules) -> bool:
    """Whether the core has several rows. The ring does not, nor does an N×1×1 volume."""
    return rules.shape is not None and rules.shape[0] != rules.core_size


def overlap(shape: Shape, first: int, first_length: int, second: int, second_length: int) -> bool:
    """Whether two warriors, loaded along +x, would share a cell."""
    (x, *row), (other_x, *other_row) = to_point(first, shape), to_point(second, shape)
    ahead = (other_x - x) % shape[0]
    return row == other_row and (ahead < first_length or shape[0] - ahead < second_length)


def scatter(rules: Rules, warriors: int, random: Random) -> list[int]:
    """One round's positions. The first warrior is at 0."""
    shape = _shape(rules)
    points = [(0, 0, 0)]
    while len(points) < warriors:
        draws = (to_point(int(random.random() * rules.core_size), shape) for _ in range(_TRIES))
        fitting = (p for p in draws if all(_apart(rules, warriors, *np.subtract(p, q)) for q in points))
        if (point := next(fitting, None)) is None:
            first, *rest = lattice(rules, warriors)
            points = [first, *sorted(rest, key=lambda _: random.random())]
        else:
            points.append(point)
    return [to_number(point, shape) for point in points[:warriors]]


def second_positions(rules: Rules) -> Array:
    """Everywhere that the second of two warriors may stand."""
    shape = _shape(rules)
    x, y, z = np.ix_(*(np.arange(size) - size // 2 for size in shape))
    numbers = (x + shape[0] * (y + shape[1] * z)) % rules.core_size
    return np.sort(numbers[np.broadcast_to(_apart(rules, 2, x, y, z), numbers.shape)])


def lattice(rules: Rules, warriors: int) -> list[Point]:
    """Evenly spaced places, the first at the origin. Raises RulesError if there are too few."""
    (size_x, size_y, size_z), gap = _shape(rules), _gap(rules)
    across, up = max(1, size_y // gap), max(1, size_z // gap)
    pitch_y, pitch_z = size_y // across, size_z // up
    # Each slab along x is shifted onto other rows. When the shifts run out, slabs must not overlap.
    shifts = pitch_y * pitch_z
    slabs = max(1, min(size_x // gap, shifts), size_x // max(gap, rules.max_length))
    places = (
        (slab * (size_x // slabs), y * pitch_y + slab % pitch_y, z * pitch_z + slab % shifts // pitch_y)
        for slab in range(slabs)
        for y, z in product(range(across), range(up))
    )
    if (room := slabs * across * up) < warriors:
        raise RulesError(
            "min_distance", f"leaves room for {room:,} of the {warriors:,} warriors in this shape"
        )
    return list(islice(places, warriors))


def _shape(rules: Rules) -> Shape:
    assert rules.shape is not None
    return rules.shape


def _gap(rules: Rules) -> int:
    return max(1, min(rules.min_distance, max(_shape(rules)) // 4))


def _apart(rules: Rules, warriors: int, *way: Array) -> Array:
    """Whether two warriors may start `way` apart, given for each axis as a number or an array."""
    shape = _shape(rules)
    x, y, z = (np.minimum(part % size, -part % size) for part, size in zip(way, shape, strict=True))
    may_share_row = (x >= rules.max_length) & (warriors > shape[1] * shape[2])
    far: Array = (np.maximum(np.maximum(x, y), z) >= _gap(rules)) & ((y + z > 0) | may_share_row)
    return far
