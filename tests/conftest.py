"""What every test gets: repeatable Hypothesis runs, a Qt platform, and a home that is not the user's."""

import faulthandler
import os
import sys

import pytest
from _pytest.faulthandler import fault_handler_stderr_fd_key
from hypothesis import HealthCheck, settings
from platformdirs import user_cache_path
from PySide6.QtCore import QCoreApplication, QSettings, Qt

# No deadline: the first example may have to wait for the kernel to compile.
settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
# For a hunt: pytest --hypothesis-profile=thorough
settings.register_profile("thorough", settings.get_profile("quick"), derandomize=False, max_examples=5000)
settings.load_profile("quick")

# On Windows the offscreen platform has no fonts.
os.environ.setdefault("QT_QPA_PLATFORM", "windows" if sys.platform == "win32" else "offscreen")
# Without this, floating a dock that holds an OpenGL view crashes.
QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
# A test cannot answer the system's own dialogs.
QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
# The registry and macOS's preferences cannot be moved; files can.
QSettings.setDefaultFormat(QSettings.Format.IniFormat)

# platformdirs reads the XDG names on Linux and macOS, and the others on Windows.
USER_FOLDERS = {
    "XDG_CONFIG_HOME": "config",
    "XDG_DATA_HOME": "data",
    "XDG_STATE_HOME": "state",
    "WIN_PD_OVERRIDE_APPDATA": "roaming",
    "WIN_PD_OVERRIDE_LOCAL_APPDATA": "local",
}
# The compiled kernel stays where it is, although on Windows it lies among the local data that is moved.
os.environ.setdefault("COREWIN_CACHE_DIR", str(user_cache_path("corewin-py", appauthor=False)))


def move_home(home, patch):
    for variable, folder in USER_FOLDERS.items():
        patch.setenv(variable, str(home / folder))
    for settings_format in (QSettings.Format.IniFormat, QSettings.Format.NativeFormat):
        QSettings.setPath(settings_format, QSettings.Scope.UserScope, str(home / "config"))


@pytest.fixture(scope="session", autouse=True)
def session_home(tmp_path_factory):
    """Covers the fixtures that outlive a test."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        move_home(home, patch)
        yield home


@pytest.fixture(autouse=True)
def user_home(tmp_path_factory, monkeypatch):
    """Empty settings, data and state for each test and its child processes."""
    home = tmp_path_factory.mktemp("home")
    move_home(home, monkeypatch)
    return home


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_teardown(item):
    """pytest cancels its own timeout when a test fails, which is when a teardown is likeliest to hang."""
    if not item.config.getoption("usepdb"):
        seconds, stderr = (
            item.config.getini("faulthandler_timeout"),
            item.config.stash[fault_handler_stderr_fd_key],
        )
        faulthandler.dump_traceback_later(float(seconds), exit=True, file=stderr)


def pytest_itemcollected(item):
    if "make_window" in item.fixturenames:  # Building the whole window takes half a second.
        item.add_marker(pytest.mark.slow)
