"""Installs the last commit as users would, and tries it outside the checkout.

python3 packaging/check_installs.py
"""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import system_libraries
from start import ROOT, make_venv, pip_install, python_in

# Where each shipped folder of the repository goes in the wheel.
SHIPPED = {"corewin_py": "", "resources": "corewin_py/", "warriors": "corewin_py/"}


def build_wheel(python: Path, scratch: Path) -> Path:
    clone = scratch / "clone"
    subprocess.check_call(["git", "clone", "--quiet", ROOT, clone])
    subprocess.check_call([python, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", scratch, clone])
    (wheel,) = scratch.glob("*.whl")
    tracked = subprocess.check_output(["git", "ls-files", *SHIPPED], cwd=clone, text=True).splitlines()
    with zipfile.ZipFile(wheel) as archive:
        lacking = {SHIPPED[name.split("/")[0]] + name for name in tracked} - set(archive.namelist())
    if lacking:
        sys.exit(f"The wheel lacks {', '.join(sorted(lacking))}")
    return wheel


def try_out(how: str, python: Path, home: Path) -> None:
    """Play a match and open the window, as a new user with nothing in the cache."""
    home.mkdir()
    folders = [f"XDG_{kind}_HOME" for kind in ("CACHE", "CONFIG", "DATA", "STATE")]
    folders += ["WIN_PD_OVERRIDE_APPDATA", "WIN_PD_OVERRIDE_LOCAL_APPDATA"]
    env = os.environ | {name: str(home / name) for name in folders} | {"QT_QPA_PLATFORM": "offscreen"}
    for command in (["corewin", "mars"], ["corewin-mars"]):
        match = [python.with_name(command[0]), *command[1:], "-b", "dwarf", "imp"]
        if "Dwarf by A. K. Dewdney scores" not in subprocess.check_output(
            match, cwd=home, env=env, text=True
        ):
            sys.exit(f"{how}: {' '.join(command)} printed no score")
    subprocess.check_call([python, ROOT / "packaging" / "probe_window.py"], cwd=home, env=env, timeout=900)
    print(f"{how}: plays a match and opens the window", flush=True)


def make_read_only(package: Path) -> None:
    """Permissions hold back neither root nor Windows, so a plain file also stands where caches would go."""
    for folder in {module.parent for module in package.rglob("*.py")}:
        shutil.rmtree(folder / "__pycache__", ignore_errors=True)
        (folder / "__pycache__").touch()
    for path in [package, *package.rglob("*")]:
        path.chmod(path.stat().st_mode & ~0o222)


def try_read_only(python: Path, home: Path) -> None:
    package = next(python.parent.parent.glob("**/site-packages/corewin_py"))
    make_read_only(package)
    before = set(package.rglob("*"))
    try_out("git URL, read-only", python, home)
    if written := set(package.rglob("*")) - before:
        sys.exit(f"The program wrote into its install: {', '.join(map(str, written))}")


def check(scratch: Path) -> None:
    make_venv(scratch / "venv")
    python = python_in(scratch / "venv")
    pip_install(python, "--quiet", str(build_wheel(python, scratch)))
    try_out("wheel", python, scratch / "wheel-home")
    pip_install(python, "--quiet", "--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}")
    try_read_only(python, scratch / "git-home")


if __name__ == "__main__":
    system_libraries.provide(system_libraries.missing(testing=False))
    with tempfile.TemporaryDirectory() as scratch:
        check(Path(scratch))
