"""A warrior's parts in the Warriors panel, the core views and the map."""

import numpy as np

from corewin_py.anatomy.model import PartKind
from corewin_py.qt.features.map.dock import COLOUR_BY
from corewin_py.qt.features.map.palette import PART_COLOURS, UNTOUCHED, MapStyle, Palette, kind
from corewin_py.qt.features.warriors import FAMILY
from corewin_py.qt.widgets.cell_tooltip import cell_tooltip


def test_copies_have_the_part_of_their_original(qtbot, make_window, settle, look):
    session = make_window("dwarf", "imp", positions=(0, 4000)).session
    session.settings.set(COLOUR_BY, "part")
    qtbot.waitUntil(lambda: session.anatomies.are_ready(session.battle.match), timeout=120_000)
    session.engine.move(lambda debugger: debugger.seek_cycle(100))
    settle(session)

    warriors, legend = session.docks.find("warriors"), session.docks.find("map").legend
    qtbot.waitUntil(lambda: [each.text for each in legend.entries[:3]] == ["stone", "imp", "no part"])
    warriors.reveal()
    qtbot.waitUntil(lambda: warriors.description.text() == "A stone")
    assert [warriors.model.index(row, FAMILY).data() for row in (0, 1)] == ["stone", "imp"]

    anatomies = session.anatomies.of(session.battle.match)
    table = session.docks.find("coreview-2").table
    qtbot.waitUntil(lambda: table.marks.anatomies is anatomies and table.cell(4099) is not None)
    assert anatomies.part(table.cell(4099).origin).kind is PartKind.IMP
    assert "Part of Imp's imp" in look(
        session, lambda debugger: cell_tooltip(4050, 1, True, anatomies, debugger)
    )

    survey, status = look(session, lambda debugger: (debugger.survey(0, 1, 8000, True), debugger.status()))
    palette = Palette(session.theme, MapStyle("part"), 2, anatomies)
    kinds = palette.kinds(survey, status, np.zeros(0, int))
    colours = kinds // kind(1, 0, shade=0)
    assert set(colours[4000:4100]) == {PART_COLOURS[PartKind.IMP]}
    assert set(colours[20:100]) == {PART_COLOURS[PartKind.STONE], UNTOUCHED}
