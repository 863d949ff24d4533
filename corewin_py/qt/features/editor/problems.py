"""Every error, warning and finding of the check in the open sources and the battle's warriors."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeView

from corewin_py.base.wording import without_direction_marks
from corewin_py.qt.features.editor.buffers import Buffers
from corewin_py.qt.runtime.engine import Engine
from corewin_py.qt.state.battle import Battle
from corewin_py.qt.state.checks import Checks
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.plain import tooltip
from corewin_py.redcode.diagnostics import Diagnostic

Problem = tuple[Path, Diagnostic]
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_HEADINGS = ("File", "Line", "Problem")
_ICONS = {"error": "mdi6.close-circle", "warning": "mdi6.alert"}
_ROOT = QModelIndex()


class ProblemTable(QAbstractTableModel):
    def __init__(self, theme: Theme, parent: QTreeView) -> None:
        super().__init__(parent)
        self.problems: list[Problem] = []
        self._icons = {severity: theme.icon(name, severity) for severity, name in _ICONS.items()}

    def set_problems(self, problems: list[Problem]) -> None:
        if problems != self.problems:
            self.beginResetModel()
            self.problems = problems
            self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.problems)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return _HEADINGS[section] if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        path, diagnostic = self.problems[index.row()]
        if role == Role.DisplayRole:
            name = without_direction_marks(path.name)
            return (name, f"{diagnostic.line}:{diagnostic.column}", diagnostic.message)[index.column()]
        if role == Role.DecorationRole and index.column() == 0:
            return self._icons[diagnostic.severity]
        if role == Role.AccessibleDescriptionRole:
            return diagnostic.severity
        return tooltip(diagnostic.text(path)) if role == Role.ToolTipRole else None


class ProblemsDock(Dock):
    chosen = Signal(object, int, int)  # path, line, column

    def __init__(
        self, engine: Engine, buffers: Buffers, battle: Battle, checks: Checks, theme: Theme
    ) -> None:
        super().__init__("problems", "Problems", engine)
        self._buffers, self._battle, self._checks = buffers, battle, checks
        self.view = QTreeView(rootIsDecorated=False, uniformRowHeights=True, allColumnsShowFocus=True)
        self.view.setAccessibleName("Problems")
        self.view.setFrameShape(QFrame.Shape.NoFrame)
        self.table = ProblemTable(theme, self.view)
        self.view.setModel(self.table)
        self.view.header().setResizeContentsPrecision(50)
        for column in (0, 1):
            self.view.header().setSectionResizeMode(column, QHeaderView.ResizeMode.ResizeToContents)
        self.set_content(self.view)
        self.view.clicked.connect(self._choose)
        self.view.activated.connect(self._choose)
        for signal in (
            buffers.analysed,
            buffers.removed,
            buffers.state_changed,
            battle.changed,
            checks.changed,
        ):
            signal.connect(self._collect)
        battle.refused.connect(self._raise_panel)
        self._collect()

    def _collect(self) -> None:
        battle = self._battle
        found = {
            path: (*warrior.warnings, *self._checks.warnings(path))
            for path, warrior in zip(battle.paths, battle.warriors, strict=True)
        }
        found |= {buffer.path: buffer.analysis.diagnostics for buffer in self._buffers if buffer.analysis}
        problems = [(path, each) for path, diagnostics in found.items() for each in diagnostics]
        self.table.set_problems(sorted(problems, key=lambda problem: problem[1].severity != "error"))
        self.setWindowTitle(f"Problems ({len(problems):,})" if problems else "Problems")
        self.show_empty(
            None
            if problems
            else "No problems. The assembler's errors and warnings appear here as you type, and the "
            "check's findings after a reload."
        )

    def _raise_panel(self) -> None:
        # The focus belongs in the editor, at the error.
        self.show()
        self.raise_()

    def _choose(self, index: QModelIndex) -> None:
        path, diagnostic = self.table.problems[index.row()]
        buffer = self._buffers.find(path)
        if finding := self._checks.warnings(path, buffer.text if buffer else None).get(diagnostic):
            self._checks.open(path, finding)
        self.chosen.emit(path, diagnostic.line, diagnostic.column)
