import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from support.core_docks import has, pixels

from corewin_py.qt.features.map import cloud
from corewin_py.qt.widgets.opengl import has_opengl
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.shape import to_number

pytestmark = pytest.mark.slow

SHAPE = (40, 20, 10)
WRITER = "mov.ab #1, [30,15,7]\nmov.ab #1, [4,3,2]\njmp 0"
FAR, NEAR = to_number((30, 15, 7), SHAPE), to_number((5, 3, 2), SHAPE)


@pytest.fixture
def volume(show_core):
    core = show_core(WRITER, rules=Rules.preset("volume"), positions=(0,))
    core.step(5000)
    return core


@pytest.fixture(params=["GLSurface", "FlatSurface"])
def in_cloud(request, volume, monkeypatch):
    if request.param == "FlatSurface":
        monkeypatch.setattr(cloud, "has_opengl", lambda: False)
    elif not has_opengl():
        pytest.skip("needs OpenGL")
    volume.choose(volume.map.controls.volume_view, "Cloud")
    volume.qtbot.waitUntil(volume.map.controls.volume_view.hasFocus)
    volume.settle()
    assert type(volume.map.cloud.surface).__name__ == request.param
    return volume


def ball(core, address):
    """The pixels round the place where a click would find a cell."""
    point = core.map.cloud.position_of(address)
    return pixels(core.map.cloud)[point.y() - 1 : point.y() + 2, point.x() - 1 : point.x() + 2]


def is_blue(picture):
    return bool((picture[..., 2] - picture[..., 0] > 50).any())


def test_layers_lie_side_by_side_with_each_cell_at_its_x_and_y(volume):
    frame = volume.canvas.map_data.frame
    corners = [frame.pixel(to_number((0, 0, z), SHAPE)) for z in range(10)]
    assert len(set(corners)) == 10
    assert frame.pixel(FAR) == (corners[7][0] + 30 * frame.pitch, corners[7][1] + 15 * frame.pitch)
    assert is_blue(volume.tile(FAR))
    volume.click(volume.canvas.viewport(), volume.canvas.position_of(FAR))
    assert "[30,15,7]" in [line.address for line in volume.table.lines]


def test_a_plane_is_one_sheet(show_core):
    shape = (100, 60, 1)
    core = show_core("jmp 0", rules=Rules(shape=shape), positions=(0,))
    frame = core.canvas.map_data.frame
    left, top = frame.pixel(0)
    assert frame.pixel(to_number((99, 59, 0), shape)) == (left + 99 * frame.pitch, top + 59 * frame.pitch)


def test_the_cloud_draws_cells_where_clicks_pick_them_from_any_side(in_cloud):
    core, view = in_cloud, in_cloud.map.cloud
    before = view.position_of(FAR)
    core.drag(view, QPoint(20, 20), QPoint(220, 50))
    view.setFocus()
    core.press(Qt.Key.Key_Left)
    assert view.position_of(FAR) != before and core.session.selection.address is None
    assert is_blue(ball(core, FAR)) and has(ball(core, 2), core.rgb("next"), 110)
    assert core.tip(view, view.position_of(FAR)).startswith("[30,15,7]")
    core.click(view, view.position_of(FAR))
    assert core.session.selection.address == FAR and core.view.shows(FAR)
    core.trigger("zoom_fit")
    assert view.position_of(FAR) == before


def test_a_slice_brings_out_one_plane_and_any_cell_in_it_can_be_picked(in_cloud):
    core, view = in_cloud, in_cloud.map.cloud
    whole = np.abs(ball(core, FAR) - core.rgb("core")).sum()
    core.choose(core.map.controls.axis, "Slice z")
    core.map.controls.place.setFocus()
    for _ in range(2):
        core.press(Qt.Key.Key_Right)
    assert core.map.controls.caption.text() == "z = 2"
    assert is_blue(ball(core, NEAR)) and np.abs(ball(core, FAR) - core.rgb("core")).sum() < whole / 2
    empty = to_number((20, 18, 2), SHAPE)
    core.click(view, view.position_of(empty))
    assert core.session.selection.address == empty


@pytest.mark.parametrize("opengl", [False, True])
def test_a_full_core_leaves_gaps_to_see_through(show_core, monkeypatch, opengl):
    if opengl and not has_opengl():
        pytest.skip("needs OpenGL")
    monkeypatch.setattr(cloud, "has_opengl", lambda: opengl)
    filler = "loop mov.ab #1, >gate\njmp loop\ngate dat 0, 1"
    core = show_core(filler, rules=Rules.preset("volume", early_draw=False), positions=(0,))
    core.step(15_000)
    core.choose(core.map.controls.volume_view, "Cloud")
    core.settle()
    picture = pixels(core.map.cloud)
    y, x = picture.shape[0] // 2, picture.shape[1] // 2
    background = np.abs(picture[y - 20 : y + 20, x - 20 : x + 20] - core.rgb("core")).sum(axis=2) < 12
    assert 0.2 < background.mean() < 0.9


def test_the_cloud_gives_way_to_the_sheet_when_the_rules_become_a_ring(in_cloud):
    assert in_cloud.session.battle.change(paths=(), rules=Rules(), positions=None)
    in_cloud.settle()
    assert in_cloud.canvas.isVisible() and not in_cloud.map.cloud.isVisible()
    assert in_cloud.canvas.map_data.frame.layout.raster.shape is None
