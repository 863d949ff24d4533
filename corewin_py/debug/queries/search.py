"""Finding an instruction in core by a pattern."""

import re
from collections.abc import Callable
from fnmatch import translate
from functools import partial

import numpy as np

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import quoted
from corewin_py.debug.queries.expressions import evaluate
from corewin_py.debug.state import DebugState
from corewin_py.mars.recorded_round import Array, RecordedRound, reading
from corewin_py.redcode.instruction import Mode, Modifier, Opcode
from corewin_py.redcode.shape import split_commas

# Cells searched at a time, so that a huge core needs little extra memory and a near match is found at once.
_CHUNK = 2**16
_MODES = {mode.symbol: mode for mode in Mode}
_HEAD = re.compile(r"\s*(?:([A-Za-z]+)\b|\?)?(?:\s*\.\s*([A-Za-z]+|\?))?(.*)", re.DOTALL)
# A `*` or `?` that can only be one of cdb's wildcards. A `*` may also be a mode, or multiply.
_WILDCARD = re.compile(
    r"""  ^\s*\*?[A-Za-z.?]+\*    # in the opcode or modifier: mov*
        | ^\s*[A-Za-z]{1,2}\?     # jm?
        | ^\s*\*[.#@<>{}]         # before a modifier or a mode: *#4
        | [^\s,]\*\s*(,|$)        # at the end of an operand: dat #*, <5
    """,
    re.VERBOSE,
)

# Gives the index of the first of some addresses whose cell matches.
Matcher = Callable[[Array], int | None]


def search(state: DebugState, pattern: str, start: int, backwards: bool) -> int | None:
    """The first match at or after `start`, or at or before it, going round the core once."""
    size = state.recorded.size
    first_match = (
        _by_text(state.recorded, pattern) if _WILDCARD.search(pattern) else _by_parts(state, pattern)
    )
    for searched in range(0, size, _CHUNK):
        if searched:
            state.progress(searched / size)
        distances = np.arange(searched, min(searched + _CHUNK, size))
        addresses = (start - distances if backwards else start + distances) % size
        if (index := first_match(addresses)) is not None:
            return int(addresses[index])
    return None


def _by_parts(state: DebugState, pattern: str) -> Matcher:
    """Match Redcode in which any part may be left out or be `?`, such as `spl` or `dat.f ?, #5`."""
    parts = _parse(pattern, lambda text: evaluate(state, text) % state.recorded.size)
    return partial(_first_with_parts, state.recorded, parts)


def _parse(pattern: str, number: Callable[[str], int]) -> tuple[int | None, ...]:
    """The opcode, modifier, A-mode, B-mode, A-number and B-number. Each is None if any will do."""
    head = _HEAD.fullmatch(pattern)
    assert head is not None
    opcode, modifier, operands = (head[1] or "?").upper(), (head[2] or "?").upper(), split_commas(head[3])
    if opcode not in ("?", *Opcode.__members__):
        raise Refusal(f"{quoted(head[1])} is not an opcode; write ? for any")
    if modifier not in ("?", *Modifier.__members__):
        raise Refusal(f"{quoted(head[2])} is not a modifier")
    if len(operands) > 2:
        raise Refusal("an instruction has two operands at most")
    modes, numbers = [], []
    for operand in (*operands, "")[:2]:
        modes.append(_MODES.get(operand[:1]))
        value = operand[operand[:1] in _MODES :].strip()
        numbers.append(None if value in ("", "?") else number(value))
    parts = (Opcode.__members__.get(opcode), Modifier.__members__.get(modifier), *modes, *numbers)
    if all(part is None for part in parts):
        raise Refusal("give part of an instruction to search for, such as spl or dat ?, #5")
    return parts


def _first_with_parts(recorded: RecordedRound, parts: tuple[int | None, ...], addresses: Array) -> int | None:
    matches = np.ones(len(addresses), np.bool_)
    for wanted, column in zip(parts, reading.instruction_columns(recorded, addresses), strict=True):
        if wanted is not None:
            matches &= column == int(wanted)
    return int(matches.argmax()) if matches.any() else None


def _by_text(recorded: RecordedRound, pattern: str) -> Matcher:
    """Match the start of a cell's listing, as cdb does: `*` is any text and `?` any character.

    Blanks and letter case do not matter, and the B-operand's mode may be left out.
    """
    first, *rest = split_commas("".join(pattern.upper().split()))
    glob = ",".join([first, *(part if part[:1] in (*_MODES, "?") else f"?{part}" for part in rest)])
    if re.match(r"[A-Z?]{3}[#$@<>{}]", glob):  # The modifier is left out.
        glob = f"{glob[:3]}*{glob[3:]}"
    ends_in_number = re.search(r"\d$", glob) and rest
    regex = re.compile(translate(glob.replace("[", "[[]") + ("" if ends_in_number else "*")))

    def first_match(addresses: Array) -> int | None:
        # Most of a large core is runs of equal cells, of which only the first needs formatting.
        columns = np.array(reading.instruction_columns(recorded, addresses))
        starts = np.flatnonzero(np.append(True, (columns[:, 1:] != columns[:, :-1]).any(axis=0)))
        for index, cell in zip(
            starts.tolist(), reading.instructions(recorded, addresses[starts]), strict=True
        ):
            if regex.match(cell.text(recorded.size, shape=recorded.rules.shape).replace(" ", "")):
                return int(index)
        return None

    return first_match
