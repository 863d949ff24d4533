"""Checks the battle's warriors in the background, after each reload, score or change of rules."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from corewin_py.mars.match import Match
from corewin_py.mars.native import variants
from corewin_py.mars.native.build import prepare
from corewin_py.qt.runtime.jobs import Job
from corewin_py.qt.session import Session
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior

if TYPE_CHECKING:
    from corewin_py.tuning.check.model import Check

# In a larger melee, the others are checked when they become my warrior.
_MOST_WARRIORS = 8

Subject = tuple[Warrior, Rules]


class CheckRunner(QObject):
    """Keeps `session.checks` up to date, one warrior at a time and my warrior first."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._checked: dict[Path, Subject] = {}
        self._scored: dict[
            Path, tuple[Match, Warrior]
        ] = {}  # an edit, which holds until that match is reloaded
        session.checks.scored.connect(self._note_score)
        # Not at once, lest the check's slow imports delay the window's first showing.
        QTimer.singleShot(0, self, self._begin)

    def _begin(self) -> None:
        self._session.battle.changed.connect(self._update)
        self._session.selection.warrior_changed.connect(self._update)
        self._update()

    def _note_score(self, path: Path, warrior: Warrior, rules: Rules) -> None:
        """While tuning, edits are scored without being loaded, and can bring bugs all the same."""
        own = self._session.battle.own
        if path in own.paths and rules == own.match.rules:
            self._scored[path] = own.match, warrior
            self._update()

    def _wanted(self) -> dict[Path, Subject]:
        """Viewing a round keeps the checks of the user's own battle."""
        battle, mine = self._session.battle, self._session.selection.warrior
        wanted: dict[Path, Subject] = {}
        for paths, match in ((battle.paths, battle.match), (battle.own.paths, battle.own.match)):
            warriors, rules = (
                list(zip(paths, match.warriors, strict=True)),
                match.rules.replace(min_core_size=None),
            )
            for path, warrior in warriors[mine : mine + 1] + warriors[:_MOST_WARRIORS]:
                loaded, scored = self._scored.get(path, (match, warrior))
                is_edit = loaded is match and scored.source != warrior.source
                wanted.setdefault(path, (scored if is_edit else warrior, rules))
        return wanted

    def _update(self) -> None:
        checks, wanted = self._session.checks, self._wanted()
        kept = {
            path: result for path, result in checks.results.items() if self._checked[path] == wanted.get(path)
        }
        self._checked = {path: self._checked[path] for path in kept}
        if len(kept) < len(checks.results):
            checks.set_results(kept)
        self._session.jobs.discard(self)
        if due := [path for path in wanted if path not in kept]:
            finish = partial(self._finish, due[0], wanted[due[0]])
            self._session.jobs.start(
                partial(_check, *wanted[due[0]]), finish, failed=lambda error: finish(str(error)), key=self
            )

    def _finish(self, path: Path, subject: Subject, result: Check | str) -> None:
        self._checked[path] = subject
        self._session.checks.set_results({**self._session.checks.results, path: result})
        self._update()


def _check(warrior: Warrior, rules: Rules, job: Job) -> Check:
    from corewin_py.tuning.check.run import check_warrior

    prepare(rules, [variants.Job.TRACE], cancelled=lambda: job.cancelled)
    return check_warrior(warrior, rules)
