"""What Results, Losses, Versions and the Optimiser share: the warrior being tuned and its opponents."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from corewin_py.mars.match import every_placement
from corewin_py.qt.runtime.dispatcher import Dispatcher
from corewin_py.qt.runtime.jobs import Job, Jobs
from corewin_py.qt.state.battle import Battle
from corewin_py.qt.state.documents import Documents
from corewin_py.qt.state.notices import Notices
from corewin_py.qt.state.opponent_sets import OpponentSet, OpponentSets
from corewin_py.qt.state.settings import Settings
from corewin_py.qt.state.sources import SourceKind
from corewin_py.qt.state.workspace_parts import Table, WorkspaceParts
from corewin_py.redcode.collection import Collection, collect
from corewin_py.redcode.rules import Rules
from corewin_py.tournament.entrants import bundled_folder
from corewin_py.tournament.plan import DEFAULT_ROUNDS, NoneAssembleError, Plan, check_any_assembles
from corewin_py.tournament.schedule import Kind

if TYPE_CHECKING:
    from corewin_py.store.store import Store

# A spin box counts in 31 bits.
MOST_ROUNDS = 10**9
_MOST_NOTES = 3
_OPPONENTS, _ROUNDS = "tournament/opponents", "tournament/rounds"

Subject = tuple[tuple[Path, ...], tuple[Path, ...], Rules]


def subject(plan: Plan) -> Subject:
    """What a result is about. It still holds for a plan with other rounds or another seed."""
    return plan.warriors, plan.opponents, plan.rules


def renamed(plan: Plan, old: Path, new: Path) -> Plan:
    return replace(plan, warriors=tuple(new if path == old else path for path in plan.warriors))


def is_played_exactly(rules: Rules) -> bool:
    """Whether to play every placement unless told otherwise: under `nano` that takes fewer rounds."""
    return not rules.min_core_size and 0 < every_placement(rules) <= DEFAULT_ROUNDS


class Tuning(QObject):
    """`challenge` is the warrior being tuned against its opponents, and `last_plan` the last tournament.

    The challenge follows the user's own battle, until a choice is made or a challenge is played.
    """

    changed = Signal()  # the challenge or the last plan
    opponents_described = Signal()  # their number, their name, or that none assembles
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
        self.sets = OpponentSets(settings)
        self.sets.note_used(opponents, battle.rules)
        self._challenge = self._with_usual_rounds(Plan(Kind.CHALLENGE, (), opponents, battle.rules))
        self._chosen = False
        self._played: Plan | None = None  # `last_plan` before any later choices
        self.challenge_played.connect(self._note_score)
        self._checked: Subject | None = None  # what `_unplayable` is about
        self._unplayable: NoneAssembleError | None = None
        self._counts: dict[tuple[Path, ...], int] = {}
        self._seen = battle.setup
        battle.changed.connect(self._follow_battle)
        battle.renamed.connect(self._follow_rename)
        workspace_parts.register("tournament", self._save, self._restore, view_state=True)

    @property
    def challenge(self) -> Plan | None:
        """The warrior, opponents, rules, rounds and seed to tune with, or None if there is no warrior."""
        return self._challenge if self._challenge.warriors else None

    @property
    def choices(self) -> Plan:
        """The same, even if there is no warrior."""
        return self._challenge

    @property
    def warrior(self) -> Path | None:
        return next(iter(self._challenge.warriors), None)

    @property
    def opponents(self) -> tuple[Path, ...]:
        """Files, folders and archives."""
        return self._challenge.opponents

    def count_warriors(self, opponents: tuple[Path, ...]) -> int:
        """How many warriors some opponents stand for. It is 0 until a job has read them."""

        def finish(found: Collection) -> None:
            self._counts[opponents] = len(found.sources)
            if found.notes:
                self._notices.warn(
                    " ".join(f"{note}." for note in found.notes[:_MOST_NOTES]), topic=_OPPONENTS
                )
            self.opponents_described.emit()

        def fail(error: Exception) -> None:
            if isinstance(error, OSError):
                self._notices.warn(f"Cannot read {error.filename}: {error.strerror}.", topic=_OPPONENTS)

        if opponents not in self._counts:
            self._counts[opponents] = 0
            self._jobs.start(lambda job: collect(opponents), finish, failed=fail)
        return self._counts[opponents]

    def check_opponents(self) -> NoneAssembleError | None:
        """The error if none of the opponents assembles under the rules. It is None until a job has tried."""
        plan, texts = self._challenge, self._documents.unfiled_texts()

        def work(job: Job) -> None:
            check_any_assembles(plan.collections()[1].sources, "opponent", plan, texts, job.check)

        def finish(error: Exception | None) -> None:
            self._unplayable = error if isinstance(error, NoneAssembleError) else None
            self.opponents_described.emit()

        if self._checked != subject(plan):
            self._checked, self._unplayable = subject(plan), None
            self._jobs.start(work, finish, failed=finish, key=self)
        return self._unplayable

    @property
    def usual_rounds(self) -> int:
        return min(max(1, self._settings.get(_ROUNDS, DEFAULT_ROUNDS)), MOST_ROUNDS)

    def choose_warrior(self, path: Path) -> None:
        self._chosen = True
        self._update(replace(self._challenge, warriors=(path,)))

    def choose_opponents(self, sources: Iterable[Path]) -> None:
        self._counts.clear()  # A folder may have changed since it was last chosen.
        self._checked = None
        self._notices.withdraw(_OPPONENTS)
        self._update(replace(self._challenge, opponents=tuple(sources)))
        self.count_warriors(self.opponents)
        self._remember_opponents(self._challenge)

    def choose_rounds(self, rounds: int | None) -> None:
        """None is for every placement."""
        self._settings.set(_ROUNDS, rounds or self.usual_rounds)
        self._update(replace(self._challenge, rounds=rounds, permute=rounds is None))

    def choose_rules(self, rules: Rules) -> None:
        """Change the battle's rules, which the challenge follows. The banner explains a refusal."""
        present = self._battle.own.setup.rules
        if (rules := rules.replace(early_draw=present.early_draw)) == present:
            self._update(self._follow_rules(rules))
        else:
            self._battle.request_change(rules=rules)

    def choose_preset(self, name: str) -> None:
        self.choose_rules(Rules.preset(name))

    def choose_set(self, chosen: OpponentSet) -> None:
        self.sets.note_used(chosen.opponents, chosen.rules)
        self.choose_opponents(chosen.opponents)
        self.choose_rules(chosen.rules)

    def name_set(self, name: str) -> None:
        """Keep the present opponents and rules under a name."""
        if name := " ".join(name.split()):
            self.sets.add(OpponentSet(self.opponents, self._challenge.rules, name))
            self.opponents_described.emit()

    def forget_set(self, name: str) -> None:
        self.sets.forget(name)
        self.opponents_described.emit()

    def set_last_plan(self, plan: Plan | None) -> None:
        """Note a tournament that is being played. If it has a challenger, that is now the one being tuned."""
        self.last_plan = self._played = plan
        self._checked = None  # An opponent may have been fixed.
        if (
            plan
            and plan.kind.has_challenger
            and len(plan.warriors) == 1
            and self._is_warrior(plan.warriors[0])
        ):
            self._chosen, self._challenge = True, replace(plan, kind=Kind.CHALLENGE)
        if plan and plan.opponents:
            self._remember_opponents(plan)
            self._settings.set(_ROUNDS, plan.rounds or self.usual_rounds)
        self._workspace_parts.changed.emit()
        self.changed.emit()

    def store(self) -> Store:
        """The store of results, whose warnings appear in the banner. Use it only in a job."""
        from corewin_py.store.store import Store

        return Store(lambda message: self._dispatcher.post(self._warn, message))

    def record_version(
        self,
        path: Path,
        source: str,
        note: str = "",
        after: str | None = None,
        then: Callable[[], object] | None = None,
    ) -> None:
        """Add a version that has not been played, and before it the text that it came `after`."""

        def work(job: Job) -> None:
            store = self.store()
            if after is not None:
                store.add_version(path, after)
            store.add_version(path, source, note)

        def done(_: None) -> None:
            self.store_changed.emit()
            if then:
                then()

        self._jobs.start(work, done)

    def _remember_opponents(self, plan: Plan) -> None:
        self._settings.set(_OPPONENTS, [str(path) for path in plan.opponents])
        self.sets.note_used(plan.opponents, plan.rules)

    def _note_score(self) -> None:
        if (plan := self._played) and plan.opponents:
            self.sets.note_used(plan.opponents, plan.rules, scored=True)

    def _with_usual_rounds(self, plan: Plan) -> Plan:
        exact = is_played_exactly(plan.rules) and plan.kind is not Kind.MELEE
        return replace(plan, rounds=None if exact else self.usual_rounds, permute=exact)

    def _follow_rules(self, rules: Rules) -> Plan:
        """Put the last plan under these rules, and return the challenge under them."""

        def follow(plan: Plan) -> Plan:
            changed = replace(plan, rules=rules)
            # Every placement is 142 rounds under one hill's rules, and 110,082 under another's.
            resized = every_placement(rules) != every_placement(plan.rules) or rules.min_core_size
            if resized and (plan.permute or is_played_exactly(rules)):
                return self._with_usual_rounds(changed)
            return changed

        self.last_plan = self.last_plan and follow(self.last_plan)
        return follow(self._challenge)

    def _is_warrior(self, path: Path) -> bool:
        """False for a folder, and for a file that has gone since the workspace was saved."""
        return path.is_file() or path in self._documents.unfiled_texts()

    def _warn(self, message: str) -> None:
        self._notices.warn(f"{message[:1].upper()}{message[1:]}.", topic="store")

    def _update(self, challenge: Plan) -> None:
        if challenge != self._challenge:
            if (last := self.last_plan) and last.kind.has_challenger and challenge.warriors:
                # Run Again must not undo the choice.
                if challenge.warriors != self._challenge.warriors:
                    last = replace(last, warriors=challenge.warriors)
                if challenge.opponents != self._challenge.opponents:
                    last = replace(last, opponents=challenge.opponents)
                if challenge.rounds != self._challenge.rounds:
                    last = replace(last, rounds=challenge.rounds, permute=challenge.permute)
                self.last_plan = last
                self._workspace_parts.changed.emit()
            before, self._challenge = self.warrior, challenge
            self.changed.emit()
            if before and self.warrior not in (before, None):
                self.warrior_replaced.emit()

    def _follow_rename(self, old: Path, new: Path) -> None:
        """Go on with the saved file. A warrior that had no file takes its versions with it."""
        self.last_plan = self.last_plan and renamed(self.last_plan, old, new)
        self._update(renamed(self._challenge, old, new))
        if self._documents.source(old).kind is SourceKind.UNTITLED:
            self._jobs.start(
                lambda job: self.store().move_versions(old, new), lambda _: self.store_changed.emit()
            )

    def _follow_battle(self) -> None:
        before, now, challenge = self._seen, self._battle.own.setup, self._challenge
        self._seen = now
        if now.rules != before.rules:
            challenge = self._follow_rules(now.rules)
        opponents = {path.resolve() for path in self.opponents}
        own = [path for path in now.paths if opponents.isdisjoint((path, path.parent))]
        replaced = self.warrior not in now.paths and any(path not in before.paths for path in own)
        if replaced or not self._chosen:
            bundled_last = sorted(
                own or now.paths, key=lambda path: path.parent == bundled_folder().resolve()
            )
            self._chosen, challenge = False, replace(challenge, warriors=tuple(bundled_last[:1]))
        self._update(challenge)

    def _save(self) -> Table:
        plan = self.last_plan
        # An untitled warrior will not be there when the workspace is opened.
        if plan is None or any(
            self._documents.source(path).kind is not SourceKind.FILE for path in plan.warriors
        ):
            return {}
        return plan.to_table()

    def _restore(self, table: Table) -> None:
        self.set_last_plan(Plan.from_table(table) if table else None)
