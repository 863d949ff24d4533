"""Warnings above the docks, with buttons for what can be done about them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QPushButton,
    QSizePolicy,
    QToolBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from corewin_py.qt.state.notices import OFFER_KEY, Notices, Offer
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.plain import ElidedLabel, menu_text

# More would crowd out the docks, so the oldest is removed.
MAX_WARNINGS = 3


class Banner(QToolBar):
    """A row for each warning, above the docks."""

    def __init__(self, notices: Notices, theme: Theme) -> None:
        super().__init__("Warnings", movable=False)
        self.setObjectName("warnings")
        self._theme = theme
        self._rows: dict[str, tuple[str, QFrame]] = {}
        body = QWidget()
        body.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._column = QVBoxLayout(body)
        self._column.setContentsMargins(0, 0, 0, 2)
        self._column.setSpacing(2)
        self.addWidget(body)
        notices.warned.connect(self._add)
        notices.withdrawn.connect(self._remove)
        self.hide()

    @property
    def texts(self) -> list[str]:
        return [text for text, _ in self._rows.values()]

    def setVisible(self, visible: bool) -> None:
        """Ignore `visible`, which may come from a saved layout: the banner shows when it has warnings."""
        super().setVisible(bool(self._rows))

    def dismiss(self) -> None:
        for topic in list(self._rows):
            self._remove(topic)

    def _add(self, text: str, offers: tuple[Offer, ...], topic: str) -> None:
        self._remove(topic)
        if len(self._rows) == MAX_WARNINGS:
            self._remove(next(iter(self._rows)))
        frame = QFrame()
        frame.setObjectName("banner")
        row = QHBoxLayout(frame)
        row.setContentsMargins(8, 3, 4, 3)
        sign = QToolButton()
        sign.setIcon(self._theme.icon("mdi6.alert-outline", "warning"))
        sign.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        sign.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        row.addWidget(sign)
        row.addWidget(ElidedLabel(text, lines=2), 1)
        for label, handler in offers:
            button = QPushButton(menu_text(label))
            button.clicked.connect(partial(self._take_offer, topic, handler))
            button.setShortcut(OFFER_KEY)  # Where there are several, Qt moves the focus among them.
            button.setToolTip(OFFER_KEY)
            row.addWidget(button)
        close = QToolButton()
        close.setIcon(self._theme.icon("mdi6.close", "muted"))
        close.setToolTip("Dismiss (Esc)")
        close.setAccessibleName("Dismiss")
        close.clicked.connect(lambda: self._remove(topic))
        row.addWidget(close)
        self._rows[topic] = text, frame
        self._column.addWidget(frame)
        self.show()

    def _take_offer(self, topic: str, handler: Callable[[], object], checked: bool = False) -> None:
        self._remove(topic)
        handler()

    def _remove(self, topic: str) -> None:
        if topic in self._rows:
            _, frame = self._rows.pop(topic)
            frame.hide()
            frame.deleteLater()
            self.setVisible(False)
