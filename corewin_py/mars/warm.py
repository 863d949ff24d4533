"""Compiling the kernel ahead of its use.

Compiling holds the GIL for many seconds. The window therefore does it in a child process, which leaves the
machine code in Numba's cache and a marker here.
"""

import sys
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from corewin_py.mars import kernel
from corewin_py.mars.layout import NARROW_SIZE, HaltMode
from corewin_py.mars.machine import variant
from corewin_py.mars.match import Match
from corewin_py.redcode import Rules, assemble


def is_compiled(rules: Rules, kind: str) -> bool:
    """Whether `compile_kernel` has nothing to do. `kind` is "debug", "match" or "melee"."""
    return _marker(rules, kind).exists()


def compile_kernel(rules: Rules, kind: str) -> None:
    """Use every entry to the kernel that such rules need, on a core too small to cost anything."""
    from corewin_py.mars.placement import schedule
    from corewin_py.mars.play import play_match
    from corewin_py.mars.recorded_round import RecordedRound

    small = _small_like(rules)
    imp = assemble("mov 0, 1", small)
    if kind == "debug":
        played = RecordedRound(Match([imp], small))
        played.begin(0, None)
        played.set_sites(0, np.zeros(0, np.int64), True)
        played.rehearse(0)
        played.survey_cells(np.zeros(0, np.int64))
        played.survey(0, 0, 1, False)
        played.advance(1, 1, HaltMode.IGNORE, False)
        played.saved_pspace()
    else:
        play_match(Match([imp] * (3 if kind == "melee" else 2), small))
    for permute in (False, True):
        schedule(Match([imp, imp], Rules(16), permute=permute), 1)
    with suppress(OSError):  # Without the marker, the next start only takes longer.
        marker = _marker(rules, kind)
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch()


def _small_like(rules: Rules) -> Rules:
    if rules.shape is not None:
        return Rules(shape=(4, 4, 4), max_cycles=1, dialect=rules.dialect)
    _, narrow, limited = variant(rules, debugging=False)
    size, limit = 64 if narrow else 2 * NARROW_SIZE, 8 if limited else None
    return Rules(size, max_cycles=1, max_length=1, read_limit=limit, dialect=rules.dialect)


def _marker(rules: Rules, kind: str) -> Path:
    # All that Numba's cache depends on, but for the processor.
    stamps = [(str(path), path.stat().st_mtime) for path in sorted(Path(kernel.__path__[0]).glob("*.py"))]
    build = sha256(repr((kernel.fingerprint(), stamps, sys.version, version("numba"))).encode()).hexdigest()
    name = variant(rules, debugging=kind == "debug").name
    return user_cache_path("corewin-py", appauthor=False) / f"{kind}-{name}-{build[:16]}"
