"""Sets CoreWin-py up in .venv, then opens its window or runs its tests.

python3 packaging/start.py [ARGUMENT...]        as `corewin [ARGUMENT...]`
python3 packaging/start.py test [ARGUMENT...]   as `pytest [ARGUMENT...]`
"""

from __future__ import annotations

import compileall
import os
import re
import runpy
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036 (this script is what an older Python meets first)
    sys.exit(f"CoreWin-py needs Python 3.11 or later, and this is {sys.version.split()[0]}.")

import system_libraries
from machine import UnsupportedError, pyside_for, this_machine

ROOT = Path(__file__).resolve().parent.parent
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
VENV = ROOT / ".venv"


def python_in(venv: Path) -> Path:
    return venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def make_venv(venv: Path) -> None:
    if not find_spec("ensurepip"):
        system_libraries.provide({"Python's venv module": f"python3.{sys.version_info.minor}-venv"})
    subprocess.check_call([sys.executable, "-m", "venv", "--clear", venv])


def pins(pyside: str | None) -> str:
    """The text of constraints.txt, with this version of PySide6 if one is given."""
    text = CONSTRAINTS.read_text()
    return re.sub(r"(?m)^(pyside6-essentials|shiboken6)==.*", rf"\1=={pyside}", text) if pyside else text


def pip_install(python: Path, *arguments: str) -> None:
    constraints = python.parent.parent / CONSTRAINTS.name
    constraints.write_text(pins(pyside_for(this_machine())))
    pip = [python, "-m", "pip", "install", "--disable-pip-version-check", "--constraint", constraints]
    subprocess.check_call([*pip, *arguments], cwd=ROOT)


def set_up(extras: str) -> Path:
    """Bring .venv up to date, with these extras (`dev,cluster`), and return its Python."""
    python = python_in(VENV)
    # Each stamp records a finished install, so that an interrupted or outdated one is done again.
    stamp = VENV / f"installed-{extras or 'plain'}.txt"
    wanted = os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes()
    if python.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return python
    print(f"Setting up {VENV}. The first time takes a few minutes.", flush=True)
    if not (python.exists() and any(VENV.glob("installed-*"))):
        make_venv(VENV)
    pip_install(python, "--editable", f".[{extras}]" if extras else ".")
    # pip does this for an ordinary install. Without it, a Python that writes no bytecode starts slowly.
    compileall.compile_dir(ROOT / "corewin_py", quiet=1)
    stamp.write_bytes(wanted)
    return python


def test(arguments: list[str]) -> int:
    system_libraries.provide(system_libraries.missing(testing=True))
    command = [str(set_up("dev,cluster")), "-m", "pytest", "--numprocesses=auto", *arguments]
    if sys.platform == "linux" and shutil.which("Xvfb"):
        # pytest-xvfb gives each worker a screen of its own, on which the OpenGL views really draw.
        os.environ.update(QT_QPA_PLATFORM="xcb", LIBGL_ALWAYS_SOFTWARE="1")
    return subprocess.call(command, cwd=ROOT)


def opens_window(arguments: list[str]) -> bool:
    # The file is run by itself, because the package cannot be imported until it is set up.
    command_named = runpy.run_path(str(ROOT / "corewin_py" / "cli" / "__init__.py"))["command_named"]
    is_command = arguments and command_named(arguments[0])
    return not is_command and {"-h", "--help", "--version"}.isdisjoint(arguments)


def corewin(arguments: list[str]) -> int:
    if opens_window(arguments):
        system_libraries.provide(system_libraries.missing(testing=False))
    return subprocess.call([set_up(""), "-m", "corewin_py", *arguments])


def main(arguments: list[str]) -> int | str:
    try:
        pyside_for(this_machine())  # Before anything is installed.
        return test(arguments[1:]) if arguments[:1] == ["test"] else corewin(arguments)
    except UnsupportedError as error:
        return f"CoreWin-py cannot run on this computer. {error}"
    except subprocess.CalledProcessError:
        return "Setting up failed, for the reason above. It is safe to run this again."
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
