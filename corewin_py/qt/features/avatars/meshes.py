"""Turns models into triangles, and merges all of a frame's instances into one mesh."""

import math
from collections import defaultdict
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from corewin_py.avatars.frame import Array, Instances, Numbers
from corewin_py.avatars.primitives import Ball, Model, Primitive, Slab, Tube

# Points, their normals, and triangles that run anticlockwise seen from outside.
Surface = tuple[Array, Array, Numbers]
Mesh = tuple[NDArray[np.float32], NDArray[np.uint32]]

# A frame with fewer instances than this can afford finer meshes.
_FEW_INSTANCES = 300
# Meshes up to this detail are drawn by the hundred, so removing their hidden triangles pays.
_CROWD_DETAIL = 32


def merged(instances: Instances, scale: float) -> Mesh:
    """One mesh for all the instances, in which small ones get fewer triangles.

    A vertex is a position, a normal, a colour, a glow and a brightness.
    """
    sizes = np.maximum(np.linalg.norm(instances.axes[:, :, 0], axis=1), 1e-6)
    wanted = sizes * scale * np.maximum(2 * sizes, min(3.0, _FEW_INSTANCES / len(sizes)))
    details = 2 ** np.round(np.log2(np.clip(wanted, 8, 256)))
    groups = defaultdict(list)
    for at, key in enumerate(zip(instances.models, details.tolist(), strict=True)):
        groups[key].append(at)
    # For each instance, the matrix that turns a vertex from `_mesh` into a finished one.
    finish = np.zeros((len(sizes), 12, 11), dtype=np.float32)
    finish[:, 0:3, 0:3] = instances.axes.transpose(0, 2, 1)
    finish[:, 3:6, 3:6] = finish[:, 0:3, 0:3] / np.maximum((instances.axes**2).sum(axis=1), 1e-12)[:, :, None]
    finish[:, 6, 0:3], finish[:, 6, 9], finish[:, 7, 6:9] = (
        instances.positions,
        instances.glows,
        instances.colours,
    )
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
def _mesh(model: Model, detail: float) -> Mesh:
    """A model's mesh at `detail` pixels to a unit.

    A vertex is a position, a normal, 1, the tint, the base colour and the brightness.
    """
    surfaces = [
        _without_slivers(_surface(primitive, detail, model.stretches)) for primitive in model.primitives
    ]
    if detail <= _CROWD_DETAIL:
        surfaces = _exposed(surfaces)
    vertices, triangles, count = [], [], 0
    for primitive, (points, normals, faces) in zip(model.primitives, surfaces, strict=True):
        material = np.tile(
            [1, primitive.material.tint, *primitive.material.base, primitive.material.bright],
            (len(points), 1),
        )
        vertices.append(np.concatenate([points, normals, material], axis=1))
        triangles.append(faces.ravel() + count)
        count += len(points)
    return _welded(np.concatenate(vertices), np.concatenate(triangles))


def _welded(vertices: Array, triangles: Numbers) -> Mesh:
    """The mesh without unused or duplicate vertices."""
    rows: dict[bytes, int] = {}
    # Adding zero makes -0.0 the same bytes as 0.0.
    rounded = (vertices.round(5) + 0.0).astype(np.float32)
    used, corners = np.unique(triangles, return_inverse=True)
    numbers = np.array([rows.setdefault(row.tobytes(), len(rows)) for row in rounded[used]], dtype=np.uint32)
    return np.frombuffer(b"".join(rows), dtype=np.float32).reshape(len(rows), -1), numbers[corners]


def _face_normals(corners: Array) -> Array:
    """Each triangle's normal, whose length is twice the triangle's area."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def _without_slivers(surface: Surface) -> Surface:
    """The surface without triangles of no area, which arise where a ring closes to a point."""
    points, normals, faces = surface
    return points, normals, faces[np.linalg.norm(_face_normals(points[faces]), axis=1) > 1e-9]


def _exposed(surfaces: list[Surface]) -> list[Surface]:
    """The surfaces without the triangles that lie wholly inside another primitive."""
    everywhere = np.concatenate([points for points, _, _ in surfaces])
    inside = []
    for points, _, faces in surfaces:
        directions = _unit(_face_normals(points[faces]))
        inside.append(
            (everywhere @ directions.T < (directions * points[faces[:, 0]]).sum(axis=1) - 1e-6).all(axis=1)
        )
    ends = np.cumsum([len(points) for points, _, _ in surfaces])
    return [
        (points, normals, faces[~buried[:, faces].all(axis=2).any(axis=0)])
        for (points, normals, faces), buried in zip(
            surfaces, np.split(np.array(inside), ends[:-1], axis=1), strict=True
        )
    ]


def _surface(primitive: Primitive, detail: float, open_ended: bool) -> Surface:
    if isinstance(primitive, Slab):
        return _slab(primitive, bevelled=detail > 32)
    sides = min(32, max(4, round(2.1 * math.sqrt(max(primitive.radii) * detail))))
    return _ball(primitive, sides) if isinstance(primitive, Ball) else _tube(primitive, sides, open_ended)


def _ring_triangles(rings: int, sides: int) -> Numbers:
    """The triangles that join consecutive rings of points."""
    ring, side = np.mgrid[: rings - 1, :sides]
    here, beside = ring * sides + side, ring * sides + (side + 1) % sides
    return np.stack([here, beside, beside + sides, here, beside + sides, here + sides], axis=-1).reshape(
        -1, 3
    )


def _ball(ball: Ball, sides: int) -> Surface:
    """An ellipsoid. Its poles are at the front and back, which makes its usual outline the smoothest."""
    rings = max(3, sides // 2 + 1) | 1
    down, around = np.linspace(0, math.pi, rings)[:, None], np.arange(sides) * math.tau / sides
    directions = np.stack(
        np.broadcast_arrays(np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)),
        axis=-1,
    ).reshape(-1, 3)
    return directions * ball.radii + ball.centre, directions / ball.radii, _ring_triangles(rings, sides)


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
    return skin.reshape(-1, 3), normals.reshape(-1, 3), _ring_triangles(len(knots), sides)


def _slab(slab: Slab, bevelled: bool) -> Surface:
    """An extruded polygon, with a bevel round its front face if `bevelled`."""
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
    corners = np.concatenate(rings)[_ring_triangles(len(rings), sides)]
    normals = _face_normals(corners)
    real = np.linalg.norm(normals, axis=1) > 1e-9
    faces = np.arange(3 * real.sum()).reshape(-1, 3)
    return corners[real].reshape(-1, 3), _unit(normals[real]).repeat(3, axis=0), faces


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
