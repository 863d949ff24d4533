import numpy as np
import pytest

from corewin_py.avatars.body import Kind
from corewin_py.avatars.frame import Instances
from corewin_py.avatars.heads import Mood, head
from corewin_py.avatars.models import (
    DAMAGE_MARKS,
    EMPTY_HEAD,
    HUSK,
    LEG,
    LIMBS,
    PYLON,
    SEGMENTS,
    SPINE,
    WRECK,
)
from corewin_py.avatars.primitives import MAIN, Model, ball
from corewin_py.qt.features.avatars.meshes import merged

MODELS = (
    *SEGMENTS.values(),
    *LIMBS.values(),
    *DAMAGE_MARKS.values(),
    WRECK,
    HUSK,
    EMPTY_HEAD,
    LEG,
    PYLON,
    SPINE,
)
HEADS = tuple(head(kind, mood) for kind in Kind for mood in Mood)


def mesh_of(model, scale):
    instances = Instances((model,), np.zeros((1, 3)), np.identity(3)[None], np.ones((1, 3)), np.zeros(1))
    return merged(instances, scale)


def test_a_small_mesh_leaves_out_what_is_buried_and_nothing_else():
    def triangles(*primitives):
        return len(mesh_of(Model(primitives), 4)[1])

    large, within, apart = ball(0, 0, 0, 1, MAIN), ball(0.1, 0, 0, 0.3, MAIN), ball(3, 0, 0, 0.3, MAIN)
    assert triangles(large, within) == triangles(within, large) == triangles(large)
    assert triangles(large, apart) == triangles(large) + triangles(apart)


@pytest.mark.parametrize("scale", [4, 60])
def test_triangles_face_outwards_so_that_culling_leaves_no_holes(scale):
    for model in (*MODELS, *HEADS):
        vertices, triangles = mesh_of(model, scale)
        assert np.isfinite(vertices).all()
        corners = vertices[triangles.reshape(-1, 3)]
        faces = np.cross(corners[:, 1, :3] - corners[:, 0, :3], corners[:, 2, :3] - corners[:, 0, :3])
        areas, outwards = (
            np.linalg.norm(faces, axis=1),
            (faces * corners[:, :, 3:6].sum(axis=1)).sum(axis=1) > 0,
        )
        assert areas[outwards].sum() > 0.95 * areas.sum()
