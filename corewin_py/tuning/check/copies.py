"""Testing a paper: its copies should reach new ground."""

from collections.abc import Iterator

import numpy as np

from corewin_py.anatomy.graph import graph_of
from corewin_py.anatomy.model import PartKind
from corewin_py.mars.encoding import unpack
from corewin_py.mars.layout import Array
from corewin_py.redcode.instruction import Opcode
from corewin_py.tuning.check.model import Finding
from corewin_py.tuning.check.solo import Solo

# A line of descent rarely gets further than this in a real fight.
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
# Well-tuned papers let later copies than this overlap.
_LAST_OVERLAP = 4


def copy_findings(solo: Solo) -> Iterator[Finding]:
    """A finding for each copying line whose copies, made one from another, come back to where they began."""
    size, lays = solo.rules.core_size, graph_of(solo.seen.lays)
    # A paper that launches imps steps round the core like one, and is meant to land just beside itself.
    has_imps = any(part.kind == PartKind.IMP for part in solo.anatomy.parts)
    # Not only those of papers: one that comes back at once never spreads enough to be taken for one.
    for copier in (each for each, laid in lays.items() if each in laid and len(laid) > 1):
        turns = _chain(solo, copier)
        chain = solo.turns[turns]
        offsets = np.abs((chain["b"] - chain["pc"][:1] + size // 2) % size - size // 2)
        overlaps = offsets < len(lays[copier])
        if overlaps[:1].any():  # It crawls, as a carpet does.
            continue
        overlaps[0 if has_imps else _LAST_OVERLAP :] = False
        for number in np.flatnonzero(overlaps | (offsets == 0))[:1].tolist():
            yield _finding(solo, turns[number], _ORDINALS[number], offsets[number] == 0)
    for copier in (each for each, laid in lays.items() if each not in laid):
        yield from _scrambled(solo, copier)


def _scrambled(solo: Solo, copier: int) -> Iterator[Finding]:
    """A finding if a copy half a core away moves its parent's pointer, before the copying line is across."""
    size, own = solo.rules.core_size, solo.turns_of(copier)
    for turn in _chain(solo, copier)[:1]:
        first, row = solo.turns[own[0]], solo.turns[turn]
        step = int(first["b"] - first["a"]) % size
        if 2 * step == size and (row["b"] - row["a"]) % size != step:
            message = f"With a step of {solo.address_text(step)}, half the core, the copy is scrambled."
            yield solo.finding(_pointer(row), message, solo.case(turn, row["b"]))


def _pointer(row: Array) -> int:
    """The instruction that holds a turn's pointer, which has the number to change."""
    return int(row["b_pointer_origin"] if row["b_pointer_origin"] >= 0 else row["origin"])


def _chain(solo: Solo, copier: int) -> list[int]:
    """The turns in which a line copies itself, that copy copies itself, and so on."""
    turns = solo.turns_of(copier)
    turns = turns[
        (solo.turns["a"][turns] == solo.pc[turns]) & (unpack(solo.turns["word"][turns])[0] == Opcode.MOV)
    ]
    chain, laid = turns[:1].tolist(), solo.turns["laid"][turns]
    while chain and len(chain) < len(_ORDINALS) and len(following := turns[laid == chain[-1]]):
        chain.append(int(following[0]))
    return list(chain)


def _finding(solo: Solo, turn: int, ordinal: str, is_exact: bool) -> Finding:
    row = solo.turns[turn]
    step = solo.address_text(row["b"] - row["pc"])
    outcome = "on an earlier one, so they never reach new ground" if is_exact else "across an earlier one"
    return solo.finding(
        _pointer(row),
        f"With a step of {step}, every {ordinal} copy lands {outcome}.",
        solo.case(turn, row["b"]),
    )
