"""The small controls that docks have in common."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QSize, Qt
from PySide6.QtGui import QAction, QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolBar,
    QToolButton,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

B = TypeVar("B", bound=QAbstractButton)

MAX_TIP_LINE = 120
# What Qt reports for one notch of a mouse wheel.
WHEEL_NOTCH = 120


def tool_button(action: QAction, pixels: int = 16) -> QToolButton:
    """A flat button for an action. It takes no focus, so the action needs a key or a menu item."""
    button = QToolButton(autoRaise=True)
    button.setIconSize(QSize(pixels, pixels))
    button.setDefaultAction(action)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setAccessibleName(action.iconText())
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return button


def button(made: B, text: str, act: Callable[[], object], tip: str = "") -> B:
    made.setText(text)
    made.setToolTip(tip)
    made.clicked.connect(lambda: act())
    return made


def action_button(action: QAction, text: str = "") -> QPushButton:
    """A push button that triggers an action, and follows its state and (unless given) its text."""
    made = button(QPushButton(), "", action.trigger, action.toolTip())

    def follow() -> None:
        made.setText(text or action.text())
        made.setEnabled(action.isEnabled())

    action.changed.connect(follow)
    follow()
    return made


def field(name: str, clearable: bool = False) -> QLineEdit:
    made = QLineEdit(placeholderText=name, clearButtonEnabled=clearable)
    made.setAccessibleName(name)
    return made


def name_control(widget: QWidget, name: str, tip: str) -> None:
    widget.setAccessibleName(name)
    widget.setToolTip(tip)


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet uses, and apply the style again."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)
        widget.update()


def stack(*widgets: QWidget, main: QWidget) -> QWidget:
    """Widgets in a column, with `main` taking the spare room and the focus."""
    content = QWidget()
    content.setFocusProxy(main)
    column = QVBoxLayout(content)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(0)
    for widget in widgets:
        column.addWidget(widget, stretch=widget is main)
    return content


def show_tip(text: str, where: QPoint, over: QWidget) -> None:
    """Show a tooltip that is never wrapped, since wrapping would cut instructions in two."""
    lines = (html.escape(line[:MAX_TIP_LINE]) for line in text.splitlines())
    QToolTip.showText(where, f'<p style="white-space:pre">{"<br>".join(lines)}</p>', over)


class KeepColourDelegate(QStyledItemDelegate):
    """Keeps an item's own text colour while it is selected, which Qt would replace."""

    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        option.palette.setBrush(QPalette.ColorRole.HighlightedText, option.palette.text())


class Strip(QWidget):
    """A low row of controls that sets no minimum width for its dock."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setStyleSheet(
            "QComboBox, QLineEdit, QSpinBox, QToolButton { padding-top: 0; padding-bottom: 0 }"
        )
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(3, 2, 3, 2)
        self.row.setSpacing(4)


class FittingToolBar(QToolBar):
    """A toolbar that, when short of room, hides its `words` (last first) before it hides any control.

    Each of `words` is a label, or a button that can be shown as its icon alone.
    """

    def __init__(self, title: str, pixels: int) -> None:
        super().__init__(title, movable=False, iconSize=QSize(pixels, pixels))
        self.words: list[QWidget] = []

    def resizeEvent(self, event: QResizeEvent) -> None:
        for word in self.words:
            self._show_word(word, True)
        for word in reversed(self.words):
            if self.sizeHint().width() > self.width():
                self._show_word(word, False)
        super().resizeEvent(event)

    def _show_word(self, word: QWidget, shown: bool) -> None:
        if isinstance(word, QToolButton):
            styles = Qt.ToolButtonStyle
            word.setToolButtonStyle(styles.ToolButtonTextBesideIcon if shown else styles.ToolButtonIconOnly)
        else:
            next(each for each in self.actions() if self.widgetForAction(each) is word).setVisible(shown)
