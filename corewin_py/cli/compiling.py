"""Compiles the engine on first use."""

import sys

from corewin_py.mars.native.build import build, missing
from corewin_py.mars.native.variants import Job, variants_for
from corewin_py.redcode.rules import Rules


def compile_first(rules: Rules, job: Job) -> None:
    """Compile what a job needs if that has not been done, and tell a person at the terminal why they wait."""
    if wanted := missing(variants_for(job, rules)):
        if sys.stderr.isatty():
            print("corewin: compiling the engine. This happens only once.", file=sys.stderr)
        build(wanted)
