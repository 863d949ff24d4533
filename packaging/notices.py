"""Gathers the licence notices of everything that the stand-alone folder carries."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import Distribution, distributions
from pathlib import Path

# METADATA is where some packages name their fonts' licences; Qt's bill of materials covers what is inside Qt.
NOTICE = re.compile(r"licen[cs]e|copying|notice|authors|\.spdx$|^METADATA$", re.IGNORECASE)
# Only the build uses these. PyInstaller is not among them, since its bootloader starts each program.
NOT_CARRIED = {"altgraph", "corewin-py", "macholib", "numba", "pefile", "pip", "pywin32-ctypes"}
PREFACE = """\
This program carries the software below, each under its own terms; the folders here hold their notices.
Qt and PySide6 are used under the GNU LGPL, version 3 (https://www.gnu.org/licenses/lgpl-3.0.html).
They are separate shared libraries, which you may replace. Their source is at https://code.qt.io.
"""


def write(folder: Path, binaries: list[Path]) -> None:
    """Fill the folder for this environment's packages, Python itself, and the system's among `binaries`."""
    packages = [package for package in distributions() if package.name.lower() not in NOT_CARRIED]
    index = [copy_package(package, folder) for package in sorted(packages, key=lambda it: it.name.lower())]
    index += [copy_python(folder), *copy_system(binaries, folder / "system")]
    (folder / "README.txt").write_text("\n".join([PREFACE, *index, ""]), encoding="utf-8")


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def copy_package(package: Distribution, folder: Path) -> str:
    for file in package.files or []:
        if NOTICE.search(file.name) and file.suffix not in (".py", ".pyc"):
            copy(Path(file.locate()), folder / package.name / Path(*file.parts[1:]))
    return f"{package.name} {package.version}"


def copy_python(folder: Path) -> str:
    places = [Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)]
    found = (path for place in places for path in place.glob("LICENSE*.txt"))  # Conda's has a longer name.
    copy(next(found), folder / "Python" / "LICENSE.txt")
    return f"Python {sys.version.split()[0]}"


def copy_system(binaries: list[Path], folder: Path) -> list[str]:
    """The libraries taken from the system. Only Debian's family keeps their notices in a known place."""
    libraries = [path for path in binaries if path.is_absolute() and not is_pythons(path)]
    if shutil.which("dpkg-query"):
        patterns = [f"*/{path.resolve().name}" for path in libraries]
        owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
        for package in {line.split(":")[0] for line in owners.splitlines()}:
            if (notice := Path("/usr/share/doc", package, "copyright")).exists():
                copy(notice, folder / f"{package}.txt")
        # The full texts that those notices refer to, the LGPL among them.
        shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    else:
        print(f"Before you pass this build on, add the LGPL and the system libraries' notices to {folder}.")
    return sorted(f"{path.name} (from the system)" for path in libraries)


def is_pythons(path: Path) -> bool:
    return path.is_relative_to(sys.prefix) or path.is_relative_to(sysconfig.get_path("stdlib"))
