"""Forms as triangles, and a whole frame's pieces merged into one mesh."""

import math
from collections import defaultdict
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from corewin_py.avatars.frame import Array, Numbers, Pieces
from corewin_py.avatars.solids import Ball, Form, Slab, Solid, Tube

# Points, their normals, and triangles that run anticlockwise seen from outside.
Surface = tuple[Array, Array, Numbers]
Mesh = tuple[NDArray[np.float32], NDArray[np.uint32]]

# With fewer pieces than this on the stage there are triangles to spare for each.
_FEW_PIECES = 300
# Meshes up to this fine come by the hundred, so their hidden triangles are worth looking for.
_CROWD_DETAIL = 32


def merged(pieces: Pieces, scale: float) -> Mesh:
    """Vertices of place, normal, colour, glow and brightness. What is small, in a crowd, has fewer."""
    sizes = np.maximum(np.linalg.norm(pieces.axes[:, :, 0], axis=1), 1e-6)
    wanted = sizes * scale * np.maximum(2 * sizes, min(3.0, _FEW_PIECES / len(sizes)))
    details = 2 ** np.round(np.log2(np.clip(wanted, 8, 256)))
    groups = defaultdict(list)
    for at, key in enumerate(zip(pieces.forms, details.tolist(), strict=True)):
        groups[key].append(at)
    # One matrix a piece takes a form's vertex, as `_mesh` lays it out, to a finished one.
    finish = np.zeros((len(sizes), 12, 11), dtype=np.float32)
    finish[:, 0:3, 0:3] = pieces.axes.transpose(0, 2, 1)
    finish[:, 3:6, 3:6] = finish[:, 0:3, 0:3] / np.maximum((pieces.axes**2).sum(axis=1), 1e-12)[:, :, None]
    finish[:, 6, 0:3], finish[:, 6, 9], finish[:, 7, 6:9] = pieces.places, pieces.glows, pieces.colours
    finish[:, 8:11, 6:9], finish[:, 11, 10] = np.identity(3), 1
    meshes = [(*_mesh(*key), members) for key, members in groups.items()]
    vertices = np.empty((sum(len(points) * len(members) for points, _, members in meshes), 11), np.float32)
    triangles, count = [], 0
    for points, faces, members in meshes:
        firsts = count + len(points) * np.arange(len(members), dtype=np.uint32)
        triangles.append((faces + firsts[:, None]).ravel())
        room = vertices[count : count + len(points) * len(members)]
        np.matmul(points, finish[members], out=room.reshape(len(members), -1, 11))
        count += len(room)
    return vertices, np.concatenate(triangles)


@lru_cache(maxsize=256)
def _mesh(form: Form, detail: float) -> Mesh:
    """Vertices of place, normal, 1, tint, base colour and brightness, for `detail` pixels to a unit."""
    surfaces = [_without_slivers(_surface(solid, detail, form.stretches)) for solid in form.solids]
    if detail <= _CROWD_DETAIL:
        surfaces = _exposed(surfaces)
    vertices, triangles, count = [], [], 0
    for solid, (points, normals, faces) in zip(form.solids, surfaces, strict=True):
        paint = np.tile([1, solid.paint.tint, *solid.paint.base, solid.paint.bright], (len(points), 1))
        vertices.append(np.concatenate([points, normals, paint], axis=1))
        triangles.append(faces.ravel() + count)
        count += len(points)
    return _welded(np.concatenate(vertices), np.concatenate(triangles))


def _welded(vertices: Array, triangles: Numbers) -> Mesh:
    """With only the vertices that are used, and each of those once."""
    rows: dict[bytes, int] = {}
    # Adding zero makes -0.0 the same bytes as 0.0.
    rounded = (vertices.round(5) + 0.0).astype(np.float32)
    used, corners = np.unique(triangles, return_inverse=True)
    numbers = np.array([rows.setdefault(row.tobytes(), len(rows)) for row in rounded[used]], dtype=np.uint32)
    return np.frombuffer(b"".join(rows), dtype=np.float32).reshape(len(rows), -1), numbers[corners]


def _facings(corners: Array) -> Array:
    """Which way each triangle faces, and twice its area."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def _without_slivers(surface: Surface) -> Surface:
    """Where a ring closes to a point, every other triangle has no area."""
    points, normals, faces = surface
    return points, normals, faces[np.linalg.norm(_facings(points[faces]), axis=1) > 1e-9]


def _exposed(surfaces: list[Surface]) -> list[Surface]:
    """Without the triangles that lie wholly inside another solid, which is to say behind all its faces."""
    everywhere = np.concatenate([points for points, _, _ in surfaces])
    inside = []
    for points, _, faces in surfaces:
        ways = _unit(_facings(points[faces]))
        inside.append((everywhere @ ways.T < (ways * points[faces[:, 0]]).sum(axis=1) - 1e-6).all(axis=1))
    ends = np.cumsum([len(points) for points, _, _ in surfaces])
    return [
        (points, normals, faces[~buried[:, faces].all(axis=2).any(axis=0)])
        for (points, normals, faces), buried in zip(
            surfaces, np.split(np.array(inside), ends[:-1], axis=1), strict=True
        )
    ]


def _surface(solid: Solid, detail: float, open_ended: bool) -> Surface:
    if isinstance(solid, Slab):
        return _slab(solid, bevelled=detail > 32)
    sides = min(32, max(4, round(2.1 * math.sqrt(max(solid.radii) * detail))))
    return _ball(solid, sides) if isinstance(solid, Ball) else _tube(solid, sides, open_ended)


def _quilt(rings: int, sides: int) -> Numbers:
    """The triangles between rings of points that follow one another."""
    ring, side = np.mgrid[: rings - 1, :sides]
    here, beside = ring * sides + side, ring * sides + (side + 1) % sides
    return np.stack([here, beside, beside + sides, here, beside + sides, here + sides], axis=-1).reshape(
        -1, 3
    )


def _ball(ball: Ball, sides: int) -> Surface:
    """Its poles are at the front and back, so that the outline that is mostly seen is the smoothest."""
    rings = max(3, sides // 2 + 1) | 1
    down, around = np.linspace(0, math.pi, rings)[:, None], np.arange(sides) * math.tau / sides
    ways = np.stack(
        np.broadcast_arrays(np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)),
        axis=-1,
    ).reshape(-1, 3)
    return ways * ball.radii + ball.centre, ways / ball.radii, _quilt(rings, sides)


def _tube(tube: Tube, sides: int, open_ended: bool) -> Surface:
    path = tube.knots(smooth=sides > 6)
    points, radii = path[:, :3], path[:, 3]
    along = _unit(np.gradient(points, axis=0))
    across = _unit(np.cross(along, (0.01, 1, 0.02)))
    angles = (np.arange(sides) * math.tau / sides)[:, None]
    outwards = across[:, None] * np.cos(angles) + np.cross(along, across)[:, None] * np.sin(angles)
    # An end is more rings round the same point, whose normals tip over along the tube.
    tips = [] if open_ended else [math.pi / 2] if sides < 7 else [math.pi / 2, math.pi / 4]
    knots = [0] * len(tips) + list(range(len(points))) + [len(points) - 1] * len(tips)
    tilts = np.array([-tip for tip in tips] + [0] * len(points) + tips[::-1])[:, None, None]
    normals = outwards[knots] * np.cos(tilts) + along[knots, None] * np.sin(tilts)
    skin = points[knots, None] + normals * radii[knots, None, None]
    return skin.reshape(-1, 3), normals.reshape(-1, 3), _quilt(len(knots), sides)


def _slab(slab: Slab, bevelled: bool) -> Surface:
    """Flat faces, front and back, that slope out to the full outline."""
    outline = np.array(slab.outline)
    following = np.roll(outline, -1, axis=0)
    if (outline[:, 0] * following[:, 1] - outline[:, 1] * following[:, 0]).sum() < 0:
        outline = outline[::-1]
    middle, sides = outline.mean(axis=0), len(outline)
    layers = (
        ((0, -1), (1, -1), (1, 0.55), (0.86, 1), (0, 1)) if bevelled else ((0, -1), (1, -1), (1, 1), (0, 1))
    )
    rings = [
        np.insert(middle + (outline - middle) * inset, 1, slab.y - slab.depth * out, axis=1)
        for inset, out in layers
    ]
    corners = np.concatenate(rings)[_quilt(len(rings), sides)]
    normals = _facings(corners)
    real = np.linalg.norm(normals, axis=1) > 1e-9
    faces = np.arange(3 * real.sum()).reshape(-1, 3)
    return corners[real].reshape(-1, 3), _unit(normals[real]).repeat(3, axis=0), faces


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
