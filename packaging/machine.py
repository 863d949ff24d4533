"""Says whether the dependencies have wheels for this computer, and which PySide6 suits it."""

import platform
import sys
import sysconfig
from typing import NamedTuple

Version = tuple[int, ...]


class UnsupportedError(Exception):
    """CoreWin-py cannot run here. The message says why."""


class Machine(NamedTuple):
    """`kind` is a system and the processor that Python is built for. `version` is that of glibc or macOS."""

    kind: str
    version: Version
    python: Version
    free_threaded: bool = False


class PySide(NamedTuple):
    version: str | None  # None for the one in constraints.txt
    newest_python: Version
    oldest: dict[str, Version]  # by kind of machine


# Newest first, from the names of their wheels. Numba's wheels run wherever one of these does.
PYSIDES = (
    PySide(
        None,
        (3, 15),
        {
            "linux-x86_64": (2, 34),
            "linux-aarch64": (2, 39),
            "darwin-arm64": (14,),
            "win-amd64": (),
            "win-arm64": (),
        },
    ),
    PySide("6.11.3", (3, 14), {"darwin-arm64": (13,)}),
    PySide("6.9.3", (3, 13), {"linux-x86_64": (2, 28), "darwin-arm64": (12,)}),
    PySide("6.8.0.2", (3, 13), {"linux-aarch64": (2, 31)}),
)


def this_machine() -> Machine:
    if sys.platform == "win32":
        kind, version = sysconfig.get_platform(), ""
    else:
        kind = f"{sys.platform}-{platform.machine()}" + "-32-bit" * (sys.maxsize < 2**32)
        library, version = platform.libc_ver()
        version = version if library == "glibc" else platform.mac_ver()[0]
    numbers = tuple(int(part) for part in version.split(".")[:2] if part.isdigit())
    return Machine(kind, numbers, sys.version_info[:2], bool(sysconfig.get_config_var("Py_GIL_DISABLED")))


def pyside_for(machine: Machine) -> str | None:
    """The version of PySide6 to install, or None for the pinned one. Raises UnsupportedError."""
    kind, python = machine.kind, machine.python
    if kind == "darwin-x86_64":
        raise UnsupportedError(
            "Numba and llvmlite have no wheels for Intel Macs. On Apple silicon, use an arm64 Python."
        )
    if not (built := [each for each in PYSIDES if kind in each.oldest]):
        raise UnsupportedError(
            f"Numba and PySide6 have no wheels for {kind}. Use a 64-bit Python on Linux, Windows or macOS."
        )
    if machine.free_threaded:
        raise UnsupportedError("PySide6 has no wheels for a free-threaded Python. Use the ordinary build.")
    if kind == "win-arm64" and python < (3, 12):
        raise UnsupportedError("On Windows for Arm, Numba needs Python 3.12 or later.")
    if not (fitting := [each for each in built if each.oldest[kind] <= machine.version]):
        system = "macOS" if kind.startswith("darwin") else "glibc"
        raise UnsupportedError(
            f"PySide6 needs {system} {_dotted(built[-1].oldest[kind])} or later, "
            f"and this system has {_dotted(machine.version) or 'none'}."
        )
    if python > fitting[0].newest_python:
        raise UnsupportedError(
            f"On this system PySide6 needs Python {_dotted(fitting[0].newest_python)} or earlier, "
            f"and this is {_dotted(python)}."
        )
    return fitting[0].version


def _dotted(version: Version) -> str:
    return ".".join(map(str, version))
