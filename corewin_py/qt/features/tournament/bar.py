"""The line along the top of the Results dock: its pages, how the tournament is going, and the buttons."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QTabBar, QWidget

from corewin_py.base.wording import counted
from corewin_py.matches.control import Stage
from corewin_py.qt.features.tournament.report import Report
from corewin_py.qt.runtime.playing import COMPILING
from corewin_py.qt.widgets.controls import tool_button
from corewin_py.qt.widgets.plain import ElidedLabel
from corewin_py.tournament.export import describe, describe_extent, describe_settings
from corewin_py.tournament.schedule import Kind, Tournament

_STEPS = 1000


def duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    if seconds < 100:
        return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
    return f"{minutes} min" if minutes < 100 else f"{minutes // 60} h {minutes % 60} min"


def status_text(report: Report, paused: bool) -> str:
    standings, progress = report.standings, report.progress
    if report.stage is Stage.ASSEMBLING:
        return "Paused" if paused else "Assembling the warriors…"
    if report.stage is Stage.COMPILING:
        return COMPILING
    if standings is None:
        if report.stage is Stage.PLAYING:
            return "Starting…"
        return f"Not played: {report.error}" if report.error else "Cancelled"
    if progress is None:
        state = "An earlier run"
    elif standings.results.complete:
        state = f"Finished in {duration(progress.seconds)}"
        if reused := standings.results.matches_reused:
            state += f", with {counted(reused, 'stored match', 'stored matches')}"
    elif report.stage is Stage.ENDED:
        state = f"Stopped after {describe_extent(standings.results)}"
    elif paused:
        state = "Paused"
    else:
        state = "Starting" if progress.seconds_left is None else f"{duration(progress.seconds_left)} left"
    return f"{state} · {title(standings.tournament)}"


def title(tournament: Tournament) -> str:
    """The tournament's description, except that a melee of two is called by its warriors' names."""
    if tournament.kind is Kind.MELEE and tournament.match_size == 2:
        return (
            f"{' against '.join(each.name for each in tournament.entrants)}, {describe_settings(tournament)}"
        )
    return describe(tournament)


class Bar(QWidget):
    """The tabs, the progress bar, a line of status, and the buttons."""

    def __init__(self) -> None:
        super().__init__()
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Pages of the results")
        self.status = ElidedLabel()
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Tournament's progress")
        self.progress.setFixedSize(140, 8)
        self._row = layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 4, 0)
        layout.setSpacing(2)
        layout.addWidget(self.tabs)
        layout.addSpacing(10)
        layout.addWidget(self.progress)
        layout.addSpacing(6)
        layout.addWidget(self.status, 1)

    def add_buttons(self, *actions: QAction) -> None:
        for action in actions:
            button = tool_button(action)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self._row.addWidget(button)

    def show_report(self, report: Report, paused: bool) -> None:
        self.status.setText(status_text(report, paused))
        self.progress.setVisible(report.stage is not Stage.ENDED)
        self.progress.setRange(0, _STEPS if report.progress else 0)
        if report.progress:
            self.progress.setValue(int(_STEPS * report.progress.share))
            self.progress.setToolTip(f"{report.progress.played:,} of {report.progress.total:,} rounds")
