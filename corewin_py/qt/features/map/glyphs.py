"""Draws CoreWin's glyphs sharply at any size, and assembles them into an image."""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Glyph(IntEnum):
    BLANK = 0
    LOADED = 1
    DOT = 2
    SQUARE = 3
    PLUS = 4
    MINUS = 5
    CROSS = 6
    PROCESS = 7


class Outline(IntEnum):
    NONE = 0
    SQUARE = 1
    CIRCLE = 2
    TRACKED = 3


class Atlas(NamedTuple):
    """Coverage masks, from 0 to 1: of the cell, each glyph, its centre dot, and each outline."""

    body: Floats
    strokes: Floats
    centre_dots: Floats
    outlines: Floats


class Tiles(NamedTuple):
    """How to draw each kind of tile. A colour is a row of red, green and blue."""

    glyph: NDArray[np.int64]
    outline: NDArray[np.int64]
    foreground: Floats
    tint: Floats
    outline_colour: Floats


LOADED_STRENGTH = 0.62


@lru_cache(maxsize=8)
def atlas(pitch: int, with_text: bool = False) -> Atlas:
    """The masks for tiles of `pitch` pixels. `with_text`, glyphs are small, to leave room for two lines."""
    side = pitch - (0 if pitch < 3 else 1 + pitch // 24)
    body = _box(pitch, side, side, radius=0 if side < 6 else side / 8)
    inner = side - 2 * round(side * (0.36 if with_text else 0.16 if side > 5 else 0))
    block = _box(pitch, side, inner, radius=inner / 8) if with_text else body
    strokes = np.zeros((len(Glyph), pitch, pitch), np.float32)
    strokes[Glyph.LOADED] = block * LOADED_STRENGTH
    strokes[Glyph.SQUARE] = strokes[Glyph.PROCESS] = block
    if side < 3:
        # No room for a shape, so strength alone tells the events apart.
        for glyph, strength in ((Glyph.DOT, 0.2), (Glyph.PLUS, 0.4), (Glyph.MINUS, 0.4), (Glyph.CROSS, 0.7)):
            strokes[glyph] = body * strength
    else:
        strokes[[Glyph.DOT, Glyph.PLUS, Glyph.MINUS, Glyph.CROSS]] = _strokes(pitch, side, inner)
    centre_dots = np.zeros_like(strokes)
    diameter = side - 2 * ((side - 1) // 2 if side < 6 else round(side * (0.43 if with_text else 0.28)))
    centre_dots[Glyph.PROCESS] = _box(pitch, side, diameter, radius=diameter / 2 if diameter > 2 else 0) * (
        1 if side > 2 else 0.6
    )
    return Atlas(body, strokes, centre_dots, _outlines(pitch, side, body))


def draw_tiles(shapes: Atlas, tiles: Tiles, background: Floats, dot_colour: Floats) -> NDArray[np.uint32]:
    """Each kind's pixels, [kind, y, x], as RGBA."""
    layers = (
        (shapes.body[None], tiles.tint),
        (shapes.strokes[tiles.glyph], tiles.foreground),
        (shapes.centre_dots[tiles.glyph], dot_colour[None]),
        (shapes.outlines[tiles.outline], tiles.outline_colour),
    )
    picture = np.full((len(tiles.glyph), *shapes.body.shape, 4), 255, np.uint8)
    for channel in range(3):
        value = background[channel]
        for cover, colour in layers:
            value = value + cover * (colour[:, channel, None, None] - value)
        picture[..., channel] = value + 0.5
    return picture.view(np.uint32)[..., 0]


def lay_tiles(tiles: NDArray[np.uint32], grid: NDArray[np.int64]) -> NDArray[np.uint8]:
    """An RGBA picture with `tiles[grid[row, column]]` in each place."""
    kinds, pitch, _ = tiles.shape
    rows, columns = grid.shape
    lines = grid[:, None, :] * pitch + np.arange(pitch)[:, None]
    picture: NDArray[np.uint32] = tiles.reshape(kinds * pitch, pitch).take(lines, axis=0)
    return picture.view(np.uint8).reshape(rows * pitch, columns * pitch, 4)


def _from_centre(pitch: int, side: int) -> tuple[Floats, Floats]:
    """How far each pixel is from the middle of the cell, across and down."""
    distance = np.abs(np.arange(pitch, dtype=np.float32) - (side - 1) / 2)
    return distance[None, :], distance[:, None]


def _cover(depth: Floats) -> Floats:
    return np.asarray(np.clip(depth + 0.5, 0, 1), np.float32)


def _box(pitch: int, side: int, size: float, radius: float = 0) -> Floats:
    x, y = (distance - (size / 2 - radius) for distance in _from_centre(pitch, side))
    outside = np.hypot(np.maximum(x, 0), np.maximum(y, 0)) + np.minimum(np.maximum(x, y), 0)
    return _cover(radius - outside)


def _strokes(pitch: int, side: int, size: int) -> Floats:
    """Dot, plus, minus and cross. A stroke is sharp only if it and its glyph are both odd or both even."""
    thick = max(1, round(size / 5))
    if (size - thick) % 2 and size < 8:
        side, size = side - 1, size - 1
    thick += (size - thick) % 2
    x, y = _from_centre(pitch, side)
    within = _box(pitch, side, size)
    across, down = _cover(thick / 2 - y) * within, _cover(thick / 2 - x) * within
    dot = thick if size < 7 else thick + 2
    slant = _cover((thick / 2 - np.abs(x - y) * (1 if size < 7 else 0.71)).astype(np.float32))
    ends = within if size < 7 else _cover(size - thick / 2 - 0.5 - x - y)
    return np.stack(
        [_box(pitch, side, dot, dot / 2 if dot > 2 else 0), np.maximum(across, down), across, slant * ends]
    )


def _outlines(pitch: int, side: int, body: Floats) -> Floats:
    thick = max(1, round(side / 12))
    hole = side - 2 * thick
    outlines = np.zeros((len(Outline), pitch, pitch), np.float32)
    outlines[Outline.SQUARE] = _box(pitch, side, side) - (_box(pitch, side, hole) if hole > 0 else 0)
    ring = _box(pitch, side, side, side / 2)
    outlines[Outline.CIRCLE] = ring - (_box(pitch, side, hole, hole / 2) if hole > 0 else 0)
    # A small cell is lit all over. A large one keeps a window on its glyph.
    window = side - 2 * max(2, thick + 1)
    outlines[Outline.TRACKED] = body - (_box(pitch, side, window, window / 10) if side >= 8 else 0)
    return np.clip(outlines, 0, 1)
