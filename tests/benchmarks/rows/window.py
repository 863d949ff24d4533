"""The rows for the window, until the answer is on show. With no display, set QT_QPA_PLATFORM=offscreen."""

import tempfile
import threading
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from rows.fields import TUNABLE
from rows.row import DUELS, LARGE, row, seconds
from support.bench_home import open_window, wait

from corewin_py.qt.features.tournament.feature import Tournaments


def _until_idle(session, work):
    def is_busy():
        return (
            session.engine.running
            or not session.idle
            or any(each.name == "job" for each in threading.enumerate())
        )

    def work_and_wait():
        work()
        wait(0.01)
        while is_busy():
            wait(0.01)

    return seconds(work_and_wait), 1


@contextmanager
def _tuning(field, mine=None):
    with open_window(mine or field.mine, field.opponents[0], rules=field.rules) as window:
        session = window.session
        _until_idle(session, lambda: session.tuning.choose_opponents(map(Path, field.opponents)))
        yield session


def _score(field, session):
    plan = replace(session.tuning.challenge, rounds=field.rounds, seed=1)
    return _until_idle(session, lambda: session.findChild(Tournaments).start(plan))


def _reveal(session, name):
    return _until_idle(session, session.docks.find(name).reveal)


def _in_debugger(field, *actions):
    """The last of some actions, at full speed."""
    with open_window(*field.battles[0], rules=field.rules) as window:
        window.session.engine.set_speed(None)
        return [_until_idle(window.session, window.session.actions[name].trigger) for name in actions][-1]


@row(sizes=LARGE)
def run(field):
    yield _in_debugger(field, "step", "run")


@row(sizes=LARGE, warms_up=False)
def back(field):
    yield _in_debugger(field, "run", "back")


@row(kinds=DUELS, warms_up=False)
def score(field):
    with _tuning(field) as session:
        sample = _score(field, session)
    yield sample


@row(kinds=DUELS, warms_up=False)
def analyse(field):
    with _tuning(field) as session:
        _score(field, session)
        sample = _reveal(session, "losses")
    yield sample


@row(kinds=DUELS, sizes=LARGE, warms_up=False)
def check(field):
    """Reloading an edited warrior, which is then checked."""
    with _tuning(field) as session:
        _reveal(session, "check")
        session.documents.replace_text(
            session.tuning.warrior, field.warriors[field.opponents[-1]].source + "\n"
        )
        sample = _until_idle(session, session.actions["reload"].trigger)
    yield sample


@row(kinds=DUELS, sizes=LARGE, warms_up=False)
def compare(field):
    """Scoring a new version with Versions on show."""
    with _tuning(field) as session:
        _score(field, session)
        _reveal(session, "versions")
        session.documents.replace_text(session.tuning.warrior, TUNABLE)
        sample = _score(field, session)
    yield sample


@row(kinds=DUELS, sizes=LARGE, warms_up=False)
def optimise(field):
    """Most of this is the final scoring, whose rounds the window chooses."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "tunable.red")).write_text(TUNABLE)
        with _tuning(field, path) as session:
            session.settings.set("optimiser/unit", "rounds")
            session.settings.set("optimiser/rounds", max(200, 4 * field.rounds * len(field.opponents)))
            _reveal(session, "optimiser")
            panel = session.docks.find("optimiser").panel
            sample = _until_idle(session, panel.start.click)
            assert panel.report.verdict
    yield sample
