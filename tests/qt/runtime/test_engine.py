import threading
import time
from functools import partial

import pytest
import shiboken6
from PySide6.QtWidgets import QLabel
from support.window import SITTER

from corewin_py.qt.widgets.dock import Dock
from corewin_py.redcode.rules import Rules

ENDLESS = Rules(max_cycles=2**31)


class StepCounter(Dock):
    def __init__(self, name, engine):
        super().__init__(name, name, engine)
        self.set_content(QLabel())
        self.asked = []
        self.shown = None

    def query(self):
        return lambda debugger: self.asked.append(1) or debugger.steps

    def paint_snapshot(self, snapshot, answer):
        self.shown = answer


def test_commands_run_on_the_worker_in_order_and_answer_on_the_ui_thread(make_session, settle):
    session, heard = make_session("dwarf", "imp"), []
    for _ in range(3):
        session.engine.send(
            lambda debugger: (debugger.step(), debugger.steps, threading.current_thread().name)[1:],
            lambda answer: heard.append((*answer, threading.current_thread().name)),
        )
    settle(session)
    assert heard == [(steps, "engine", "MainThread") for steps in (1, 2, 3)]
    assert session.engine.snapshot.status.steps == 3


def test_a_refused_command_is_said_and_changes_nothing(make_session, settle):
    session, said = make_session("dwarf"), []
    session.notices.said.connect(said.append)
    session.engine.send(lambda debugger: debugger.set_cell(0, "frobnicate 1, 2"))
    settle(session)
    assert len(said) == 1 and "frobnicate" in said[0]


def test_a_dock_behind_a_tab_asks_nothing_until_it_is_raised(make_session, settle):
    session = make_session("dwarf")
    back, front = StepCounter("back", session.engine), StepCounter("front", session.engine)
    session.docks.add(back, "bottom")
    session.docks.add(front, "bottom")
    front.reveal()
    settle(session)
    back.asked.clear()
    session.engine.move(lambda debugger: debugger.step(5))
    settle(session)
    assert (front.shown, back.asked) == (5, [])
    back.reveal()
    settle(session)
    assert back.shown == 5


def test_docks_take_turns_in_a_fast_run_and_all_catch_up_when_it_stops(make_session, settle, qtbot):
    session, frames = make_session(SITTER, SITTER, rules=ENDLESS), []
    docks = [StepCounter(f"view{number}", session.engine) for number in range(6)]
    for dock in docks:
        session.docks.add(dock, "views")
    settle(session)
    session.engine.published.connect(frames.append)
    session.engine.run()
    qtbot.waitUntil(lambda: all(dock.shown for dock in docks))
    session.engine.pause()
    settle(session)
    assert {len(frame.answers) for frame in frames if frame.running} == {2}
    assert {dock.shown for dock in docks} == {frames[-1].status.steps}


def test_a_command_is_answered_in_the_middle_of_a_flat_out_run(make_session, look, settle, qtbot):
    session = make_session(SITTER, SITTER, rules=ENDLESS)
    session.engine.run()
    qtbot.waitUntil(lambda: session.engine.snapshot.status.steps > 0)
    first = look(session, lambda debugger: debugger.steps)
    qtbot.waitUntil(lambda: session.engine.snapshot.status.steps > first)
    assert session.engine.running
    session.engine.pause()
    settle(session)
    assert not session.engine.snapshot.running


def test_snapshots_do_not_pile_up_behind_a_busy_window(make_session):
    session, made, answered = make_session(SITTER, SITTER, rules=ENDLESS), [], threading.Semaphore(0)
    session.engine.subscribe("frames", made.append)
    session.engine.run()
    steps = []
    # The UI thread handles no events here, while the engine runs for far longer than a frame.
    while not steps or steps[-1] < 50_000_000:
        session.engine.ask(lambda debugger: (steps.append(debugger.steps), answered.release()), None)
        assert answered.acquire(timeout=400)
    assert len(made) <= 2


def test_a_run_never_outpaces_its_speed(make_session, settle, qtbot):
    session = make_session(SITTER, SITTER)
    session.engine.set_speed(50)
    began = time.perf_counter()
    session.engine.run()
    qtbot.waitUntil(lambda: session.engine.snapshot.status.steps >= 10)
    session.engine.pause()
    settle(session)
    assert session.engine.snapshot.status.steps <= 2 + 50 * (time.perf_counter() - began)


def test_closing_ends_a_long_seek(make_session, qtbot):
    session = make_session(SITTER, SITTER, rules=ENDLESS)
    with qtbot.waitSignal(session.engine.busy):
        session.engine.move(lambda debugger: debugger.seek_cycle(2**31))
    session.close()
    assert "engine" not in [thread.name for thread in threading.enumerate()]


def test_a_reply_to_a_widget_that_is_gone_is_dropped(make_session, settle):
    session, heard = make_session("dwarf"), []

    class Asker(QLabel):
        def hear(self, name, answer):
            heard.append(name)

    askers = {"gone": Asker(), "kept": Asker()}
    for name, asker in askers.items():
        session.engine.ask(lambda debugger: debugger.steps, partial(asker.hear, name))
        session.engine.ask(lambda debugger: debugger.address_of("?"), None, partial(asker.hear, name))
    shiboken6.delete(askers["gone"])
    settle(session)
    assert heard == ["kept", "kept"]


@pytest.mark.parametrize("kind", [ValueError, IndexError])
@pytest.mark.parametrize("place", ["command", "query"])
def test_a_bug_is_logged_and_not_blamed_on_the_user(make_session, settle, qtbot, kind, place):
    def broken(debugger):
        raise kind("oops")

    session, said = make_session("dwarf"), []
    session.notices.said.connect(said.append)
    with qtbot.captureExceptions() as logged:
        session.engine.send(broken) if place == "command" else session.engine.subscribe("key", broken)
        settle(session)
    assert logged[0][0] is kind and "oops" not in said


def test_a_query_made_for_another_battle_is_skipped(make_session, settle):
    session = make_session("dwarf", "imp")
    session.engine.subscribe("second", lambda debugger: debugger.warriors[1].name, any_battle=False)
    settle(session)
    assert session.engine.snapshot.answers == {"second": "Imp"}
    session.battle.remove(1)
    settle(session)
    assert session.engine.snapshot.answers == {}


def test_panels_are_blank_during_a_compile_and_going_back_does_not_wait(
    make_window, settle, look, slow_compiler
):
    session = make_window("dwarf", "imp").session
    session.engine.send(lambda debugger: debugger.add_breakpoint(5))
    docks = [session.docks.find(name) for name in ("inspector", "avatars", "editor")]
    slow_compiler(session)
    assert ["compile" in (dock.empty_text or "") for dock in docks] == [True, True, False]
    session.battle.change(rules=Rules())
    settle(session)
    assert docks[0].empty_text is None and look(session, lambda debugger: len(debugger.breakpoints)) == 1


def test_a_stop_is_forgotten_once_the_debugger_has_moved(make_session, look):
    session = make_session("dwarf")
    session.engine.send(lambda debugger: debugger.add_breakpoint(debugger.positions[0] + 2))
    session.engine.move(lambda debugger: debugger.run())
    assert look(session, lambda debugger: session.engine.current_stop()).reason == "breakpoint"
    assert look(session, lambda debugger: (debugger.step(), session.engine.current_stop())[1]) is None
