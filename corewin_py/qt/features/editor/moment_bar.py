"""The bar under the text that shows the second of a moment's two source lines."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QToolButton, QWidget

from corewin_py.debug.provenance import SourceLine
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import button
from corewin_py.qt.widgets.plain import ElidedLabel


class MomentBar(QWidget):
    """Shows the line that is not in the front tab, since a wound involves two files."""

    line_chosen = Signal(object)  # SourceLine
    dismissed = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._line: SourceLine | None = None
        self.title = ElidedLabel(role="heading")
        self.code = ElidedLabel()
        self.code.setFont(theme.mono)
        self.open = button(QToolButton(), "Show", lambda: self.line_chosen.emit(self._line), "Show this line")
        close = button(QToolButton(), "Close", self.dismissed.emit, "Close")
        close.setIcon(theme.icon("mdi6.close", "muted"))
        grid = QGridLayout(self)
        grid.setContentsMargins(6, 1, 2, 3)
        grid.setSpacing(0)
        grid.setColumnStretch(0, 1)
        for column, widget in enumerate((self.title, self.open, close)):
            grid.addWidget(widget, 0, column)
        grid.addWidget(self.code, 1, 0, 1, 3)
        self.setAutoFillBackground(True)
        theme.changed.connect(self._recolour)
        self._recolour()
        self.hide()

    def show_line(self, title: str, line: SourceLine) -> None:
        self._line = line
        self.title.setText(title)
        self.code.setText(line.code)
        self.show()

    def _recolour(self) -> None:
        palette = self.palette()
        palette.setColor(self.backgroundRole(), self._theme.colour("banner"))
        self.setPalette(palette)
