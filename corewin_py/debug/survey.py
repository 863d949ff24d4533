"""What the map shows in each of its tiles."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from corewin_py.debug.breakpoints.table import BreakpointTable
from corewin_py.debug.looks import processes
from corewin_py.debug.views import Marker, Survey
from corewin_py.mars.encoding import CODE_MASK, OPCODE_SHIFT, TOUCH_MASK, step_of, warrior_of
from corewin_py.mars.layout import Array
from corewin_py.redcode import Refusal


def survey(table: BreakpointTable, first: int, span: int, tiles: int, opcodes: bool) -> Survey:
    if span < 1 or span & span - 1 or first < 0 or first % span:
        raise Refusal("a tile's span is a power of two, and the first cell a multiple of it")
    shift = span.bit_length() - 1
    stamps, where = table.played.survey(first, shift, tiles, opcodes)
    cells = np.minimum(where, table.played.size - 1) if opcodes else None
    return _describe(table, stamps, cells, lambda addresses: addresses - first >> shift)


def survey_cells(table: BreakpointTable, addresses: Array, opcodes: bool) -> Survey:
    cells, tile_of_each = np.unique(np.ravel(addresses) % table.played.size, return_inverse=True)

    def tile_of(wanted: Array) -> Array:
        tiles = np.searchsorted(cells, wanted).clip(0, len(cells) - 1)
        return np.where(cells[tiles] == wanted, tiles, -1) if len(cells) else wanted * 0 - 1

    unique = _describe(table, table.played.survey_cells(cells), cells if opcodes else None, tile_of)
    columns = {name: column for name, column in vars(unique).items() if column is not None}
    return replace(
        unique, **{name: c[tile_of_each].reshape(np.shape(addresses)) for name, c in columns.items()}
    )


def _describe(
    table: BreakpointTable, stamps: Array, where: Array | None, tile_of: Callable[[Array], Array]
) -> Survey:
    played, tiles = table.played, len(stamps)

    def tiles_holding(addresses: Array) -> Array:
        found = tile_of(addresses.astype(np.int64))
        return found.compress((found >= 0) & (found < tiles))

    process, markers = np.full(tiles, -1, np.int16), np.zeros(tiles, np.uint8)
    for warrior in range(len(played.warriors)):
        process[tiles_holding(processes(played, warrior))] = warrior
    kinds, stands = np.zeros(len(played.records.breakpoints), np.uint8), played.sites()
    for number, breakpoint in table.numbered.items():
        settings = breakpoint.settings
        if breakpoint.id and settings.enabled:
            kinds[number] = (
                Marker.TRACKED if settings.tracking else Marker.MOVABLE if settings.movable else Marker.FIXED
            )
    kind_of_each = kinds[stands["breakpoint"]]
    for marker in Marker:
        markers[tiles_holding(stands["address"][kind_of_each == marker])] |= marker.value
    words = None if where is None else played.machine.core["word"][where]
    return Survey(
        warrior=np.where(stamps > 0, warrior_of(stamps), -1).astype(np.int16),
        event=(stamps & TOUCH_MASK).astype(np.uint8),
        age=played.steps - step_of(stamps),
        opcode=None if words is None else ((words & CODE_MASK) >> OPCODE_SHIFT).astype(np.uint8),
        process=process,
        breakpoint=markers,
    )
