"""An analysis on screen: its sentences, its tables of causes, its splits and its charts."""

import html
from dataclasses import dataclass

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QSizePolicy,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from corewin_py.base.tables import Column
from corewin_py.base.wording import counted
from corewin_py.matches.counts import Outcome
from corewin_py.qt.features.losses.chart import CycleChart
from corewin_py.qt.features.losses.split_page import SplitPage
from corewin_py.qt.runtime.jobs import Job, Jobs
from corewin_py.qt.state.documents import LineFigure, LineFigures
from corewin_py.qt.state.settings import Settings
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import Strip, name_control
from corewin_py.qt.widgets.plain import ElidedLabel, plain_label
from corewin_py.qt.widgets.plots import captioned
from corewin_py.qt.widgets.tables import ColumnTable
from corewin_py.tuning.losses.analysis import Analysis
from corewin_py.tuning.losses.causes import PLURALS, Cause, Grouping, cause_columns, causes
from corewin_py.tuning.losses.groups import Example, Group
from corewin_py.tuning.losses.sentences import Sentence, findings, headline, percent
from corewin_py.tuning.losses.tally import Question, Topic, cycle_edges

_IN_EDITOR = "losses/in_editor"
_GROUPINGS = {
    "A row for each wound": Grouping.WOUND,
    "A row for each line and kind": Grouping.LINE_AND_KIND,
    "A row for each of my lines": Grouping.MY_LINE,
    "A row for each kind of wound": Grouping.KIND,
}
_CHARTS = {Topic.WOUND_CYCLE: "Cycle of the decisive wound", Topic.LAST_CYCLE: "Cycle of death"}


@dataclass(frozen=True)
class _Contents:
    """All that is shown of an analysis. It is worked out in a job, since a large field takes seconds."""

    analysis: Analysis
    sentences: list[Sentence]
    causes: dict[Outcome, list[Cause]]
    bands: dict[Topic, dict[int, Group]]
    figures: LineFigures


class AnalysisView(QWidget):
    """Shows an analysis against all its opponents, or against the one that the user chooses."""

    opened = Signal(object, object)  # an Analysis, and an Example from it
    filled = Signal()
    figures_changed = Signal()

    def __init__(self, theme: Theme, jobs: Jobs, settings: Settings) -> None:
        super().__init__()
        self._jobs, self._settings = jobs, settings
        self._whole: Analysis | None = None
        self._contents: _Contents | None = None
        self.opponent = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.headline, self.status = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self.sentences = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.tables = {
            outcome: ColumnTable[Cause](f"Causes of {plural}", theme, _identity)
            for outcome, plural in PLURALS.items()
        }
        self.split = SplitPage(theme, jobs)
        self.tabs = QTabWidget(documentMode=True)
        self.grouping = QComboBox()
        self.in_editor = QCheckBox("Losses in the editor")
        self.in_editor.setChecked(settings.get(_IN_EDITOR, True))
        self.charts = {topic: CycleChart(title, theme) for topic, title in _CHARTS.items()}
        self._lay_out()
        self.opponent.activated.connect(self._work_out)
        self.grouping.activated.connect(self._work_out)
        self.tabs.currentChanged.connect(self._follow_tab)
        self.in_editor.toggled.connect(self._toggle_figures)
        self.sentences.linkActivated.connect(self._open_sentence)
        for table in self.tables.values():
            table.opened.connect(lambda item, table=table: self._open(table.rows[item].example))
        for chart in self.charts.values():
            chart.opened.connect(self._open)
        self.split.opened.connect(self.opened)
        self._follow_tab()

    @property
    def figures(self) -> LineFigures | None:
        """Each line's share of the losses, if the editor is to show them."""
        return self._contents.figures if self._contents and self.in_editor.isChecked() else None

    def show_analysis(self, analysis: Analysis | None) -> None:
        """The chosen opponent, tab and rows stay chosen, if the new analysis has them."""
        chosen = self._whole and self.opponent.currentData() and self._whole.name(self.opponent.currentData())
        self._whole = analysis
        self.opponent.clear()
        if analysis is None:
            self._jobs.discard(self)
            self._contents = None
            self.figures_changed.emit()
            return
        groups = {group.values("opponent")[0]: group for group in analysis.total.split("opponent")}
        if len(groups) > 1:
            self.opponent.addItem(f"All {len(groups):,} opponents")
        for opponent in sorted(groups, key=lambda each: -groups[each].counts[Outcome.LOSS]):
            lost = groups[opponent].counts[Outcome.LOSS]
            self.opponent.addItem(f"{analysis.name(opponent)} ({lost:,} lost)", opponent)
            if analysis.name(opponent) == chosen:
                self.opponent.setCurrentIndex(self.opponent.count() - 1)
        self.opponent.setVisible(len(groups) > 1)
        self._work_out()

    def _lay_out(self) -> None:
        name_control(
            self.opponent, "Opponent to show", "Show the rounds against all opponents, or against one"
        )
        self.opponent.setMaximumWidth(240)
        self.opponent.setMaxVisibleItems(20)
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.headline.setContentsMargins(3, 2, 6, 2)
        heading = Strip()
        heading.row.addWidget(self.opponent)
        heading.row.addWidget(self.headline)
        heading.row.addWidget(self.status, 1)
        self.sentences.setContentsMargins(6, 2, 6, 6)
        self.sentences.setAccessibleName("Findings")
        self.sentences.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)

        for outcome, table in self.tables.items():
            tip = f"Your {PLURALS[outcome]} by decisive wound. Enter or a double click debugs a typical round"
            self.tabs.setTabToolTip(self.tabs.addTab(table, ""), tip)
        self.tabs.setTabToolTip(
            self.tabs.addTab(self.split, "Split"), "Your score by line run, P-space, first mover or distance"
        )
        name_control(self.grouping, "Rows", "What the rounds of one row have in common")
        self.grouping.addItems(list(_GROUPINGS))
        self.in_editor.setToolTip("Show each line's share of your losses in the editor's gutter")
        corner = Strip()
        corner.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        corner.row.setContentsMargins(0, 0, 4, 0)
        corner.row.setSpacing(10)
        corner.row.addWidget(self.grouping)
        corner.row.addWidget(self.in_editor)
        self.tabs.setCornerWidget(corner)

        charts = QWidget()
        row = QHBoxLayout(charts)
        row.setContentsMargins(0, 0, 0, 0)
        for topic, chart in self.charts.items():
            row.addWidget(captioned(chart, plain_label(_CHARTS[topic]), ("Wins", "", "Losses")), 1)
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        splitter.addWidget(self.tabs)
        splitter.addWidget(charts)
        splitter.setSizes([6800, 3200])
        splitter.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(heading)
        layout.addWidget(self.sentences)
        layout.addWidget(splitter, 1)

    def _work_out(self) -> None:
        assert self._whole
        opponent, grouping = self.opponent.currentData(), _GROUPINGS[self.grouping.currentText()]
        analysis = self._whole.against(opponent) if opponent else self._whole
        self._jobs.start(lambda job: _contents(job, analysis, grouping), self._show, key=self)
        self.split.show_analysis(analysis)

    def _show(self, contents: _Contents) -> None:
        self._contents, analysis = contents, contents.analysis
        self.headline.setText(headline(analysis))
        self.sentences.setText("".join(_paragraph(*each) for each in enumerate(contents.sentences)))
        for tab, (outcome, table) in enumerate(self.tables.items()):
            self.tabs.setTabText(tab, f"{PLURALS[outcome].title()} ({analysis.total.counts[outcome]:,})")
            table.show_rows(
                cause_columns(outcome, len(analysis.tallies) > 1), contents.causes[outcome], _colour
            )
        for topic, chart in self.charts.items():
            chart.show_bands(cycle_edges(analysis.tournament.rules, topic), contents.bands[topic])
        self.filled.emit()
        self.figures_changed.emit()

    def _follow_tab(self) -> None:
        self.grouping.setEnabled(self.tabs.currentWidget() is not self.split)
        self.setFocusProxy(self.tabs.currentWidget())

    def _toggle_figures(self, shown: bool) -> None:
        self._settings.set(_IN_EDITOR, shown)
        self.figures_changed.emit()

    def _open_sentence(self, link: str) -> None:
        if self._contents and (example := self._contents.sentences[int(link)].example):
            self._open(example)

    def _open(self, example: Example) -> None:
        if self._contents:
            self.opened.emit(self._contents.analysis, example)


def _contents(job: Job, analysis: Analysis, grouping: Grouping) -> _Contents:
    rows = {outcome: causes(analysis, outcome, grouping) for outcome in Outcome}
    for outcome, each in rows.items():
        columns = cause_columns(outcome)
        for cause in each:
            job.check()
            for column in columns:
                column.value(cause)  # A cause keeps its values, so the UI thread will find them ready.
    bands = {topic: analysis.groups(Question(topic)) for topic in _CHARTS}
    return _Contents(analysis, findings(analysis), rows, bands, _line_figures(analysis))


def _line_figures(analysis: Analysis) -> LineFigures:
    hit = [cause for cause in causes(analysis, Outcome.LOSS, Grouping.MY_LINE) if cause.example.my_line]
    whom = f" to {analysis.name(next(iter(analysis.tallies)))}" if len(analysis.tallies) == 1 else ""

    def figure(cause: Cause) -> LineFigure:
        share, rounds = percent(cause.share), counted(cause.group.rounds, "round")
        tip = f"{share} of your losses{whom} ({rounds}) were decided by a wound here: {cause.kind_text}."
        return LineFigure(share, cause.share / hit[0].share, tip)

    return LineFigures(analysis.warrior.source, {cause.example.my_line or 0: figure(cause) for cause in hit})


def _paragraph(number: int, sentence: Sentence) -> str:
    link = f' <a href="{number}">Debug</a>' if sentence.example else ""
    return f'<p style="margin:2px 0">{html.escape(sentence.text)}{link}</p>'


def _identity(cause: Cause) -> tuple[str, ...]:
    return cause.opponent_text, cause.kind_text, cause.my_line_text, cause.their_line_text


def _colour(column: Column[Cause], cause: Cause) -> str | None:
    return (
        "warning"
        if column.key == "kind" and cause.outcome is Outcome.LOSS and not cause.group.kinds
        else None
    )
