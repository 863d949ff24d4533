from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from support.window import LEFT, SITTER

from corewin_py.qt.features.timeline.dock import TimelineDock
from corewin_py.redcode.rules import Rules

COUNTDOWN = ";name <b>Fuse</b>\ndjn 0, #600\ndat 0\n"


def played_out(make_session, settle, *warriors, **placement):
    session = make_session(*warriors, rules=Rules(max_cycles=1000), **placement)
    dock = TimelineDock(session.engine, session.selection, session.theme)
    session.docks.add(dock, "timeline")
    dock.ensure_built()
    session.engine.run()
    settle(session)
    return session, dock.plot


def at(plot, cycle):
    return QPoint(plot.x_of(cycle), 30)


def test_dragging_moves_through_the_round(make_session, settle):
    session, plot = played_out(make_session, settle, SITTER, SITTER)
    QTest.mousePress(plot.viewport(), LEFT, pos=at(plot, 900))
    for cycle in range(900, 299, -50):
        QTest.mouseMove(plot.viewport(), at(plot, cycle))
    QTest.mouseRelease(plot.viewport(), LEFT, pos=at(plot, 300))
    settle(session)
    assert abs(session.engine.snapshot.status.cycle - 300) <= 2
    assert plot.now.value() == session.engine.snapshot.status.cycle


def test_a_death_is_marked_and_a_click_near_it_goes_to_that_very_step(make_session, settle):
    session, plot = played_out(make_session, settle, SITTER, COUNTDOWN)
    end = session.engine.snapshot.status.steps
    QTest.keyClick(plot, Qt.Key.Key_Home)
    settle(session)
    assert session.engine.snapshot.status.steps == 0
    near = at(plot, 600) - QPoint(3, 0)
    assert plot.describe(QPointF(near)).startswith("<b>Fuse</b> died")
    QTest.mouseClick(plot.viewport(), LEFT, pos=near)
    settle(session)
    assert session.engine.snapshot.status.steps == end


def test_my_turns_are_stacked_by_part_with_those_lost_to_the_enemy(make_session, settle):
    stone = "add #4, 3\nmov 2, @2\njmp -2\ndat #0, #0\n"
    stunner = "djn 0, #500\nmov 3, >4\ndjn -1, #8000\njmp 0\njmp 0\ndat 0, 9\n"
    session, plot = played_out(make_session, settle, stone, stunner, positions=(200, 0))
    assert plot.describe(QPointF(at(plot, 300))).endswith("My turns: stone 100%")
    assert plot.describe(QPointF(at(plot, 990))).endswith("My turns: lost to the enemy 100%")
    assert plot.grab().toImage().pixelColor(at(plot, 300)) != plot.grab().toImage().pixelColor(at(plot, 990))
    session.selection.select_warrior(1)
    settle(session)
    assert "lost" not in plot.describe(QPointF(at(plot, 990)))


def test_the_title_owns_up_to_warriors_that_are_not_charted(make_session, settle):
    session, plot = played_out(make_session, settle, *[SITTER] * 17)
    dock = session.docks.find("timeline")
    assert dock.windowTitle() == "Timeline: the first 16 of 17 warriors"
    assert dock.toggleViewAction().text() == "Timeline"
    session.battle.change(paths=session.battle.paths[:2])
    settle(session)
    assert dock.windowTitle() == "Timeline: processes, and my turns by part"
    assert sum(curve.isVisible() for curve in plot.curves) == 2
