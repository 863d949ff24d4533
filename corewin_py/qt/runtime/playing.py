"""Playing many rounds in a background job."""

from collections.abc import Callable

from corewin_py.mars.native.build import build, missing
from corewin_py.mars.native.variants import match_job, variants_for
from corewin_py.matches.control import Control
from corewin_py.matches.executor import Threads
from corewin_py.qt.runtime.jobs import Job
from corewin_py.redcode.rules import Rules

COMPILING = "Compiling the engine. This happens only once."


def job_threads(
    job: Job,
    rules: Rules,
    threads: int | None,
    *,
    warriors: int = 2,
    statistics: bool = False,
    control: Control | None = None,
    on_compiling: Callable[[], object] = lambda: None,
) -> Threads:
    """An executor that stops when the job is cancelled. Pass a `control` to be able to pause it.

    Call this in the job: it first waits for the simulator to be compiled, if these rules need that.
    """
    control = control or Control()
    job.on_cancel(control.cancel)
    wait_for_simulator(job, rules, warriors, on_compiling, statistics)
    return Threads(control, rules, threads, warriors, statistics)


def wait_for_simulator(
    job: Job,
    rules: Rules,
    warriors: int = 2,
    on_compiling: Callable[[], object] = lambda: None,
    statistics: bool = False,
) -> None:
    """Have a child process compile what matches under these rules need, unless that is done already."""
    if wanted := missing(variants_for(match_job(warriors, statistics), rules)):
        on_compiling()
        build(wanted, lambda: job.cancelled)
