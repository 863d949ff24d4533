"""The Losses panel: the job that analyses the challenge, and its progress."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QProgressBar, QPushButton, QVBoxLayout, QWidget

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import counted
from corewin_py.mars.cancel import Cancelled
from corewin_py.matches.control import Progress, Stage
from corewin_py.matches.executor import Threads
from corewin_py.qt.features.losses.view import AnalysisView
from corewin_py.qt.runtime.jobs import Job
from corewin_py.qt.runtime.playing import progress_text
from corewin_py.qt.session import Session
from corewin_py.qt.state.moment import Moment, line_in
from corewin_py.qt.widgets.challenge_bar import ChallengeBar
from corewin_py.qt.widgets.controls import button
from corewin_py.qt.widgets.placeholder import Placeholder
from corewin_py.tournament.entrants import Skipped
from corewin_py.tournament.export import describe_settings
from corewin_py.tournament.plan import Plan, make_tournament
from corewin_py.tuning.losses.analysis import Analysis, analyse
from corewin_py.tuning.losses.groups import Example


@dataclass(frozen=True)
class _Result:
    analysis: Analysis
    skipped: list[Skipped]


class LossesPanel(QWidget):
    """Analyses the warrior being tuned, and shows the result until another warrior or field is chosen."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._job: Job | None = None
        self._plan: Plan | None = None  # of the analysis that is shown or under way
        self._result: _Result | None = None
        self.view = AnalysisView(session.theme, session.jobs, session.settings)
        self.start = button(
            QPushButton(), "Analyse", self._start_or_cancel, "Find out why this warrior loses"
        )
        self.progress = QProgressBar(textVisible=False)
        self._pages = Placeholder(self.view, self.view)
        self.message = self._pages.message
        self._lay_out()
        self.view.opened.connect(self._open_round)
        self.view.filled.connect(self._pages.show_content)
        self.view.figures_changed.connect(self._show_figures)
        session.tuning.changed.connect(self._follow_challenge)
        session.tuning.playing.connect(self._follow_tournament)
        session.documents.edited.connect(self._show_status)
        self._follow_challenge()

    def analyse(self) -> None:
        """Play the challenge, with each warrior as it stands in the editor."""
        session, plan = self._session, self._session.tuning.challenge
        if plan is None:
            return
        self._plan, texts, threads = plan, session.documents.unfiled_texts(), session.threads
        self._job = session.jobs.start(
            lambda job: _analyse(job, plan, texts, threads),
            self._finish,
            progress=self._show_progress,
            failed=self._fail,
            key=self,
        )
        self._show_progress(Progress(Stage.ASSEMBLING))

    def _lay_out(self) -> None:
        bar = ChallengeBar(self._session.tuning, self._session.battle)
        self.progress.setAccessibleName("Analysis's progress")
        self.progress.setFixedSize(140, 8)
        bar.row.addWidget(self.progress)
        bar.row.addWidget(self.start)
        self.setFocusProxy(self._pages)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(bar)
        layout.addWidget(self._pages, 1)

    def _start_or_cancel(self) -> None:
        if self._job:
            self._job.cancel()
        else:
            self.analyse()

    def _follow_challenge(self) -> None:
        """Drop an analysis of another warrior or field. One with other rounds or another seed still holds."""
        old, new = self._plan, self._session.tuning.challenge
        if not (old and new and _subject(old) == _subject(new)):
            self._clear(_invitation(new))
        self.start.setEnabled(new is not None)

    def _follow_tournament(self, playing: bool) -> None:
        """Say that a challenge is being scored, since its analysis will follow."""
        tuning = self._session.tuning
        if self._job or not (tuning.last_plan and tuning.last_plan.kind.has_challenger):
            return
        if playing:
            self._say("Scoring…")
        else:
            self.message.setText(_invitation(tuning.challenge))
            self._show_status()

    def _say(self, text: str) -> None:
        """Show a status, both over an earlier analysis and in place of one."""
        self.message.setText(text)
        self.view.status.setText(text)

    def _clear(self, message: str) -> None:
        self._session.jobs.discard(self)
        self.view.show_analysis(None)
        self._plan = self._result = None
        self._pages.show_message(message)
        self._end_job()

    def _end_job(self) -> None:
        self._job = None
        self.start.setText("Analyse")
        self.progress.hide()
        self._show_status()

    def _show_progress(self, progress: Progress) -> None:
        self.start.setText("Cancel")
        self.progress.show()
        self.progress.setRange(0, 100 if progress.total else 0)
        self.progress.setValue(int(100 * progress.share))
        self._say(progress_text("Analysing", progress))

    def _finish(self, result: _Result) -> None:
        self._result = result
        self.view.show_analysis(result.analysis)
        self._end_job()

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, Cancelled):
            self._clear(f"Not analysed: {error}")
        elif self._result:
            self._end_job()
        else:
            self._clear(_invitation(self._plan))

    def _show_status(self) -> None:
        if self._job or not self._result:
            return
        analysis, skipped = self._result.analysis, self._result.skipped
        notes = [describe_settings(analysis.tournament)]
        if skipped:
            notes.insert(0, f"{counted(len(skipped), 'file')} skipped")
        if not analysis.complete:
            notes.insert(0, f"Stopped after {counted(analysis.total.rounds, 'round')}")
        if self._edited(analysis):
            notes.insert(0, "Edited since this analysis")
        self.view.status.setText(" · ".join(notes))

    def _edited(self, analysis: Analysis) -> bool:
        try:
            return self._session.documents.text(_document(analysis)) != analysis.warrior.source
        except OSError:
            return False

    def _show_figures(self) -> None:
        if self._result:
            self._session.documents.set_line_figures(_document(self._result.analysis), self.view.figures)

    def _open_round(self, analysis: Analysis, example: Example) -> None:
        match = analysis.match(example.opponent)
        lines = [line_in(match, 0, example.my_line), line_in(match, 1, example.their_line)]
        victim = example.victim
        moment = Moment(example.step, example.address, lines[victim], lines[1 - victim], victim)
        self._session.open_round(match, example.round, 0, moment)


def _subject(plan: Plan) -> tuple[object, ...]:
    return plan.warriors, plan.opponents, plan.rules


def _invitation(plan: Plan | None) -> str:
    if plan is None:
        return "Open a warrior, and this panel can show why it loses."
    return (
        f"Press Analyse to see why {plan.warriors[0].name} loses: which enemy parts beat it, how, and "
        f"when.\nIt plays {counted(plan.match_rounds, 'round')} against each opponent."
    )


def _document(analysis: Analysis) -> Path:
    """The path by which the editor knows the analysed warrior."""
    return analysis.tournament.entrants[0].path.resolve()


def _analyse(job: Job, plan: Plan, texts: Mapping[Path, str], threads: int | None) -> _Result:
    """The work of the job."""
    skipped: list[Skipped] = []

    def skip(file: Skipped) -> None:
        if file.path == plan.warriors[0]:
            raise Refusal(f"{file.path.name} does not assemble.\n{file.message.splitlines()[0]}")
        skipped.append(file)

    challenge = make_tournament(plan, skip, texts, job.check)
    with Threads(job, plan.rules, threads, statistics=True) as executor:
        analysis = analyse(challenge, executor)
    if not analysis.total.rounds:
        raise Cancelled
    return _Result(analysis, skipped)
