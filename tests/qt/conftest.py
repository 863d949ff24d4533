"""Real sessions and windows. A test fails if it leaves a thread behind."""

import gc
import threading
import time
from pathlib import Path

import pytest
import shiboken6
from PySide6.QtCore import QCoreApplication, QEvent, QObject
from PySide6.QtWidgets import QMainWindow

from corewin_py.mars.cancel import Cancelled
from corewin_py.qt.runtime import worker
from corewin_py.qt.session import Session
from corewin_py.qt.shell.app import collect_on_ui_thread
from corewin_py.qt.shell.window import Window
from corewin_py.qt.state.battle import NewBattle, warrior_path
from corewin_py.redcode.library import bundled_paths
from corewin_py.redcode.rules import Rules

# Long enough for a kernel to compile on a busy machine.
PATIENCE_MS = 400_000


@pytest.fixture(autouse=True)
def garbage_collection(qapp):
    """As in the real program, only the UI thread collects garbage."""
    owner = QObject()
    collect_on_ui_thread(owner)
    yield
    shiboken6.delete(owner)
    gc.enable()


@pytest.fixture(autouse=True)
def no_leaked_thread():
    before = set(threading.enumerate())
    yield
    for thread in set(threading.enumerate()) - before:
        if not isinstance(thread, threading._DummyThread):
            thread.join(2)
            assert not thread.is_alive(), f"the thread {thread.name} was left running"


@pytest.fixture
def settle(qtbot):
    """Wait until the engine has nothing left to do, and the docks have its last snapshot."""

    def wait(session):
        def quiet():
            QCoreApplication.processEvents()
            return session.idle

        if not quiet():
            qtbot.waitUntil(quiet, timeout=PATIENCE_MS)

    return wait


@pytest.fixture
def look(qtbot):
    """Ask the debugger something, on the worker."""

    def ask(session, query):
        answers = []
        session.engine.ask(query, answers.append, answers.append)
        qtbot.waitUntil(lambda: bool(answers), timeout=PATIENCE_MS)
        if isinstance(answers[0], ValueError):
            raise answers[0]
        return answers[0]

    return ask


@pytest.fixture
def start_session(qtbot, settle, tmp_path, no_leaked_thread):
    """Show a session's window on a battle, flat out, and close it without questions after the test."""
    sessions = []

    def as_path(warrior, number):
        if isinstance(warrior, Path) or warrior in bundled_paths():
            return warrior_path(warrior)
        path = tmp_path / f"warrior{number}.red"
        path.write_text(warrior, encoding="utf-8")
        return path.resolve()

    def start(session, warriors=None, rules=None, positions=None, rounds=1, seed=1):
        sessions.append(session)
        session.engine.set_speed(None)
        session.window.resize(1366, 768)
        session.window.show()
        qtbot.waitExposed(session.window)
        session.window.activateWindow()
        if warriors is not None:
            paths = [as_path(warrior, number) for number, warrior in enumerate(warriors, 1)]
            placing = {"seed": seed} if positions is None else {"seed": None, "positions": tuple(positions)}
            setup = {"paths": paths, "rules": rules or Rules(), "rounds": rounds, **placing}
            new, started = NewBattle(session.battle.own.setup.changed(**setup)), []
            session.battle.request_start(lambda builder: new, started.append)
            settle(session)
            assert started
        return session

    yield start
    for session in sessions:
        session.close()
        session.window.close()
        session.window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def make_session(start_session):
    """A real engine in a bare window. Warriors are bundled names, paths or Redcode."""
    return lambda *warriors, **setup: start_session(Session(QMainWindow()), warriors, **setup)


@pytest.fixture
def make_window(start_session):
    """The whole product."""
    return lambda *warriors, **setup: start_session(Window().session, warriors, **setup).window


@pytest.fixture
def launch(start_session, settle):
    """Start the program as its command does."""

    def start(*files, rules=None):
        window = Window()
        window.start([str(each) for each in files], rules)
        settle(start_session(window.session))
        return window

    return start


@pytest.fixture
def slow_compiler(monkeypatch, qtbot):
    """Changes a session's rules to some whose compile never ends."""

    def wait(variants, cancelled):
        while not cancelled():
            time.sleep(0.005)
        raise Cancelled

    def change_rules(session):
        compiled = worker.missing
        monkeypatch.setattr(
            worker, "missing", lambda wanted: [each for each in wanted if each.limits] or compiled(wanted)
        )
        monkeypatch.setattr(worker, "build", wait)
        with qtbot.waitSignal(session.engine.compiling):
            assert session.battle.change(rules=session.battle.rules.replace(read_limit=800))

    return change_rules
