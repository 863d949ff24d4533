"""CoreWin-py: a Core War debugger and simulator."""

from importlib import import_module
from typing import TYPE_CHECKING

from corewin_py.redcode.assembler.assemble import assemble, assemble_file
from corewin_py.redcode.diagnostics import AssemblyError
from corewin_py.redcode.instruction import Instruction
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior

if TYPE_CHECKING:
    from corewin_py.anatomy.find import parts
    from corewin_py.debug.debugger import Debugger
    from corewin_py.debug.play import play
    from corewin_py.tuning.benchmark import Benchmark

__all__ = [
    "AssemblyError",
    "Benchmark",
    "Debugger",
    "Instruction",
    "Rules",
    "Warrior",
    "assemble",
    "assemble_file",
    "parts",
    "play",
]

# Imported on first use, so that assembling and `--help` do not wait for NumPy and the machine.
_LAZY = {
    "Benchmark": "corewin_py.tuning.benchmark",
    "Debugger": "corewin_py.debug.debugger",
    "parts": "corewin_py.anatomy.find",
    "play": "corewin_py.debug.play",
}


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)
