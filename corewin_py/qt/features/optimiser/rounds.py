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
from corewin_py.redcode.tunable.changes import Change
from corewin_py.redcode.warrior import Warrior
from corewin_py.tuning.optimiser.space import Values
from corewin_py.tuning.optimiser.verdict import OpponentScores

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

    label = _label(report, values)
    session.jobs.start(work, lambda found: _open(session, report, label, *found), key=open_candidate)


def open_final_round(session: Session, report: Report, opponent: int, tuned: bool) -> None:
    """Open a round of the final scoring, if possible one that shows how the versions differ."""
    verdict = report.verdict
    assert verdict is not None
    warrior = verdict.winner if tuned else report.problem.original
    label = _label(report, verdict.values) if tuned else "original"
    old, new = _open_telling(session, report, warrior, label, opponent, verdict.opponents[opponent])
    session.notices.say(f"This round is a {new} for the tuned warrior, and a {old} for the original.")


def open_edit(session: Session, report: Report, change: Change) -> None:
    """Open a round of the final scoring that an edit changes, against the opponent it matters most for."""
    verdict = report.verdict
    assert verdict is not None
    if own := verdict.own_gains.get(change):
        gains = [row.scores.gain.value for row in own.opponents]
        opponent = int(np.argmax(gains) if own.gain.value >= 0 else np.argmin(gains))
        label, row = _label(report, verdict.values), own.opponents[opponent]
        old, new = _open_telling(session, report, verdict.winner, label, opponent, row, change.line)
        session.notices.say(
            f"This round is a {new} with the edit at line {change.line}, and a {old} without it."
        )


def _open_telling(
    session: Session,
    report: Report,
    warrior: Warrior,
    label: str,
    opponent: int,
    row: OpponentScores,
    line: int | None = None,
) -> tuple[str, str]:
    """Open the round that best shows the row's gain or loss, and return how its two versions end that."""
    # A lower Outcome is a better one.
    better = row.old_outcomes.astype(int) - row.new_outcomes
    telling = better if row.scores.gain.value >= 0 else -better
    match, round = map(int, np.unravel_index(telling.argmax(), telling.shape))
    _open(session, report, label, report.problem.final_matches(warrior, opponent)[match], round, line)
    old, new = (Outcome(each[match, round]).name.lower() for each in (row.old_outcomes, row.new_outcomes))
    return old, new


def _label(report: Report, values: Values) -> str:
    return "edited" if report.problem.editable else ", ".join(map(str, values))


def _open(
    session: Session, report: Report, label: str, match: Match, round: int, line: int | None = None
) -> None:
    """Show a round, with the editor at this line, or else at the first constant or instruction."""
    mine, opponent = match.warriors
    match = replace(match, warriors=[replace(mine, path=report.path), opponent])
    line = line or next((each.line for each in report.problem.constants), mine.lines[0])
    moment = Moment(0, line=line_in(match, 0, line))
    session.open_round(match, round, 0, moment, titles={0: f"{report.path.stem} ({label})"})
