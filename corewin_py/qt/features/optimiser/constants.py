"""The table of a warrior's EQUs, in which the user ticks those to tune and gives their ranges."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from corewin_py.qt.widgets.plain import tooltip
from corewin_py.redcode.tunable.tune import Constant

NAME, VALUE, RANGE, BEST = range(4)
ANY = "any"
_RANGE_TIP = f"The values to try: 4..100, 200..CORESIZE-200 by 4, a list such as 2667, 1143, or {ANY}"
_Flag = Qt.ItemFlag


class ConstantsTable(QTableWidget):
    """It only shows the source. A tick or an edited range is a request to change the `;tune` comment."""

    tune_requested = Signal(str, object)  # a name, and what follows `;tune` or None to remove it

    def __init__(self) -> None:
        super().__init__(0, 4)
        self.constants: Sequence[Constant] = ()
        self._best: Mapping[str, int] = {}
        self.setAccessibleName("Constants")
        self.setHorizontalHeaderLabels(["Tune", "Value", "Range", "Best"])
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setMaximumSectionSize(400)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(RANGE, QHeaderView.ResizeMode.Stretch)
        self.itemChanged.connect(self._request)

    def show_constants(self, constants: Sequence[Constant]) -> None:
        self.constants = constants
        with QSignalBlocker(self):
            self.setRowCount(len(constants))
            for row, constant in enumerate(constants):
                ticked = constant.tune is not None
                name = self._cell(row, NAME, constant.name, _Flag.ItemIsUserCheckable)
                name.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
                short = constant.text if len(constant.text) <= 12 else constant.text[:11] + "…"
                self._cell(row, VALUE, short).setToolTip(tooltip(constant.text))
                wanted = self._cell(row, RANGE, (constant.tune or ANY) * ticked, _Flag.ItemIsEditable)
                wanted.setToolTip(_RANGE_TIP)
        self.show_best(self._best)

    def show_best(self, values: Mapping[str, int]) -> None:
        self._best = values
        self.setColumnHidden(BEST, not values)
        with QSignalBlocker(self):
            for row, constant in enumerate(self.constants):
                self._cell(row, BEST, str(values.get(constant.name, "")))

    def _cell(self, row: int, column: int, text: str, flags: _Flag = _Flag.NoItemFlags) -> QTableWidgetItem:
        """Items are reused, so that a range that is being typed is not interrupted."""
        if (item := self.item(row, column)) is None:
            item = QTableWidgetItem()
            item.setFlags(_Flag.ItemIsEnabled | _Flag.ItemIsSelectable | flags)
            self.setItem(row, column, item)
        item.setText(text)
        return item

    def _request(self, item: QTableWidgetItem) -> None:
        name = self.constants[item.row()].name
        if item.column() == NAME:
            self.tune_requested.emit(name, "" if item.checkState() == Qt.CheckState.Checked else None)
        else:
            self.tune_requested.emit(name, "" if item.text().strip().lower() == ANY else item.text())
