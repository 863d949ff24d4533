import gc

from PySide6.QtWidgets import QTabBar
from support.window import press


def test_only_the_panel_with_the_focus_is_outlined(make_window):
    window = make_window("imp", "dwarf")
    accent, seen = window.session.theme.colour("accent"), []
    for _ in range(4):
        press(window, "F6")
        docks = [dock for dock in window.session.docks.all if dock.on_screen]
        (outlined,) = (dock for dock in docks if dock.widget().grab().toImage().pixelColor(0, 9) == accent)
        assert outlined.isAncestorOf(window.focusWidget())
        seen.append(outlined)
    assert len(set(seen)) == 4


def test_the_tab_bars_that_qt_discards_are_let_go(make_window, settle):
    session = make_window("imp", "dwarf").session

    def tab_bars_after_filling():
        for _ in range(6):
            session.docks.maximise(session.docks.find("map"))
            settle(session)
        gc.collect()
        return sum(type(each) is QTabBar for each in gc.get_objects())

    before = tab_bars_after_filling()
    # A leak keeps six more. Without one, each of the two in use may have a predecessor yet to be deleted.
    assert tab_bars_after_filling() <= before + 2
