"""The Watch panel's query and commands. They run on the engine's thread."""

from __future__ import annotations

from typing import TYPE_CHECKING

from corewin_py.base.refusal import Refusal
from corewin_py.debug.stop import Stop
from corewin_py.debug.views import Watch
from corewin_py.qt.features.watch.watches import Watched
from corewin_py.qt.state.commands import Target
from corewin_py.qt.widgets.errors import reason
from corewin_py.qt.widgets.raster import raster_of

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

# A watch's value, or why it has none.
Readings = dict[Watched, Watch | str]


def read_watch(watched: Watched, debugger: Debugger) -> Watch:
    warrior = watched.find_warrior([each.name for each in debugger.warriors])
    return debugger.watch(watched.expression, warrior)


def read_watches(items: tuple[Watched, ...], debugger: Debugger) -> Readings:
    readings: Readings = {}
    for watched in items:
        try:
            readings[watched] = read_watch(watched, debugger)
        except Refusal as error:
            readings[watched] = reason(error)
    return readings


def expression_for(target: Target, mine: int, debugger: Debugger) -> tuple[str, int]:
    """An expression for the selected line or cell, and the warrior whose names it uses.

    It follows the live copy, unless the selected cell is another copy.
    """
    if target.source is not None:
        return debugger.expression_for_line(*target.source), target.source[0]
    address = target.cells(debugger)[0]
    source = debugger.source_line(address)
    warrior = source.warrior if source else mine
    for live in (True, False):
        expression = debugger.expression_for(address, live)
        if source and debugger.address_of(expression, warrior=warrior) == address:
            return expression, warrior
    return raster_of(debugger).text(address), warrior


def run_until_near(watched: Watched, field: str, cells: int, debugger: Debugger) -> Stop:
    """Run until a watched pointer comes within `cells` of its warrior's code, leaving a breakpoint for that.

    A round that is over is played again from its start.
    """
    if debugger.outcome:
        debugger.seek(0)
    address = read_watch(watched, debugger).address
    if address is None:
        raise Refusal(f"{watched.expression} is a number, not a cell")
    *older, new = (*debugger.breakpoints, debugger.add_distance_breakpoint(address, field, cells))
    if any((each.settings, each.state().address) == (new.settings, new.state().address) for each in older):
        debugger.remove_breakpoint(new)
    return debugger.run()
