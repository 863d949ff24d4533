import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from support.core_docks import BOMBER, LEFT, SITTER, has, pixels, place_of

from corewin_py.qt.features.running import Running

pytestmark = pytest.mark.slow


def marker(core, address):
    return core.table.viewport(), place_of(core.table, address, "marker")


def marker_pixels(core, address):
    point = marker(core, address)[1]
    return pixels(core.table.viewport())[point.y() - 7 : point.y() + 8, : int(core.table.columns.address)]


def standing(core, address):
    return core.look(lambda debugger: [each.state() for each in debugger.breakpoints_at(address)])


def test_clicks_cycle_none_fixed_movable(show_core):
    core = show_core()
    seen, inked = [], []
    for _ in range(3):
        core.click(*marker(core, 102))
        seen.append([each.settings.movable for each in standing(core, 102)])
        inked.append((marker_pixels(core, 102) == core.rgb("accent")).all(axis=-1).sum())
    assert seen[:2] == [[False], [True]]
    assert inked[0] > inked[1] > inked[2] == 0
    core.qtbot.waitUntil(lambda: not standing(core, 102))


def test_space_cycles_too_and_leaves_tracking_alone(show_core):
    core = show_core()
    core.do(lambda debugger: debugger.track(103))
    core.click(core.table.viewport(), place_of(core.table, 103))
    counts = []
    for _ in range(3):
        core.press(Qt.Key.Key_Space)
        counts.append(len(standing(core, 103)))
    assert counts == [2, 2, 1] and standing(core, 103)[0].settings.tracking


def test_clicking_off_a_copy_leaves_the_others(show_core):
    core = show_core()
    core.do(lambda debugger: debugger.add_breakpoint(103, movable=True))
    core.step(6)
    core.click(*marker(core, 107))
    core.qtbot.waitUntil(lambda: not standing(core, 107))
    assert standing(core, 103)


def test_a_run_straight_after_the_click_that_removes_does_not_halt(show_core):
    core = show_core(BOMBER, positions=(100,))
    core.do(lambda debugger: debugger.add_breakpoint(102, movable=True))
    Running(core.session)
    core.click(*marker(core, 102))
    core.press(Qt.Key.Key_F5)
    assert core.session.engine.snapshot.stop.reason == "draw"


@pytest.mark.parametrize("settings", [{}, {"movable": True}, {"frequency": 3}])
def test_a_double_click_edits_the_breakpoint_as_it_was(show_core, settings):
    core = show_core()
    core.do(lambda debugger: debugger.add_breakpoint(102, **settings))
    core.step(60)
    before = standing(core, 102)
    with core.qtbot.waitSignal(core.session.selection.edit_breakpoint) as asked:
        core.double_click(*marker(core, 102))
    core.qtbot.wait(QApplication.doubleClickInterval() + 50)
    assert asked.args == [before[0].id] and standing(core, 102) == before and before[0].hits == 10


def test_a_double_click_on_no_marker_offers_a_new_breakpoint(show_core):
    core = show_core()
    with core.qtbot.waitSignal(core.session.selection.new_breakpoint) as asked:
        core.double_click(*marker(core, 102))
    assert asked.args == [102, 1] and not standing(core, 102)


def test_the_breakpoint_that_halted_is_brought_into_sight_and_is_red(show_core):
    core = show_core()
    core.do(lambda debugger: [debugger.add_breakpoint(address, ["write"]) for address in (1003, 1004)])
    core.run()
    core.qtbot.waitUntil(lambda: core.view.shows(1003))
    core.settle()
    assert has(marker_pixels(core, 1003), core.rgb("next"))
    assert has(marker_pixels(core, 1004), core.rgb("accent")) and not has(
        marker_pixels(core, 1004), core.rgb("next")
    )


def test_keys_and_the_context_menu_act_on_the_selected_cell(make_window, settle, look, qtbot):
    session = make_window(BOMBER, SITTER, positions=(100, 4002)).session
    view = session.docks.find("coreview-1")
    table = view.table
    qtbot.waitUntil(session.window.isActiveWindow)

    def from_menu(address, action):
        point = place_of(table, address)
        QTest.mouseClick(table.viewport(), Qt.MouseButton.RightButton, pos=point)
        if not view.menu.isVisible():
            reason = QContextMenuEvent.Reason.Mouse
            QApplication.sendEvent(
                table.viewport(), QContextMenuEvent(reason, point, table.mapToGlobal(point))
            )
        QTest.mouseClick(view.menu, LEFT, pos=view.menu.actionGeometry(session.actions[action]).center())
        settle(session)

    QTest.mouseClick(table.viewport(), LEFT, pos=place_of(table, 102))
    QTest.keyClick(table, Qt.Key.Key_F4)
    settle(session)
    assert session.engine.snapshot.status.warriors[0].next_address == 102
    QTest.keyClick(table, Qt.Key.Key_F9)
    QTest.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    settle(session)
    assert QApplication.clipboard().text() == "JMP.B $-2, $0\n"
    from_menu(103, "track")
    set_at = look(
        session, lambda debugger: [(b.addresses[0], b.settings.tracking) for b in debugger.breakpoints]
    )
    assert set_at == [(102, False), (103, True)]
    session.docks.find("pspace").raise_()
    from_menu(102, "show_breakpoints")
    assert session.docks.find("breakpoints").on_screen
