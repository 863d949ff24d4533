"""What Results, Losses, Versions and the Optimiser share: the warrior being tuned and its opponents."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from corewin_py.qt.runtime.dispatcher import Dispatcher
from corewin_py.qt.runtime.jobs import Job, Jobs
from corewin_py.qt.state.battle import Battle
from corewin_py.qt.state.documents import Documents
from corewin_py.qt.state.notices import Notices
from corewin_py.qt.state.settings import Settings
from corewin_py.qt.state.workspace_parts import Table, WorkspaceParts
from corewin_py.tournament.entrants import bundled_folder
from corewin_py.tournament.plan import DEFAULT_ROUNDS, Plan
from corewin_py.tournament.schedule import Kind

if TYPE_CHECKING:
    from corewin_py.store.store import Store

# A spin box counts in 31 bits.
MOST_ROUNDS = 10**9
_OPPONENTS, _ROUNDS = "tournament/opponents", "tournament/rounds"


class Tuning(QObject):
    """`challenge` is the warrior being tuned against its opponents, and `last_plan` the last tournament.

    The challenge follows the battle until the user chooses otherwise, or plays a tournament with opponents.
    """

    changed = Signal()  # the challenge or the last plan
    warrior_replaced = Signal()  # another warrior is now the one being tuned
    store_changed = Signal()  # a run or a version has been added
    playing = Signal(bool)  # whether a tournament is under way
    challenge_played = Signal()  # the warrior being tuned has been scored
    percent_played = Signal(int)
    show_run = Signal(int)  # asks Results to show a stored run

    def __init__(
        self,
        battle: Battle,
        documents: Documents,
        jobs: Jobs,
        notices: Notices,
        settings: Settings,
        workspace_parts: WorkspaceParts,
        parent: QObject | None = None,
    ) -> None:
        super().__init__(parent)
        self._battle, self._documents, self._jobs, self._notices = battle, documents, jobs, notices
        self._settings, self._workspace_parts = settings, workspace_parts
        self._dispatcher = Dispatcher(self)
        self.last_plan: Plan | None = None
        stored = [Path(str(each)) for each in settings.get(_OPPONENTS, list[str]())]
        opponents = tuple(path for path in stored if path.exists()) or (bundled_folder(),)
        self._challenge = Plan(Kind.CHALLENGE, (), opponents, battle.rules, self.usual_rounds)
        self._chosen = False
        self._seen = battle.setup
        battle.changed.connect(self._follow_battle)
        battle.renamed.connect(self._follow_rename)
        workspace_parts.register("tournament", self._save, self._restore, view_state=True)

    @property
    def challenge(self) -> Plan | None:
        """The warrior, opponents, rules, rounds and seed to tune with, or None if there is no warrior."""
        return self._challenge if self._challenge.warriors else None

    @property
    def warrior(self) -> Path | None:
        return next(iter(self._challenge.warriors), None)

    @property
    def opponents(self) -> tuple[Path, ...]:
        """Files and folders."""
        return self._challenge.opponents

    @property
    def usual_rounds(self) -> int:
        return min(max(1, self._settings.get(_ROUNDS, DEFAULT_ROUNDS)), MOST_ROUNDS)

    def choose_warrior(self, path: Path) -> None:
        self.keep_warrior()
        self._choose(warriors=(path,))

    def keep_warrior(self) -> None:
        """Stop following the battle's first warrior."""
        self._chosen = True

    def choose_opponents(self, sources: Iterable[Path]) -> None:
        self._choose(opponents=tuple(sources))
        self._settings.set(_OPPONENTS, [str(path) for path in self.opponents])

    def set_last_plan(self, plan: Plan | None) -> None:
        """Note a tournament that is being played. If it has a challenger, that is now the one being tuned."""
        self.last_plan = plan
        if (
            plan
            and plan.kind.has_challenger
            and len(plan.warriors) == 1
            and self._is_warrior(plan.warriors[0])
        ):
            self._chosen, self._challenge = True, replace(plan, kind=Kind.CHALLENGE)
        if plan and plan.opponents:
            self._settings.set(_OPPONENTS, [str(path) for path in plan.opponents])
            self._settings.set(_ROUNDS, plan.rounds or self.usual_rounds)
        self._workspace_parts.changed.emit()
        self.changed.emit()

    def texts(self, plan: Plan) -> dict[Path, str]:
        """For `make_tournament`: the text of those of a plan's warriors that are unsaved or have no file."""
        texts = {}
        with suppress(OSError):  # The job will meet the same error, and report it.
            for path in (path for side in plan.files() for path in side):
                if (text := self._documents.unsaved_text(path.resolve())) is not None:
                    texts[path.resolve()] = text
                elif not path.is_absolute():
                    texts[path.resolve()] = self._battle.read(path)
        return texts

    def store(self) -> Store:
        """The store of results, whose warnings appear in the banner. Use it only in a job."""
        from corewin_py.store.store import Store

        return Store(lambda message: self._dispatcher.post(self._warn, message))

    def record_version(self, path: Path, source: str, note: str = "", after: str | None = None) -> None:
        """Add a version that has not been played, and before it the text that it came `after`."""

        def work(job: Job) -> None:
            store = self.store()
            if after is not None:
                store.add_version(path, after)
            store.add_version(path, source, note)

        self._jobs.start(work, lambda _: self.store_changed.emit())

    def _is_warrior(self, path: Path) -> bool:
        """False for a folder, and for a file that has gone since the workspace was saved."""
        return path.is_file() or path in self._battle.paths or self._documents.unsaved_text(path) is not None

    def _warn(self, message: str) -> None:
        self._notices.warn(f"{message[:1].upper()}{message[1:]}.", topic="store")

    def _choose(self, **choice: Any) -> None:
        if self.last_plan and self.last_plan.kind.has_challenger:  # Run Again must not undo the choice.
            self.last_plan = replace(self.last_plan, **choice)
        self._update(replace(self._challenge, **choice))

    def _update(self, challenge: Plan) -> None:
        if challenge != self._challenge:
            before, self._challenge = self.warrior, challenge
            self.changed.emit()
            if before and self.warrior not in (before, None):
                self.warrior_replaced.emit()

    def _follow_rename(self, old: Path, new: Path) -> None:
        """Go on with the saved file. A warrior that had no file takes its versions with it."""

        def renamed(plan: Plan) -> Plan:
            return replace(plan, warriors=tuple(new if path == old else path for path in plan.warriors))

        self.last_plan = self.last_plan and renamed(self.last_plan)
        self._update(renamed(self._challenge))
        if not old.is_absolute():
            self._jobs.start(
                lambda job: self.store().move_versions(old, new), lambda _: self.store_changed.emit()
            )

    def _follow_battle(self) -> None:
        before, now, challenge = self._seen, self._battle.setup, self._challenge
        self._seen = now
        if now.rules != before.rules:
            challenge = replace(challenge, rules=now.rules)
        opponents = {path.resolve() for path in self.opponents}
        own = [path for path in now.paths if opponents.isdisjoint((path, path.parent))]
        # Opening a round brings in an opponent or an old version, and must not change the choice.
        replaced = self.warrior not in now.paths and any(
            path.is_absolute() and path not in before.paths for path in own
        )
        if replaced or not self._chosen:
            bundled_last = sorted(
                own or now.paths, key=lambda path: path.parent == bundled_folder().resolve()
            )
            self._chosen, challenge = False, replace(challenge, warriors=tuple(bundled_last[:1]))
        self._update(challenge)

    def _save(self) -> Table:
        plan = self.last_plan
        # An untitled warrior will not be there when the workspace is opened.
        if plan is None or not all(path.is_absolute() or path.exists() for path in plan.warriors):
            return {}
        return plan.to_table()

    def _restore(self, table: Table) -> None:
        self.set_last_plan(Plan.from_table(table) if table else None)
