"""What the map shows in each of its tiles."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from corewin_py.base.refusal import Refusal
from corewin_py.debug.state import DebugState
from corewin_py.debug.views import Marker, Survey
from corewin_py.mars.recorded_round import Array, reading


def survey(state: DebugState, first: int, span: int, tiles: int, opcodes: bool) -> Survey:
    if span < 1 or span & (span - 1) or first < 0 or first % span:
        raise Refusal("a tile's span is a power of two, and the first cell a multiple of it")
    shift = span.bit_length() - 1
    touches, cells = reading.tile_touches(state.recorded, first, shift, tiles, locate=opcodes)
    return _describe(state, touches, cells, lambda addresses: (addresses - first) >> shift)


def survey_cells(state: DebugState, addresses: Array, opcodes: bool) -> Survey:
    cells, tile_of_each = np.unique(
        np.ravel(addresses).astype(np.int64) % state.recorded.size, return_inverse=True
    )

    def tile_of(wanted: Array) -> Array:
        if not len(cells):
            return np.full(len(wanted), -1)
        tiles = np.searchsorted(cells, wanted).clip(0, len(cells) - 1)
        return np.where(cells[tiles] == wanted, tiles, -1)

    unique = _describe(
        state, reading.cell_touches(state.recorded, cells), cells if opcodes else None, tile_of
    )
    shape, columns = np.shape(addresses), vars(unique).items()
    return replace(unique, **{name: c[tile_of_each].reshape(shape) for name, c in columns if c is not None})


def _describe(
    state: DebugState, touches: reading.Touches, cells: Array | None, tile_of: Callable[[Array], Array]
) -> Survey:
    """Build the survey of some tiles from their latest touches.

    `cells` has the address whose opcode and origin each tile shows. `tile_of` may give tiles out of range.
    """
    recorded, tiles = state.recorded, len(touches.step)

    def tiles_holding(addresses: Array) -> Array:
        found = tile_of(addresses.astype(np.int64))
        return found.compress((found >= 0) & (found < tiles))

    process = np.full(tiles, -1, np.int16)
    for warrior in range(len(recorded.warriors)):
        process[tiles_holding(recorded.processes(warrior))] = warrior
    markers, trackers = _breakpoints(state, tiles, tile_of)
    return Survey(
        warrior=touches.warrior.astype(np.int16),
        event=touches.event.astype(np.uint8),
        age=recorded.steps - touches.step,
        opcode=None if cells is None else reading.opcodes(recorded, cells).astype(np.uint8),
        process=process,
        breakpoint=markers,
        tracker=trackers,
        origin=None if cells is None else reading.origins(recorded, cells),
    )


def _breakpoints(state: DebugState, tiles: int, tile_of: Callable[[Array], Array]) -> tuple[Array, Array]:
    """Each tile's `Marker` flags, and the id of a tracker in it."""
    markers, trackers = np.zeros(tiles, np.uint8), np.zeros(tiles, np.int32)
    table = state.breakpoints
    shown = {table.binding(each).slot: each for each in table if each.id and each.settings.enabled}
    if not shown:
        return markers, trackers
    slots, addresses = table.round.slots.all_sites()
    kinds, ids = np.zeros((2, max(int(slots.max(initial=0)), *shown) + 1), np.int32)
    for slot, breakpoint in shown.items():
        settings = breakpoint.settings
        kinds[slot] = (
            Marker.TRACKED if settings.tracking else Marker.MOVABLE if settings.movable else Marker.FIXED
        )
        ids[slot] = breakpoint.id
    site_tiles = tile_of(addresses.astype(np.int64))
    site_kinds = kinds[slots] * ((site_tiles >= 0) & (site_tiles < tiles))
    for marker in Marker:
        markers[site_tiles[site_kinds == marker]] |= marker.value
    tracked = site_kinds == Marker.TRACKED
    np.maximum.at(trackers, site_tiles[tracked], ids[slots[tracked]])
    return markers, trackers
