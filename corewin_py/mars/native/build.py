"""Having variants of the kernel compiled, by a child process."""

import atexit
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from typing import IO, Any

from corewin_py.mars.cancel import Cancelled
from corewin_py.mars.native import cache
from corewin_py.mars.native.variants import Job, Variant, all_variants, variants_for
from corewin_py.redcode.rules import Rules

_POLL_SECONDS = 0.05
_background_builds: set["BackgroundBuild"] = set()
# The fast variants that `prepare` has left to a child.
_awaited: set[Variant] = set()


class BuildError(OSError):
    """The machine code could not be made."""


def missing(variants: Iterable[Variant]) -> list[Variant]:
    """Those of the variants that have yet to be built."""
    return [variant for variant in variants if cache.find(variant) is None]


def build(variants: Iterable[Variant], cancelled: Callable[[], bool] = lambda: False) -> None:
    """Wait until the variants are built, all at once. Raises Cancelled, or BuildError.

    Each child outlives a caller that gives up or is killed, so that the next caller finds the work done.
    """
    with ExitStack() as files:
        errors = {variant: files.enter_context(tempfile.TemporaryFile()) for variant in missing(variants)}
        children = {variant: _start_child([variant], file) for variant, file in errors.items()}
        for variant, child in children.items():
            while missing([variant]):
                if cancelled():
                    raise Cancelled
                if child.poll() is not None and missing([variant]):
                    raise _failure(child, errors[variant])
                with suppress(subprocess.TimeoutExpired):
                    child.wait(_POLL_SECONDS)


def prepare(
    rules: Rules,
    jobs: Iterable[Job],
    on_compiling: Callable[[], object] = lambda: None,
    cancelled: Callable[[], bool] = lambda: False,
) -> None:
    """Get ready for some jobs as soon as possible. `on_compiling` is called if that means a wait.

    It waits only for general variants. They stand in while children build the fast ones.
    """
    wanted = missing(dict.fromkeys(variant for job in jobs for variant in variants_for(job, rules)))
    if needed := missing(dict.fromkeys(variant.general for variant in wanted)):
        on_compiling()
        build(needed, cancelled)
    for variant in wanted:
        if variant.is_fast and variant not in _awaited:
            _awaited.add(variant)
            # A script may start a command each second. They must not all queue up for the lock.
            with suppress(TimeoutError):
                cache.lock(cache.folder(), variant).acquire(blocking=False).lock.release()
                child = _start_child([variant], subprocess.DEVNULL)
                if cache.is_temporary():  # No later run would find its work.
                    atexit.register(child.kill)


class BackgroundBuild:
    """Builds every variant that is missing, at low priority, until it is stopped."""

    def __init__(self) -> None:
        wanted = [] if cache.PREBUILT.is_dir() else missing(all_variants())
        self._child = _start_child(wanted, subprocess.DEVNULL) if wanted else None
        if self._child is not None:
            import psutil

            _background_builds.add(self)
            with suppress(psutil.NoSuchProcess):
                lowest = psutil.IDLE_PRIORITY_CLASS if sys.platform == "win32" else 19
                psutil.Process(self._child.pid).nice(lowest)

    @property
    def is_running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    def stop(self) -> None:
        _background_builds.discard(self)
        if self._child is not None:
            self._child.kill()
            self._child.wait()


def is_pending(variant: Variant) -> bool:
    """Whether this process has left a variant to be built in the background, and it is not finished yet."""
    is_left = variant in _awaited or any(each.is_running for each in tuple(_background_builds))
    return is_left and bool(missing([variant]))


def _failure(child: subprocess.Popen[bytes], errors: IO[bytes]) -> BuildError:
    errors.seek(0)
    report = errors.read().decode(errors="replace").strip() or f"exit status {child.returncode}"
    error = BuildError(f"the engine could not be compiled: {report.splitlines()[-1]}")
    error.add_note(report)
    return error


def _start_child(variants: list[Variant], errors: IO[bytes] | int) -> subprocess.Popen[bytes]:
    if cache.PREBUILT.is_dir():
        raise BuildError(f"the file for {variants[0].name} in {cache.PREBUILT} is damaged: install it again")
    names = [variant.name for variant in variants]
    # Detached, so that a signal to the caller's process group, such as Ctrl-C, does not reach it.
    detached: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        detached = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "corewin_py.mars.native.compile", cache.folder().absolute(), *names],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=errors,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        **detached,
    )
