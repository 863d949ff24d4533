"""The page that splits the rounds into groups, with each group's wins, losses, ties and score."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QVBoxLayout, QWidget

from corewin_py.anatomy.model import Family
from corewin_py.base.tables import Column
from corewin_py.matches.counts import Outcome
from corewin_py.qt.runtime.jobs import Jobs
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import Strip, name_control
from corewin_py.qt.widgets.plain import plain_label
from corewin_py.qt.widgets.tables import ColumnTable
from corewin_py.tuning.losses import splits
from corewin_py.tuning.losses.analysis import Analysis
from corewin_py.tuning.losses.lines import line_text
from corewin_py.tuning.losses.splits import Split, SplitRow
from corewin_py.tuning.losses.tally import run_edges

Splitter = Callable[..., Split]
_BY_LINE = "Whether a line ran"
_OPENS = {"A typical loss": Outcome.LOSS, "A typical tie": Outcome.TIE, "A typical win": Outcome.WIN}


class SplitPage(QWidget):
    """`by` chooses what to split by, `which` the line or the cell, and `before` how early a line must run."""

    opened = Signal(object, object)  # an Analysis, and an Example from it

    def __init__(self, theme: Theme, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._analysis: Analysis | None = None
        self._shown: Analysis | None = None  # the one that the table's rows are from
        self._choices: dict[str, dict[str, Splitter]] = {}
        self._cycles: dict[str, int | None] = {}
        self.by, self.which, self.before, self.opens = (
            QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents) for _ in range(4)
        )
        name_control(self.by, "Split by", "What to split the rounds by")
        name_control(self.which, "Line or cell", "The line, or the cell of P-space")
        name_control(self.before, "Ran before", "Count a line only if it ran before this cycle")
        name_control(self.opens, "Round to debug", "What Enter or a double click on a row opens")
        self.which.setMaximumWidth(300)
        self.which.setMaxVisibleItems(20)
        self.opens.addItems(list(_OPENS))
        self.summary = plain_label()
        self.summary.setWordWrap(True)
        self.summary.setContentsMargins(6, 2, 6, 4)
        self.table = ColumnTable[SplitRow]("Groups of rounds", theme, lambda row: row.name)
        choices = Strip()
        choices.row.setContentsMargins(6, 4, 4, 2)
        for widget in (plain_label("Split by"), self.by, self.which, self.before):
            choices.row.addWidget(widget)
        choices.row.addStretch()
        choices.row.addWidget(plain_label("A row opens", "muted"))
        choices.row.addWidget(self.opens)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(choices)
        layout.addWidget(self.summary)
        layout.addWidget(self.table, 1)
        self.setFocusProxy(self.table)
        self.by.activated.connect(self._offer_details)
        self.which.activated.connect(self._split)
        self.before.activated.connect(self._split)
        self.table.opened.connect(self._open)

    def show_analysis(self, analysis: Analysis) -> None:
        self._analysis, self._choices = analysis, _choices(analysis)
        _refill(self.by, list(self._choices))
        cycles = [None, *run_edges(analysis.tournament.rules)[:-1]]
        self._cycles = {"at any time" if each is None else f"before cycle {each:,}": each for each in cycles}
        _refill(self.before, list(self._cycles))
        self._offer_details()

    def _offer_details(self) -> None:
        _refill(self.which, list(self._choices[self.by.currentText()]))
        self.which.setVisible(bool(self.which.currentText()))
        self.before.setVisible(self.by.currentText() == _BY_LINE)
        self._split()

    def _split(self) -> None:
        analysis, splitter = self._analysis, self._choices[self.by.currentText()][self.which.currentText()]
        assert analysis
        if self.by.currentText() == _BY_LINE:
            splitter = partial(splitter, before=self._cycles[self.before.currentText()])
        self._jobs.start(lambda job: splitter(analysis), partial(self._show, analysis), key=self)

    def _show(self, analysis: Analysis, split: Split) -> None:
        self._shown = analysis
        self.summary.setText(split.summary)
        self.table.show_rows(split.columns, split.rows, _colour)

    def _open(self, item: int) -> None:
        self.opened.emit(self._shown, self.table.rows[item].group.example(_OPENS[self.opens.currentText()]))


def _choices(analysis: Analysis) -> dict[str, dict[str, Splitter]]:
    """The ways to split an analysis, by the texts of the two lists."""
    warrior, cells = analysis.warrior, splits.pspace_cells(analysis)
    lines = {
        line_text(warrior, line): partial(splits.by_line, line=line) for line in sorted(set(warrior.lines))
    }
    pspace: dict[str, Splitter] = {
        f"Cell {cell}" if cell else "Cell 0, the last result": partial(splits.by_pspace, cell=cell)
        for cell in cells
    }
    is_switcher = analysis.anatomy.family is Family.SWITCHER
    choices: dict[str, dict[str, Splitter]] = {
        "Parts started": {"": splits.by_part},
        "Opponent's family": {"": splits.by_family},
        _BY_LINE: {"Every line": splits.by_lines, **lines},
        "P-space": pspace,
        "First mover": {"": splits.by_first_mover},
        "Distance": {"": splits.by_distance},
        "Opponent, and part chosen" if is_switcher else "Opponent": {"": splits.by_opponent}
        if len(analysis.tallies) > 1
        else {},
    }
    return {name: details for name, details in choices.items() if details}


def _refill(box: QComboBox, texts: list[str]) -> None:
    """Replace a list's items, keeping the choice even if an edit has changed its line's number."""
    chosen = box.currentText()
    code = [text.split(": ", 1)[-1] for text in (*texts, chosen)]
    box.clear()
    box.addItems(texts)
    box.setCurrentIndex(texts.index(chosen) if chosen in texts else code.index(code[-1]) % len(texts))


def _colour(column: Column[SplitRow], row: SplitRow) -> str | None:
    return "muted" if column.key == "others" else None
