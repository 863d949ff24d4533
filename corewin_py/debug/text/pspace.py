"""P-space's history and a round's use of it, in words."""

from collections.abc import Callable, Collection, Mapping

from corewin_py.debug.pspace import PSpaceChange
from corewin_py.debug.text.phrases import Phrases

# A brainwash may sweep the whole of P-space.
_CELLS_NAMED = 6


def change_text(phrases: Phrases, warrior: int, change: PSpaceChange) -> str:
    """How a value came into a cell of this warrior's P-space."""
    if change.warrior is None or change.writer is None:
        return "the round's result" if change.event == "result" else "edited"
    source, times = change.source, f" (the last of {change.times + 1:,})" * (change.times > 1)
    if source is None:
        line = f"the STP at {phrases.address(change.writer)}"
    else:
        line = f"line {source.line}: {source.code}" if source.warrior == warrior else phrases.source(source)
    if change.brainwash:
        return f"brainwashed by {line}{times}"
    return f"stored by {line}{times}"


def values_text(
    values: Mapping[int, int], number: Callable[[int], str], brainwashed: Collection[int] = ()
) -> str:
    """Cells and their values, as in `#0 = 1, #217 = 0`. The warrior's own choices come first."""
    cells = sorted(values, key=lambda cell: cell in brainwashed)
    texts = [f"#{cell} = {number(values[cell])}" + " (brainwash)" * (cell in brainwashed) for cell in cells]
    more = [f"and {len(texts) - _CELLS_NAMED:,} more"] if len(texts) > _CELLS_NAMED else []
    return ", ".join(texts[:_CELLS_NAMED] + more)
