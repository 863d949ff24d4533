"""The background job that plays a tournament."""

import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from corewin_py.base.refusal import Refusal
from corewin_py.mars.cancel import Cancelled
from corewin_py.matches.control import Progress, Stage
from corewin_py.matches.executor import Threads
from corewin_py.qt.features.tournament.report import Report
from corewin_py.qt.runtime.jobs import Job
from corewin_py.store.store import Store
from corewin_py.tournament.entrants import Skipped
from corewin_py.tournament.plan import NoneAssembleError, Plan, make_tournament
from corewin_py.tournament.results import Results
from corewin_py.tournament.runner import play_tournament
from corewin_py.tournament.standings import Standings

# Standings are computed in Python, which holds up the window, so they get at most this share of the time.
_STANDINGS_SHARE = 0.05
_STANDINGS_SECONDS = 0.3


class TournamentWork:
    """The work of a job, whose progress and result are `Report`s."""

    def __init__(self, plan: Plan, texts: Mapping[Path, str], threads: int | None, store: Store) -> None:
        self._plan, self._texts, self._threads, self._store = plan, texts, threads, store
        self._report = Report()
        self._standings_due = 0.0

    def __call__(self, job: Job) -> Report:
        try:
            self._play(job)
        except Cancelled:
            pass
        except NoneAssembleError as error:
            self._update(error=str(error), preset=error.preset)
        except (Refusal, OSError) as error:
            self._update(error=str(error))
        return self._update(stage=Stage.ENDED)

    def _play(self, job: Job) -> None:
        tournament = make_tournament(self._plan, self._skip, self._texts, job.check)
        results = Results(tournament)
        self._store.reuse_matches(results, job.check)
        job.on_progress = lambda progress: job.report(self._playing(results, progress))
        with Threads(job, tournament.rules, self._threads, tournament.match_size) as executor:
            play_tournament(results, executor, keep=self._store.keep_matches)
        self._update(standings=_with_matrix(self._store.finish(results)))

    def _playing(self, results: Results, progress: Progress) -> Report:
        if progress.stage is Stage.COMPILING:
            return self._update(stage=progress.stage)
        if (started := time.monotonic()) >= self._standings_due and not results.complete:
            self._update(standings=_with_matrix(Standings(results.copy())))
            cost = time.monotonic() - started
            self._standings_due = started + max(_STANDINGS_SECONDS, cost / _STANDINGS_SHARE)
        return self._update(stage=Stage.PLAYING, progress=progress)

    def _skip(self, file: Skipped) -> None:
        self._update(skipped=(*self._report.skipped, file))

    def _update(self, **changes: Any) -> Report:
        self._report = replace(self._report, **changes)
        return self._report


def stored_report(store: Store, run: int, job: Job) -> Report:
    """The work of a job that fetches an earlier run."""
    return Report(Stage.ENDED, standings=_with_matrix(Standings(store.load_run(run, job.check))))


def _with_matrix(standings: Standings) -> Standings:
    """Compute the matrix now, in the job, so that the UI thread does not have to."""
    _ = standings.matrix
    return standings
