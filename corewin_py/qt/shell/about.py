"""The About box."""

from PySide6.QtCore import qVersion
from PySide6.QtWidgets import QMessageBox, QWidget

from corewin_py.qt.widgets.plain import PRODUCT


def show_about(parent: QWidget) -> None:
    from importlib.metadata import version  # slow to import

    QMessageBox.about(
        parent,
        f"About {PRODUCT}",
        f"<h3>{PRODUCT} {version('corewin-py')}</h3>"
        "<p>A Core War debugger and simulator. It is an independent program in the style of "
        "Chip Wendell's CoreWin, and follows the rules of pMARS.</p>"
        "<p>Core War was devised by A. K. Dewdney and D. G. Jones. Imp and Dwarf are Dewdney's.</p>"
        f"<p>Built with Qt {qVersion()} for Python, pyqtgraph, NumPy and Numba. "
        "Icons are from Material Design Icons.</p>",
    )
