"""A drop-down list of the battle's warriors."""

from PySide6.QtWidgets import QComboBox

from corewin_py.debug.views import Status
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import name_control


class WarriorBox(QComboBox):
    def __init__(self, theme: Theme, name: str, tip: str) -> None:
        super().__init__()
        name_control(self, name, tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(9)
        self._theme = theme
        self._names: list[str] = []
        theme.changed.connect(self._names.clear)

    def show_warriors(self, status: Status, current: int) -> None:
        names = [each.name for each in status.warriors]
        if names != self._names:
            self._names[:] = names
            self.clear()
            for index, name in enumerate(names):
                self.addItem(self._theme.swatch(index), name)
        self.setCurrentIndex(current)
