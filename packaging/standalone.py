"""Builds dist/corewin, a folder that runs without Python: python3 packaging/standalone.py"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import system_libraries
from start import ROOT, make_venv, pip_install, python_in

DESKTOP_FILES = {
    "linux": ["add-to-desktop.sh", "corewin.desktop", "corewin-redcode.xml"],
    "win32": ["add-to-desktop.cmd"],
}


def build(scratch: Path) -> Path:
    # An environment of its own, so that the folder carries what the program needs and no more.
    make_venv(scratch / "venv")
    python = python_in(scratch / "venv")
    # setuptools would pack whatever an earlier build left here, deleted modules too.
    shutil.rmtree(ROOT / "build", ignore_errors=True)
    pip_install(python, ".[standalone]")
    subprocess.check_call([python, "-m", "corewin_py", "compile"], cwd=scratch)
    options = ["--noconfirm", "--distpath", ROOT / "dist", "--workpath", scratch / "work"]
    subprocess.check_call(
        [python, "-m", "PyInstaller", *options, ROOT / "packaging/corewin.spec"], cwd=scratch
    )
    folder = ROOT / "dist" / "corewin"
    shutil.copy(ROOT / "resources/icons/corewin.svg", folder)
    for name in DESKTOP_FILES.get(sys.platform, []):
        shutil.copy(ROOT / "packaging/desktop" / name, folder)
    return folder


if __name__ == "__main__":
    # PyInstaller can carry only the libraries that this machine has.
    system_libraries.provide(system_libraries.missing(testing=False))
    with tempfile.TemporaryDirectory() as scratch:
        print(f"Built {build(Path(scratch))}")
