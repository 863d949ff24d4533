"""Converts between numbers and the points of a 3-D core, and formats numbers and addresses."""

import re

from corewin_py.base.refusal import Refusal

Shape = tuple[int, int, int]
Point = tuple[int, int, int]


def to_point(number: int, shape: Shape) -> Point:
    """The point that a field or an address stands for, with each component from -size/2 to size/2."""
    x = _balanced(number, shape[0])
    rows = (number - x) // shape[0]
    y = _balanced(rows, shape[1])
    return x, y, _balanced((rows - y) // shape[1], shape[2])


def to_number(point: Point, shape: Shape) -> int:
    """The number, 0..size-1, of a point. Each axis wraps by itself."""
    x, y, z = (_balanced(part, size) for part, size in zip(point, shape, strict=True))
    return (x + shape[0] * (y + shape[1] * z)) % (shape[0] * shape[1] * shape[2])


def parse_shape(text: str) -> Shape:
    """Read `40x20x10`, or `100x80` for a plane."""
    parts = [part.strip() for part in re.split("[xX×]", text)]
    if len(parts) not in (2, 3) or not all(re.fullmatch("0*[1-9][0-9]{0,17}", part) for part in parts):
        raise Refusal(f"a shape is two or three sizes, such as 40x20x10, not '{text}'")
    return int(parts[0]), int(parts[1]), int(parts[2]) if len(parts) == 3 else 1


def format_shape(shape: Shape) -> str:
    """The text that `parse_shape` reads."""
    return "x".join(map(str, shape))


def format_number(number: int, core_size: int, shape: Shape | None = None, signed: bool = True) -> str:
    """A field as Redcode: negative above half the core, and a vector in a volume."""
    if shape is not None:
        point = to_point(number, shape)
        parts = point if signed else [part % size for part, size in zip(point, shape, strict=True)]
        return f"[{','.join(map(str, parts[: 2 if shape[2] == 1 else 3]))}]"
    number %= core_size
    return str(number - core_size if signed and number > core_size // 2 else number)


def format_address(address: int, core_size: int, shape: Shape | None = None) -> str:
    """An address, never negative. Read back as an expression, it gives the same address."""
    return format_number(address, core_size, shape, signed=False)


def _balanced(value: int, size: int) -> int:
    return (value + size // 2) % size - size // 2


def split_commas(text: str) -> list[str]:
    """The parts between commas. Those inside a vector's brackets do not count."""
    parts, depth, start = [], 0, 0
    for index, character in enumerate(text):
        depth += (character == "[") - (character == "]")
        if character == "," and depth == 0:
            parts.append(text[start:index].strip())
            start = index + 1
    return [*parts, text[start:].strip()]
