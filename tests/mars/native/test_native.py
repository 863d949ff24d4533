"""Building, caching and loading machine code. The smallest variant stands for them all."""

import ast
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

import corewin_py
from corewin_py import Rules
from corewin_py.cli import main
from corewin_py.mars.cancel import Cancelled
from corewin_py.mars.native import build, cache, library
from corewin_py.mars.native.variants import PLACEMENT, Job, Variant, all_variants, variant_for
from corewin_py.redcode.rules import PRESETS

pytestmark = pytest.mark.slow

FAST_DEBUG = Variant(Job.FAST_DEBUG)
PACKAGE = Path(corewin_py.__file__).parent
PLACE = """
import sys
from corewin_py import Rules, assemble
from corewin_py.mars.match import Match
from corewin_py.mars.placement import schedule
imp = assemble("mov 0, 1", Rules())
print(schedule(Match([imp, imp], Rules(), first_position=4000), 2).positions[1, 1], "numba" in sys.modules)
"""


@pytest.fixture
def built():
    """The files of the real cache, by variant."""
    build.build([PLACEMENT])
    return {variant: cache.read(cache.folder(), variant) for variant in all_variants()}


@pytest.fixture
def folder(built, tmp_path, monkeypatch):
    """An empty cache. Any compiler that a test leaves working on it is ended."""
    monkeypatch.setenv(cache.FOLDER_VARIABLE, str(tmp_path))
    monkeypatch.delenv(library.CHECK_BOUNDS_VARIABLE, raising=False)
    monkeypatch.setattr(build, "_awaited", set())
    yield cache.folder()
    for compiler in compilers(tmp_path):
        compiler.kill()


def compilers(folder):
    found = psutil.process_iter(["cmdline"])
    return [each for each in found if any(str(folder) in part for part in each.info["cmdline"] or ())]


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def start_placing(**options):
    return subprocess.Popen([sys.executable, "-c", PLACE], stdout=subprocess.PIPE, text=True, **options)


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-1], lambda b: b[:99] + b"?" + b[100:]])
def test_a_damaged_file_counts_as_missing(built, folder, damage):
    cache.write(folder, PLACEMENT, built[PLACEMENT])
    assert build.missing([PLACEMENT]) == []
    file = folder / "placement.bin"
    file.write_bytes(damage(file.read_bytes()))
    assert build.missing([PLACEMENT]) == [PLACEMENT]


def test_a_damaged_file_is_rebuilt_by_a_child_that_outlives_its_caller(folder):
    (folder / "placement.bin").write_bytes(b"cut short")
    with start_placing() as impatient:
        wait_until(lambda: compilers(folder))
        impatient.kill()
        assert impatient.communicate()[0] == ""
    wait_until(lambda: not build.missing([PLACEMENT]))
    assert start_placing().communicate()[0].split() == ["3398", "False"]


def test_a_caller_waits_for_a_build_that_another_has_begun(built, folder):
    from filelock import FileLock

    with FileLock(folder / "placement.lock"):
        caller = start_placing()
        wait_until(lambda: compilers(folder))
        cache.write(folder, PLACEMENT, built[PLACEMENT])
        written = (folder / "placement.bin").stat().st_mtime_ns
    assert caller.communicate()[0].split() == ["3398", "False"]
    wait_until(lambda: not compilers(folder))
    assert (folder / "placement.bin").stat().st_mtime_ns == written


def test_waiting_can_be_cancelled(folder):
    with pytest.raises(Cancelled):
        build.build([PLACEMENT], cancelled=lambda: True)


def test_a_failed_build_names_its_cause(folder):
    (folder / "placement.bin").mkdir()
    with pytest.raises(OSError, match=r"could not be compiled: .*placement\.bin"):
        build.build([PLACEMENT])


def test_without_a_cache_folder_a_temporary_one_is_used(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv(cache.FOLDER_VARIABLE, str(tmp_path / "file"))
    assert os.access(cache.folder(), os.W_OK) and not cache.folder().is_relative_to(tmp_path)


@pytest.mark.skipif(sys.platform == "win32", reason="a folder's mode bits do nothing there")
def test_a_read_only_cache_serves_what_it_holds_and_the_rest_is_built_elsewhere(folder):
    cache.write(folder, FAST_DEBUG, b"kept")
    folder.chmod(0o555)
    cache._writable.cache_clear()
    user = os.geteuid()
    os.seteuid(user or 65534)  # Nothing is read-only to root.
    try:
        elsewhere = cache.folder()
    finally:
        os.seteuid(user)
    build.build([PLACEMENT])
    assert elsewhere != folder and cache.read(elsewhere, PLACEMENT) and cache.read(folder, PLACEMENT) is None
    assert cache.find(FAST_DEBUG) == b"kept"
    folder.chmod(0o755)


def test_the_general_variant_stands_in_until_the_fast_one_is_built(built, folder, monkeypatch):
    fast = variant_for(Job.DUEL, Rules())
    monkeypatch.setattr(library, "_loaded", {})
    for variant in (PLACEMENT, fast.general):
        cache.write(folder, variant, b"never loaded")
    assert library.available(fast) == fast  # A script waits for it.
    build.prepare(Rules(), [Job.DUEL], on_compiling=pytest.fail)
    assert library.available(fast) == fast.general and len(compilers(folder)) == 1
    cache.write(folder, fast, b"never loaded")
    assert library.available(fast) == fast


def test_a_command_starts_no_compiler_for_a_variant_that_another_is_building(folder):
    fast = variant_for(Job.DUEL, Rules())
    for variant in (PLACEMENT, fast.general):
        cache.write(folder, variant, b"never loaded")
    with cache.lock(folder, fast):
        build.prepare(Rules(), [Job.DUEL])
        assert build.is_pending(fast) and not compilers(folder)


def test_a_stand_alone_folder_never_compiles(folder, monkeypatch):
    monkeypatch.setattr(cache, "PREBUILT", folder)
    assert not build.BackgroundBuild().is_running
    with pytest.raises(OSError, match="install it again"):
        build.build([PLACEMENT])


def test_a_background_build_runs_at_low_priority_until_it_is_stopped(folder):
    background = build.BackgroundBuild()
    priorities = {compiler.nice() for compiler in compilers(folder)}
    assert build.is_pending(FAST_DEBUG)
    background.stop()
    assert not build.is_pending(FAST_DEBUG) and not compilers(folder)
    assert priorities == {psutil.IDLE_PRIORITY_CLASS if sys.platform == "win32" else 19}


def test_the_compile_command_builds_what_is_missing(built, folder, capsys):
    for variant in all_variants()[1:]:
        cache.write(folder, variant, b"never loaded")
    assert main(["compile"]) == 0
    assert f"1 of {len(all_variants())} variants" in capsys.readouterr().out
    assert cache.read(folder, PLACEMENT) is not None


def test_every_kind_of_rules_has_its_variants_among_those_that_are_built():
    kinds = [Rules.preset(name) for name in PRESETS]
    kinds += [
        Rules(size, write_limit=limit, dialect="x16") for size in (800, 8000, 10**6) for limit in (80, None)
    ]
    kinds += [
        Rules(10**6),
        Rules(10**6, read_limit=100),
        Rules(min_core_size=4000),
        Rules(min_core_size=4000, read_limit=100),
        Rules(shape=(99, 99, 99), dialect="x16"),
    ]
    used = {variant_for(job, rules) for job in Job if job != Job.PLACEMENT for rules in kinds}
    assert used | {variant.general for variant in used} <= set(all_variants())


def test_arguments_of_the_wrong_type_never_reach_the_kernel():
    deal = library.load(PLACEMENT)["deal"]
    cards = np.zeros(8, np.uint32)
    for wrong in (cards.astype(np.uint8), cards[::2], cards.reshape(2, 4), None):
        with pytest.raises(TypeError):
            deal(1, cards, wrong)


def test_bounds_checks_can_be_turned_on():
    script = """
import numpy as np
from corewin_py.mars.native import library, variants
library.load(variants.PLACEMENT)["place"](1, 1, np.ones(3, np.uint32), np.zeros((2, 2), np.uint32))
"""
    environment = os.environ | {library.CHECK_BOUNDS_VARIABLE: "1"}
    run = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert run.stderr.splitlines()[-1].startswith("IndexError")


def test_the_fingerprint_covers_everything_that_the_kernel_imports():
    imported = set()
    for source in (PACKAGE / "mars/kernel").rglob("*.py"):
        for node in ast.walk(ast.parse(source.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("corewin_py."):
                path = PACKAGE.parent.joinpath(*node.module.split("."))
                imported |= {path / each.name for each in node.names} if path.is_dir() else {path}
    outside = {
        path.with_suffix(".py").resolve()
        for path in imported
        if "kernel" not in path.relative_to(PACKAGE).parts
    }
    assert outside and outside <= {(PACKAGE / "mars" / name).resolve() for name in cache.COMPILED_IN}
