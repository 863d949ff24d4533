"""The controls that say how long to search."""

from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSpinBox, QWidget

from corewin_py.qt.state.settings import Settings
from corewin_py.qt.widgets.controls import name_control
from corewin_py.tuning.optimiser.problem import Budget

# Each unit's length in seconds, and the amount to suggest.
_UNITS = {"seconds": (1, 60), "minutes": (60, 10), "rounds": (None, 100_000)}
_UNIT_KEY = "optimiser/unit"


class BudgetBox(QWidget):
    """An amount and its unit. Both are remembered."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self.amount, self.unit = QSpinBox(minimum=1, maximum=2 * 10**9), QComboBox()
        self.amount.setGroupSeparatorShown(True)
        self.amount.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.amount.setFixedWidth(self.fontMetrics().horizontalAdvance("100,000,000") + 12)
        name_control(
            self.amount, "Length of the search", "How long to search. The final scoring comes on top."
        )
        name_control(self.unit, "Unit of the search's length", self.amount.toolTip())
        self.unit.addItems(list(_UNITS))
        self.unit.setCurrentText(settings.get(_UNIT_KEY, "seconds"))
        self._show_amount()
        self.unit.currentTextChanged.connect(self._change_unit)
        self.amount.valueChanged.connect(lambda amount: settings.set(self._amount_key, amount))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(4)
        row.addWidget(self.amount)
        row.addWidget(self.unit)

    @property
    def budget(self) -> Budget:
        seconds, amount = _UNITS[self.unit.currentText()][0], self.amount.value()
        return Budget(rounds=amount) if seconds is None else Budget(seconds=amount * seconds)

    @property
    def _amount_key(self) -> str:
        return f"optimiser/{self.unit.currentText()}"

    def _change_unit(self, unit: str) -> None:
        self._settings.set(_UNIT_KEY, unit)
        self._show_amount()

    def _show_amount(self) -> None:
        self.amount.setValue(self._settings.get(self._amount_key, _UNITS[self.unit.currentText()][1]))
