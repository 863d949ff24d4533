"""The Steps panel: a table of the best steps or of imp rings, beside a picture of the selected one."""

from typing import Any

from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QComboBox, QPushButton, QSpinBox, QSplitter, QVBoxLayout, QWidget

from corewin_py.base.tables import Column
from corewin_py.qt.features.steps.picture import FillPicture
from corewin_py.qt.runtime.jobs import Job
from corewin_py.qt.session import Session
from corewin_py.qt.widgets.controls import Strip, button, field, name_control
from corewin_py.qt.widgets.plain import plain_label
from corewin_py.qt.widgets.tables import ColumnTable
from corewin_py.redcode.files import split_lines
from corewin_py.redcode.limits import MAX_CORE_SIZE, MIN_CORE_SIZE
from corewin_py.redcode.tunable.tune import literal_at
from corewin_py.tuning.steps import (
    IMP_COLUMNS,
    ImpStep,
    StepScore,
    best_steps,
    imp_steps,
    possible_mods,
    score_steps,
    step_columns,
)

OPTIMA, FIND, IMP = "Best by optima score", "Best by find-X", "Imp rings"
_ROWS = 100


class StepsPanel(QWidget):
    """The core size follows the battle's rules, and may be changed for the calculators alone."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._battle_size = self._shown_size = 0
        self.kind, self.mod = (
            QComboBox(),
            QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents),
        )
        self.kind.addItems([OPTIMA, FIND, IMP])
        self.core_size = QSpinBox(minimum=MIN_CORE_SIZE, maximum=MAX_CORE_SIZE)
        self.length = QSpinBox(minimum=1, maximum=999_999, value=100, prefix="X = ")
        for box in (self.core_size, self.length):
            box.setKeyboardTracking(False)
        self.own = field("Your step", clearable=True)
        self.own.setValidator(QRegularExpressionValidator(QRegularExpression("-?[0-9]{1,9}"), self))
        self.own.setMaximumWidth(110)
        self.insert = button(QPushButton(), "Insert", self._insert, "Put this step at the editor's cursor")
        self.table: ColumnTable[StepScore | ImpStep] = ColumnTable(
            "Steps", session.theme, lambda row: row.step
        )
        self.picture = FillPicture(session.theme)
        name_control(self.kind, "Calculator", "What to list")
        name_control(self.core_size, "Core size", "The core size")
        name_control(self.mod, "Mod", "A step of mod 4 ends up hitting every fourth cell")
        name_control(self.length, "X of find-X", "The length of the enemy to find")
        self.own.setToolTip("Score a step of your own, above the best ones")
        self._lay_out()
        self.core_size.valueChanged.connect(self._list_mods)
        for signal in (self.kind.currentTextChanged, self.mod.activated, self.length.valueChanged):
            signal.connect(self._calculate)
        self.own.textChanged.connect(self._calculate)
        self.table.picked.connect(self._draw)
        self.table.opened.connect(self._insert)
        session.battle.changed.connect(self._follow_battle)
        self._follow_battle()

    def _lay_out(self) -> None:
        bar = Strip()
        bar.row.setSpacing(6)
        for widget in (
            self.kind,
            self.length,
            self.mod,
            plain_label("in a core of"),
            self.core_size,
            self.own,
        ):
            bar.row.addWidget(widget)
        bar.row.addStretch()
        bar.row.addWidget(self.insert)
        content = QSplitter(childrenCollapsible=False)
        content.addWidget(self.table)
        content.addWidget(self.picture)
        content.setSizes([3100, 6900])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(bar)
        layout.addWidget(content, 1)
        self.setFocusProxy(self.table)

    def _follow_battle(self) -> None:
        if (size := self._session.battle.rules.core_size) != self._battle_size:
            self._battle_size = size
            self.core_size.setValue(size)
            self._list_mods()

    def _list_mods(self) -> None:
        chosen = self.mod.currentText()
        self.mod.clear()
        self.mod.addItem("any mod", None)
        for mod in possible_mods(self.core_size.value()):
            self.mod.addItem(f"mod {mod}", mod)
        self.mod.setCurrentText(chosen)
        self._calculate()

    def _calculate(self) -> None:
        kind, size, mod = self.kind.currentText(), self.core_size.value(), self.mod.currentData()
        find = self.length.value() if kind == FIND else None
        own = [int(self.own.text())] if self.own.hasAcceptableInput() else []
        self.length.setVisible(kind == FIND)
        for widget in (self.mod, self.own):
            widget.setVisible(kind != IMP)

        def work(job: Job) -> list[Any]:
            if kind == IMP:
                return imp_steps(size, _ROWS)
            best = best_steps(size, _ROWS, mod, find, job.stop)
            return score_steps(size, own, find) + [row for row in best if row.step not in own]

        def show(rows: list[Any]) -> None:
            columns: list[Column[Any]] = IMP_COLUMNS if kind == IMP else step_columns(find)
            self._shown_size, self.table.wanted = size, None
            self.table.show_rows(columns, rows)
            self.table.scrollToTop()
            self.table.setEnabled(True)
            self._draw()

        if size > 1_000_000:  # It takes long enough for the old rows to be mistaken for the new.
            self.table.setEnabled(False)
        self._session.jobs.start(work, show, key=self)

    def _draw(self) -> None:
        row, size = self.table.chosen, self._shown_size
        if isinstance(row, ImpStep):
            self.picture.show_step(f"The {row.points} points of step {row.step}", size, row.step, row.points)
        elif row:
            self.picture.show_step(f"How step {row.step} fills the core", size, row.step)

    def _insert(self) -> None:
        """Put the selected step at the editor's caret, in place of the number there if there is one."""
        session, row, caret = self._session, self.table.chosen, self._session.documents.caret()
        if row is None or caret is None:
            session.notices.say("Open a warrior, and put the cursor where the step should go.")
            return
        try:
            text = session.documents.text(caret.path)
        except OSError as error:
            session.notices.warn(f"Cannot read {caret.path}: {error.strerror}.")
            return
        line_start = sum(map(len, split_lines(text)[: caret.line - 1]))
        number = literal_at(text, caret.line, caret.column)
        start = line_start + (number.column if number else caret.column) - 1
        end = start + (number.length if number else 0)
        session.documents.replace_text(caret.path, f"{text[:start]}{row.step}{text[end:]}")
