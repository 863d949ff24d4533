"""The columns that say what each round of a match did with P-space."""

from collections.abc import Callable, Sequence

from corewin_py.debug.pspace import PSpaceRound
from corewin_py.debug.text.pspace import values_text
from corewin_py.qt.widgets.tables import ArrayColumn, text_column


def pspace_columns(rounds: Sequence[PSpaceRound], number: Callable[[int], str]) -> list[ArrayColumn]:
    """`number` formats a value."""
    stored = [values_text(each.stored, number, each.brainwashed) for each in rounds]
    return [
        text_column("Started", "The part that the warrior started", [each.part or "" for each in rounds]),
        text_column(
            "Loaded",
            "The first value that it loaded from each cell of P-space. Cell 0 has the last round's result.",
            [values_text(each.loaded, number) for each in rounds],
        ),
        text_column("Stored", "The last value that it stored in each cell", stored)._replace(
            colour=lambda item: "error" if rounds[item].brainwashed else None
        ),
    ]
