"""Compiles the engine on first use."""

import sys

from corewin_py.mars.native.build import prepare
from corewin_py.mars.native.variants import Job
from corewin_py.redcode.rules import Rules


def compile_first(rules: Rules, *jobs: Job) -> None:
    """Compile what some jobs need, if that has not been done."""
    prepare(rules, jobs, _explain_wait)


def _explain_wait() -> None:
    if sys.stderr.isatty():
        print("corewin: compiling the engine. This happens only once.", file=sys.stderr)
