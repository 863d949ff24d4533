"""Writes what a search found into the editor."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtGui import QKeySequence

from corewin_py.base.wording import listed
from corewin_py.qt.features.optimiser.edits import edit_source
from corewin_py.qt.features.optimiser.runner import version_note
from corewin_py.qt.session import Session
from corewin_py.qt.state.action_table import native_text
from corewin_py.redcode.tunable.changes import Change, apply_changes
from corewin_py.redcode.tunable.tune import set_values
from corewin_py.tuning.optimiser.verdict import Verdict


def apply_result(
    session: Session, path: Path, verdict: Verdict, chosen: Sequence[Change], done: Callable[[], object]
) -> None:
    """Make some of a verdict's changes as one step of undo, and record the text as a version."""
    problem, missed = verdict.problem, list[Change]()

    def edit(text: str) -> str:
        if problem.editable:
            text, missed[:] = apply_changes(problem.original.source, chosen, text)
            return text
        # A constant is found by its name, whatever has been typed there since.
        values, lines = problem.named(verdict.values), {change.line for change in chosen}
        wanted = {each.name: values[each.name] for each in problem.constants if each.line in lines}
        return set_values(text, problem.rules, wanted)

    def record(old: str, new: str) -> None:
        if new != old:
            # The score is not this text's if it has only some of the changes, or has been edited since.
            made = [change for change in chosen if change not in missed]
            note = version_note(verdict, made, scored=new == verdict.winner.source)
            session.tuning.record_version(path, new, note, after=old)
            undo = native_text(QKeySequence.StandardKey.Undo)
            session.notices.say(
                f"The changes are in the editor and in Versions. {undo} in the editor undoes that."
            )
        if missed:
            edits = listed([f"'{change.summary()}'" for change in missed])
            session.notices.warn(
                f"{edits} would replace code that you have edited, and was left out.", topic="optimiser"
            )
        done()

    edit_source(session, path, edit, record)
