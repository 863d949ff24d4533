"""The arithmetic of the map, with no window."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corewin_py.qt.features.map.camera import MAX_SINGLE_CELLS, Camera
from corewin_py.qt.features.map.glyphs import Glyph, atlas
from corewin_py.qt.widgets.raster import Raster

pytestmark = pytest.mark.slow

rings = st.builds(Raster, st.integers(16, 3000) | st.integers(16, 2**27) | st.sampled_from([8000, 2**27]))
shapes = st.tuples(st.integers(1, 70), st.integers(1, 70), st.integers(1, 40))
volumes = shapes.map(lambda shape: Raster(shape[0] * shape[1] * shape[2], shape))
cameras = st.builds(
    Camera,
    width=st.integers(64, 2000),
    height=st.integers(48, 1200),
    ratio=st.sampled_from([1, 1.25, 2]),
    row_width=st.sampled_from([0, 0, 1, 4, 100, 2365, 10**6]),
)


@given(rings | volumes, cameras)
@settings(max_examples=120)
def test_the_whole_core_shows_at_any_size_in_a_bounded_number_of_tiles(raster, camera):
    frame = camera.frame(raster)
    assert np.array_equal(np.sort(frame.addresses), np.arange(0, raster.size, frame.layout.span))
    assert len(frame.addresses) <= MAX_SINGLE_CELLS
    assert frame.pitch >= 1
    x, y = frame.pixel(frame.addresses)
    assert x.min() >= 0 and x.max() + frame.pitch <= camera.width
    assert y.min() >= 0 and y.max() + frame.pitch <= camera.height
    assert np.array_equal(frame.tile_indexes(frame.addresses), np.arange(len(frame.addresses)))


@given(rings | volumes, cameras, st.integers(0, 2**27))
@settings(max_examples=60)
def test_zooming_reaches_any_cell_and_keeps_it_in_the_middle(raster, camera, address):
    address %= raster.size
    camera = camera.centred_on(address)
    for zoom in range(1, len(camera.levels(raster))):
        frame = replace(camera, zoom=zoom).frame(raster)
        assert len(frame.addresses) <= 2 * MAX_SINGLE_CELLS
        assert len(frame.tile_indexes(np.array([address]))) == 1
        assert frame.address_at(*frame.centre(address)) == address - address % frame.layout.span
    deepest = camera.zoomed(raster, 99).frame(raster)
    assert deepest.layout.span == 1 and deepest.pitch >= 48


@given(volumes, st.integers(0, 10**6), st.integers(1, 200))
def test_a_volume_is_listed_along_x_and_its_runs_cover_the_same_cells(raster, first, count):
    indexes = np.arange(first, first + count)
    addresses = raster.address(indexes)
    assert np.array_equal(raster.point(addresses)[0], indexes % raster.shape[0])
    assert np.array_equal(raster.index(addresses), indexes % raster.size)
    runs = [
        (start + step) % raster.size for start, length in raster.runs(first, count) for step in range(length)
    ]
    assert runs == addresses.tolist()


@pytest.mark.parametrize("row_width", [4, 100, 2365])
def test_cells_a_row_width_apart_stand_one_above_the_other(row_width):
    frame = Camera(520, 300, row_width=row_width).frame(Raster(8000))
    (x, y), (x_below, y_below) = frame.pixel(3), frame.pixel(3 + row_width)
    assert (frame.layout.span, x_below, y_below) == (1, x, y + frame.pitch)


def test_the_glyphs_are_corewins_at_four_pixels():
    def drawn(glyph):
        return ["".join(".#"[int(pixel)] for pixel in row[:3]) for row in atlas(4).strokes[glyph][:3]]

    assert drawn(Glyph.SQUARE) == ["###", "###", "###"]
    assert drawn(Glyph.CROSS) == ["#.#", ".#.", "#.#"]
    assert drawn(Glyph.PLUS) == [".#.", "###", ".#."]
    assert drawn(Glyph.MINUS) == ["...", "###", "..."]
    assert drawn(Glyph.DOT) == ["...", ".#.", "..."]


def test_from_four_pixels_up_no_two_glyphs_look_alike():
    for pitch in range(4, 129):
        shapes = atlas(pitch)
        assert len({(shapes.strokes[glyph] - shapes.centre_dots[glyph]).tobytes() for glyph in Glyph}) == len(
            Glyph
        )
