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
