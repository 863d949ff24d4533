"""What the Inspector's panes share."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from corewin_py.qt.widgets.plain import ElidedLabel


class Pane(QWidget):
    """A body, and a heading that the dock puts above it."""

    stale = Signal()  # the pane needs another snapshot

    def __init__(self) -> None:
        super().__init__()
        self.heading = ElidedLabel(role="heading")
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(8, 2, 4, 0)
        self.body.setSpacing(1)
