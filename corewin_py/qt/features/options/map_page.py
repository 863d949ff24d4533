"""The tab for what the map draws, and in which colours."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QColorDialog,
    QGroupBox,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from corewin_py.mars.touch import Touch
from corewin_py.qt.state.settings import MAP_EVENTS, Settings
from corewin_py.qt.state.theme import WARRIORS, Theme
from corewin_py.qt.widgets.field import named
from corewin_py.qt.widgets.plain import menu_text

_EVENTS = {
    Touch.EXECUTED: "&Executed  ■",
    Touch.WRITTEN: "&Written  ×",
    Touch.INCREMENTED: "&Incremented  +",
    Touch.DECREMENTED: "&Decremented  −",
    Touch.READ: "&Read  ·",
    Touch.COMPARED: "&Compared  ·",
}
_NAME_WIDTH = 200


class MapPage(QWidget):
    """The Map and Colours tab. Nothing is stored until `apply`."""

    def __init__(self, settings: Settings, theme: Theme, names: Sequence[str]) -> None:
        super().__init__()
        self._settings, self._theme = settings, theme
        self._colours: dict[int, QColor | None] = {}
        self._boxes = {touch: named(QCheckBox(text), touch.name) for touch, text in _EVENTS.items()}
        self._drawn = settings.get(MAP_EVENTS, [touch.name for touch in _EVENTS])
        self._buttons: list[QPushButton] = []
        layout = QHBoxLayout(self)
        layout.addWidget(self._events_group(), 1)
        layout.addWidget(self._colours_group(names), 1)

    def apply(self) -> None:
        drawn = [touch.name for touch, box in self._boxes.items() if box.isChecked()]
        if set(drawn) != set(self._drawn):
            self._settings.set(MAP_EVENTS, drawn)
        for index, colour in self._colours.items():
            self._theme.set_warrior(index, colour)

    def _events_group(self) -> QGroupBox:
        group = QGroupBox("The map draws cells that are")
        layout = QVBoxLayout(group)
        for touch, box in self._boxes.items():
            box.setChecked(touch.name in self._drawn)
            layout.addWidget(box)
        layout.addStretch()
        return group

    def _colours_group(self, names: Sequence[str]) -> QGroupBox:
        group = QGroupBox(f"Warriors' colours in the {'dark' if self._theme.dark else 'light'} theme")
        buttons = QWidget()
        column = QVBoxLayout(buttons)
        column.setContentsMargins(0, 0, 0, 0)
        for index in range(max(len(WARRIORS), len(names))):
            name = names[index] if index < len(names) else f"Warrior {index + 1}"
            name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _NAME_WIDTH)
            button = QPushButton(menu_text(f" {index + 1}  {name}"), autoDefault=False)
            button.setObjectName(f"colour{index + 1}")
            button.setStyleSheet("text-align: left")
            button.setToolTip(f"Choose the colour of warrior {index + 1}")
            button.clicked.connect(partial(self._pick, index))
            self._buttons.append(button)
            self._paint(index)
            column.addWidget(button)
        column.addStretch()
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFrameShape(QScrollArea.Shape.NoFrame)
        scroller.setWidget(buttons)
        reset = named(QPushButton("De&fault Colours", autoDefault=False), "default_colours")
        reset.clicked.connect(self._reset)
        layout = QVBoxLayout(group)
        layout.addWidget(scroller)
        layout.addWidget(reset)
        return group

    def _colour(self, index: int) -> QColor:
        if index not in self._colours:
            return self._theme.warrior(index)
        return self._colours[index] or self._theme.default_warrior(index)

    def _paint(self, index: int) -> None:
        swatch = QPixmap(16, 16)
        swatch.fill(self._colour(index))
        self._buttons[index].setIcon(QIcon(swatch))

    def _pick(self, index: int) -> None:
        picker = QColorDialog(self._colour(index), self)
        picker.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        picker.colorSelected.connect(partial(self._choose, index))
        picker.open()

    def _choose(self, index: int, colour: QColor | None) -> None:
        self._colours[index] = colour
        self._paint(index)

    def _reset(self) -> None:
        for index in range(len(self._buttons)):
            self._choose(index, None)
