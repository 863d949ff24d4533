"""Compiles the kernel on first use."""

import sys

from corewin_py.cli.interrupts import ctrl_c_kills
from corewin_py.mars.warm import compile_kernel, is_compiled
from corewin_py.redcode import Rules


def compile_first(rules: Rules, kind: str) -> None:
    """Compile the kernel now if need be, and tell a person at the terminal why nothing happens."""
    if is_compiled(rules, kind):
        return
    if sys.stderr.isatty():
        print("corewin: compiling the simulator, for this first use only", file=sys.stderr)
    with ctrl_c_kills():
        compile_kernel(rules, kind)
