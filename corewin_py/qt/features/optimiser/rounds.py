"""Opens, in the debugger, a round behind one of the optimiser's figures."""

from dataclasses import replace

import numpy as np

from corewin_py.mars.match import Match
from corewin_py.mars.play import play_match
from corewin_py.matches.counts import Outcome, duel_outcomes
from corewin_py.qt.features.optimiser.runner import Report
from corewin_py.qt.runtime.jobs import Job
from corewin_py.qt.session import Session
from corewin_py.qt.state.moment import Moment, line_in
from corewin_py.tuning.optimiser.space import Values

# Enough to find an opponent that gives trouble, within a moment.
_TRIAL_ROUNDS = 200


def open_candidate(session: Session, report: Report, values: Values) -> None:
    """Open a candidate's worst round against the opponent that it does worst against in a short trial."""
    problem = report.problem

    def work(job: Job) -> tuple[Match, int]:
        warrior = problem.warrior(values)
        rounds = max(2, _TRIAL_ROUNDS // len(problem.opponents))
        matches = [problem.final_matches(warrior, each)[0] for each in range(len(problem.opponents))]
        results = [play_match(replace(match, rounds=rounds), 1, job.stop) for match in matches]
        worst = min(range(len(results)), key=lambda index: results[index].scores[0])
        return matches[worst], int(duel_outcomes(results[worst].alive).argmax())

    session.jobs.start(work, lambda found: _open(session, report, values, *found), key=open_candidate)


def open_final_round(session: Session, report: Report, opponent: int, tuned: bool) -> None:
    """Open a round of the final scoring, if possible one that shows how the versions differ."""
    verdict, problem = report.verdict, report.problem
    assert verdict is not None
    row = verdict.opponents[opponent]
    # A lower Outcome is a better one.
    better = row.old_outcomes.astype(int) - row.new_outcomes
    telling = better if row.scores.gain.value >= 0 else -better
    match, round = map(int, np.unravel_index(telling.argmax(), telling.shape))
    warrior = verdict.winner if tuned else problem.original
    _open(
        session,
        report,
        verdict.values if tuned else None,
        problem.final_matches(warrior, opponent)[match],
        round,
    )
    old, new = (Outcome(each[match, round]).name.lower() for each in (row.old_outcomes, row.new_outcomes))
    session.notices.say(f"This round is a {new} with the tuned values, and a {old} with the original ones.")


def _open(session: Session, report: Report, values: Values | None, match: Match, round: int) -> None:
    mine, opponent = match.warriors
    match = replace(match, warriors=[replace(mine, path=report.path), opponent])
    label = "original" if values is None else ", ".join(map(str, values))
    moment = Moment(0, line=line_in(match, 0, report.problem.constants[0].line))
    session.open_round(match, round, 0, moment, titles={0: f"{report.path.stem} ({label})"})
