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

from corewin_py.base.wording import counted, percent
from corewin_py.matches.counts import Outcome
from corewin_py.qt.features.losses.cause_page import CausePage
from corewin_py.qt.features.losses.chart import CycleChart
from corewin_py.qt.features.losses.split_page import SplitPage
from corewin_py.qt.runtime.jobs import Job, Jobs
from corewin_py.qt.state.documents import LineFigure, LineFigures
from corewin_py.qt.state.settings import Settings
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import Strip, name_control
from corewin_py.qt.widgets.plain import ElidedLabel, plain_label
from corewin_py.qt.widgets.plots import captioned
from corewin_py.tuning.losses.analysis import Analysis
from corewin_py.tuning.losses.causes import PLURALS, Cause, cause_columns, causes
from corewin_py.tuning.losses.groups import CAUSE_FIELDS, Example, Group
from corewin_py.tuning.losses.sentences import Sentence, findings, headline
from corewin_py.tuning.losses.tally import Question, Topic, cycle_edges

_IN_EDITOR = "losses/in_editor"
_CHARTS = {Topic.EFFECT_CYCLE: "Cycle in which it took effect", Topic.LAST_CYCLE: "Cycle of death"}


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
        self._theme, self._jobs, self._settings = theme, jobs, settings
        self._whole: Analysis | None = None
        self._contents: _Contents | None = None
        self.opponent = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.headline, self.status = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self.sentences = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.pages = {outcome: CausePage(outcome, theme, jobs) for outcome in PLURALS}
        self.split = SplitPage(theme, jobs)
        self.tabs = QTabWidget(documentMode=True)
        self.in_editor = QCheckBox("Losses in the editor")
        self.in_editor.setChecked(settings.get(_IN_EDITOR, True))
        self.charts = {topic: CycleChart(title, theme) for topic, title in _CHARTS.items()}
        self._lay_out()
        self.opponent.activated.connect(self._work_out)
        self.tabs.currentChanged.connect(self._follow_tab)
        self.in_editor.toggled.connect(self._toggle_figures)
        self.sentences.linkActivated.connect(self._open_sentence)
        theme.changed.connect(self._show_sentences)
        for page in self.pages.values():
            page.opened.connect(self._open)
        for chart in self.charts.values():
            chart.opened.connect(self._open)
        self.split.opened.connect(self.opened)
        self._follow_tab()

    @property
    def figures(self) -> LineFigures | None:
        """Each part's share of the losses, if the editor is to show them."""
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
            self.opponent.addItem(
                f"{analysis.name(opponent)} ({analysis.family(opponent)}, {lost:,} lost)", opponent
            )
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

        for outcome, page in self.pages.items():
            tip = f"Your {PLURALS[outcome]} by cause. Enter or a double click debugs a typical round"
            self.tabs.setTabToolTip(self.tabs.addTab(page, ""), tip)
        self.tabs.setTabToolTip(
            self.tabs.addTab(self.split, "Split"), "Your score by part, family, line, P-space or placement"
        )
        self.in_editor.setToolTip("Show each part's share of your losses in the editor's gutter")
        corner = Strip()
        corner.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        corner.row.setContentsMargins(0, 0, 4, 4)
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
        splitter.setSizes([7300, 2700])
        splitter.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(heading)
        layout.addWidget(self.sentences)
        layout.addWidget(splitter, 1)

    def _work_out(self) -> None:
        assert self._whole
        opponent = self.opponent.currentData()
        analysis = self._whole.against(opponent) if opponent else self._whole
        self._jobs.start(lambda job: _contents(job, analysis), self._show, key=self)
        self.split.show_analysis(analysis)

    def _show(self, contents: _Contents) -> None:
        self._contents, analysis = contents, contents.analysis
        self.headline.setText(headline(analysis))
        self._show_sentences()
        for tab, (outcome, page) in enumerate(self.pages.items()):
            self.tabs.setTabText(tab, f"{PLURALS[outcome].title()} ({analysis.total.counts[outcome]:,})")
            page.show_causes(contents.causes[outcome], len(analysis.tallies) > 1)
        for topic, chart in self.charts.items():
            chart.show_bands(cycle_edges(analysis.tournament.rules, topic), contents.bands[topic])
        self.filled.emit()
        self.figures_changed.emit()

    def _show_sentences(self) -> None:
        # A label keeps its links' colour when the palette changes, so the text names the colour.
        colour, sentences = self._theme.colour("accent"), self._contents.sentences if self._contents else ()
        self.sentences.setText("".join(_paragraph(*each, colour.name()) for each in enumerate(sentences)))

    def _follow_tab(self) -> None:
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


def _contents(job: Job, analysis: Analysis) -> _Contents:
    rows = {outcome: causes(analysis, outcome) for outcome in Outcome}
    for outcome, each in rows.items():
        columns = cause_columns(outcome)
        for cause in each:
            job.check()
            for column in columns:
                column.value(cause)  # A cause keeps its values, so the UI thread will find them ready.
    bands = {topic: analysis.groups(Question(topic)) for topic in _CHARTS}
    return _Contents(analysis, findings(analysis), rows, bands, _line_figures(analysis))


def _line_figures(analysis: Analysis) -> LineFigures:
    """Each part's share of the losses. It shades all the part's lines, since no one of them is to blame."""
    lost, figures = analysis.ended(Outcome.LOSS), {}
    whom = f" to {analysis.name(next(iter(analysis.tallies)))}" if len(analysis.tallies) == 1 else ""
    groups = lost.split("my_part")
    for group in reversed(groups):
        part, share = analysis.anatomy.parts[group.values("my_part")[0]], percent(group.rounds, lost.rounds)
        cause = Cause(analysis, Outcome.LOSS, group.split(*CAUSE_FIELDS)[0], 0)
        tip = (
            f"{share} of your losses{whom} ({counted(group.rounds, 'round')}) stopped your "
            f"{part.name} first. Most often: {cause.text}."
        )
        lines = sorted({analysis.warrior.lines[each] for each in part.instructions if each not in part.data})
        for line in lines:
            figures[line] = LineFigure(
                share if line == lines[0] else "", group.rounds / groups[0].rounds, tip
            )
    return LineFigures(analysis.warrior.source, figures)


def _paragraph(number: int, sentence: Sentence, link_colour: str) -> str:
    link = f' <a href="{number}" style="color:{link_colour}">Debug</a>' if sentence.example else ""
    return f'<p style="margin:2px 0">{html.escape(sentence.text)}{link}</p>'
