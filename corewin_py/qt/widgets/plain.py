"""Showing users' text as text. Left to itself, Qt would read `<b>x</b>` as markup,
and let a U+202E in a file's name reverse the words after it.
"""

import html

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QMessageBox, QWidget

from corewin_py.base.wording import without_direction_marks

Button = QMessageBox.StandardButton
PRODUCT = "CoreWin-py"


class _PlainLabel(QLabel):
    def setText(self, text: str) -> None:
        super().setText(without_direction_marks(text))


def plain_label(text: str = "", role: str | None = None) -> QLabel:
    """A label that never reads its text as markup. `role` is "muted", "error" or "heading"."""
    label = _PlainLabel(without_direction_marks(text), textFormat=Qt.TextFormat.PlainText)
    label.setProperty("role", role)
    return label


class ElidedLabel(_PlainLabel):
    """A plain label that never widens its window. Text that does not fit its `lines` is in the tooltip."""

    def __init__(self, text: str = "", lines: int = 1, role: str | None = None) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._lines = lines
        self.setProperty("role", role)
        self.setText(text)

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self.setToolTip(tooltip(text))

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        text = QSize(metrics.horizontalAdvance(self.text()) + 2, metrics.height() * self._lines)
        return text.grownBy(self.contentsMargins())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        # Wrapping leaves the end of each line but the last unused.
        room = int(self.contentsRect().width() * (1 + 0.85 * (self._lines - 1)))
        text = self.fontMetrics().elidedText(
            self.text().replace("\n", " "), Qt.TextElideMode.ElideRight, room
        )
        wrap = Qt.TextFlag.TextWordWrap if self._lines > 1 else 0
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), Qt.AlignmentFlag.AlignVCenter | wrap, text)


def tooltip(text: str) -> str:
    """Text escaped for use as a tooltip."""
    return f'<p style="white-space:pre-wrap">{html.escape(without_direction_marks(text))}</p>' if text else ""


def menu_text(text: str) -> str:
    """Text escaped for menus, tabs and buttons, where a lone & marks a mnemonic."""
    return without_direction_marks(text).replace("&", "&&")


def choose(parent: QWidget | None, text: str, buttons: Button, detail: str = "") -> Button:
    """Show a message box, and return the button that was pressed."""
    box = QMessageBox(QMessageBox.Icon.Warning, PRODUCT, "", buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(without_direction_marks(f"{text}\n\n{detail}" if detail else text))
    answer = Button(box.exec())
    box.deleteLater()
    return answer


def choose_label(parent: QWidget | None, text: str, *labels: str) -> str | None:
    """Ask with buttons of these labels, the last being the default. Returns None for Cancel."""
    box = QMessageBox(QMessageBox.Icon.Warning, PRODUCT, "", Button.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(without_direction_marks(text))
    buttons = {label: box.addButton(label, QMessageBox.ButtonRole.AcceptRole) for label in labels}
    box.setDefaultButton(buttons[labels[-1]])
    box.exec()
    box.deleteLater()
    return next((label for label, button in buttons.items() if button is box.clickedButton()), None)


def tell(parent: QWidget | None, text: str, detail: str = "") -> None:
    choose(parent, text, Button.Ok, detail)
