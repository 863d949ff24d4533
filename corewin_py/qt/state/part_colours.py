"""The colour of each kind of part, wherever parts are shown."""

from PySide6.QtGui import QColor

from corewin_py.anatomy.model import PartKind
from corewin_py.qt.state.theme import Theme

# (light, dark), after Paul Tol's colour-blind-safe sets. None is red, which means "lost" or "next to run".
_COLOURS = {
    PartKind.QUICKSCAN: ("#aa4499", "#dd88cc"),
    PartKind.BRAIN: ("#882255", "#ffaabb"),
    PartKind.BOOT: ("#66778c", "#9fb0c6"),
    PartKind.SCANNER: ("#4b3fb8", "#9a92ff"),
    PartKind.VAMPIRE: ("#7a4a21", "#c69c6d"),
    PartKind.STONE: ("#c77700", "#eeaa44"),
    PartKind.PAPER: ("#0077bb", "#66bbee"),
    PartKind.CLEAR: ("#8a8a1f", "#ccd455"),
    PartKind.IMP: ("#00876c", "#44cca4"),
    PartKind.DECOY: ("#a6adb9", "#6b7483"),
}


def part_colour(theme: Theme, kind: PartKind) -> QColor:
    return QColor(_COLOURS[kind][theme.dark])
