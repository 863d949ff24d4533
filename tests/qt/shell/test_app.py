"""The program as a process of its own."""

import os
import signal
import subprocess
import sys
import textwrap

import psutil
import pytest
from support.scripts import OWN_SETTINGS

from corewin_py.mars.native import cache
from corewin_py.mars.native.build import build, missing
from corewin_py.mars.native.variants import Job, Variant, variants_for
from corewin_py.redcode.rules import Rules

pytestmark = pytest.mark.slow

# Starts the real program, and calls `when_shown(window)` once it shows and has assembled its warriors.
SCRIPT = """
import sys
from corewin_py import Rules

shown_with = []

def when_shown(window):
    engine = window.session.engine
{body}

if __name__ == "__main__":
    from PySide6.QtCore import QTimer
    from corewin_py.qt.shell import app, window

    def show_event(self, event):
        shown_with.extend(sys.modules)
        QTimer.singleShot(0, lambda: self.session.battle.after_reload(lambda: when_shown(self)))

    window.Window.showEvent = show_event
    sys.exit(app.run(["imp", "imp"], Rules(max_cycles=2**31, early_draw=False)))
"""


@pytest.fixture
def start(tmp_path):
    programs = []

    def launch(body, **environment):
        script = tmp_path / "program.py"
        script.write_text(OWN_SETTINGS + SCRIPT.format(body=textwrap.indent(textwrap.dedent(body), "    ")))
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        programs.append(subprocess.Popen([sys.executable, script], env=os.environ | environment, **pipes))
        return programs[-1]

    yield launch
    for program in programs:
        program.kill()
        program.communicate()


def test_closing_in_the_middle_of_a_run_exits_cleanly(start):
    program = start("""
        engine.set_speed(None)
        engine.run()
        engine.published.connect(lambda snapshot: snapshot.status.steps > 10**6 and window.close())
    """)
    _, errors = program.communicate()
    assert program.returncode == 0 and "Traceback" not in errors


def test_the_window_works_while_the_kernel_compiles_and_closes_without_waiting(start, tmp_path):
    program = start(
        """
        import psutil

        def look():
            if (children := psutil.Process().children()) and window.status_line.busy_bar.isVisible():
                print(children[0].pid, engine.snapshot, window.status_line.message.text(), flush=True)
                window.close()
            else:
                QTimer.singleShot(20, look)
        look()
        """,
        COREWIN_CACHE_DIR=str(tmp_path / "cache"),
    )
    output, errors = program.communicate()
    compiler, snapshot, message = output.split(maxsplit=2)
    psutil.Process(int(compiler)).kill()  # It was left to finish, for the next start.
    assert snapshot == "None" and message.startswith("Compiling")
    assert program.returncode == 0 and "Traceback" not in errors


def test_a_battle_runs_on_the_general_loop_while_the_rest_compiles_until_the_window_closes(
    start, tmp_path, monkeypatch
):
    general = [*variants_for(Job.DEBUG, Rules()), *variants_for(Job.TRACE, Rules())]
    build(general)
    codes = {variant: cache.read(cache.folder(), variant) for variant in general}
    monkeypatch.setenv(cache.FOLDER_VARIABLE, str(tmp_path / "cache"))
    for variant, code in codes.items():
        cache.write(cache.folder(), variant, code)
    program = start("""
        import psutil

        def check(snapshot):
            if snapshot.status.steps > 10**6:
                (child,) = psutil.Process().children()
                print(child.pid, child.nice() != psutil.Process().nice() or child.nice() == 19, flush=True)
                window.close()

        engine.set_speed(None)
        engine.run()
        engine.published.connect(check)
    """)
    compiler, low_priority = program.communicate()[0].split()
    assert low_priority == "True" and not psutil.pid_exists(int(compiler))
    assert missing([Variant(Job.FAST_DEBUG)])


def test_the_window_appears_without_the_slow_modules(start):
    program = start("print(*shown_with, flush=True); window.close()")
    modules = set(program.communicate()[0].split())
    slow = {"numba", "pyqtgraph", "OpenGL", "qtawesome", "dask", "sqlite3", "llvmlite"}
    slow |= {"corewin_py.avatars.scene", "corewin_py.debug.debugger", "corewin_py.mars.play"}
    assert "PySide6.QtWidgets" in modules and not slow & modules


def test_garbage_is_collected_on_the_ui_thread_alone(start):
    program = start("""
        import threading

        class Litter:
            def __del__(self):
                print(threading.current_thread().name, flush=True)
                QTimer.singleShot(0, window, window.close)

        def drop(debugger):
            litter = Litter()
            litter.cycle = litter
            del litter
            window.kept = [[] for _ in range(100_000)]

        engine.after_snapshot(lambda: engine.ask(drop, None))
    """)
    assert program.communicate()[0].split() == ["MainThread"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_ends_it(start):
    program = start("print('shown', flush=True)")
    assert program.stdout.readline() == "shown\n"
    program.send_signal(signal.SIGINT)
    _, errors = program.communicate()
    assert program.returncode == 130 and "Traceback" not in errors
