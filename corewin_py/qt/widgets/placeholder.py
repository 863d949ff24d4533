"""A widget that shows either its content or a message in its place."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from corewin_py.qt.widgets.plain import plain_label


class Placeholder(QStackedWidget):
    """The keyboard focus passes between the message and `focus`, a widget within `content`."""

    def __init__(self, content: QWidget, focus: QWidget) -> None:
        super().__init__()
        self._content, self._focus = content, focus
        self.message = plain_label(role="muted")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setWordWrap(True)
        self.message.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.addWidget(self.message)
        self.addWidget(content)
        self.setFocusProxy(self.message)

    def show_message(self, text: str) -> None:
        self.message.setText(text)
        self._show(self.message, self.message)

    def show_content(self) -> None:
        self._show(self._content, self._focus)

    def _show(self, page: QWidget, focus: QWidget) -> None:
        focused = self.hasFocus()
        self.setCurrentWidget(page)
        self.setFocusProxy(focus)
        if focused:
            self.setFocus()
