"""What the Inspector's panes share."""

from dataclasses import dataclass

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit, QPushButton, QVBoxLayout, QWidget

from corewin_py.debug.provenance import SourceLine
from corewin_py.qt.runtime.engine import Engine
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.widgets.plain import ElidedLabel


@dataclass(frozen=True)
class Moment:
    """A step, and the cell and line of source that matter there."""

    step: int
    address: int | None = None
    source: SourceLine | None = None

    def visit(self, engine: Engine, selection: Selection, keep_focus: QWidget | None = None) -> None:
        """The editor takes the focus, at the line, unless some widget is to keep it."""

        def point(_: object) -> None:
            if self.source is not None:
                selection.show_source.emit(self.source.warrior, self.source.line)
            if keep_focus:
                keep_focus.setFocus()
            if self.address is not None:
                selection.select(self.address)
                selection.show_address.emit(self.address)

        engine.move(lambda debugger: debugger.seek(self.step), point)


class Prose(QPlainTextEdit):
    def __init__(self, name: str, placeholder: str) -> None:
        super().__init__(readOnly=True, placeholderText=placeholder)
        self.setAccessibleName(name)
        self.document().setDocumentMargin(0)
        self.setMinimumSize(40, 20)

    def say(self, text: str) -> None:
        """The same text again keeps its scroll position and selection."""
        if text != self.toPlainText():
            self.setPlainText(text)


class Pane(QWidget):
    """A heading with links beside it, over a body."""

    stale = Signal()  # it wants another snapshot

    def __init__(self) -> None:
        super().__init__()
        self.heading = ElidedLabel(role="heading")
        self.heading.setMinimumHeight(self.fontMetrics().height() + 6)
        self.top = QHBoxLayout()
        self.top.setSpacing(0)
        self.top.addWidget(self.heading, 1)
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(8, 2, 4, 0)
        self.body.setSpacing(1)
        self.body.addLayout(self.top)

    def add_link(self, name: str, text: str, tip: str) -> QPushButton:
        link = QPushButton(text, flat=True)
        link.setObjectName(name)
        link.setToolTip(tip)
        link.hide()
        link.setCursor(Qt.CursorShape.PointingHandCursor)
        self.top.addWidget(link)
        return link
