"""The battle in the window: who fights, and under which rules. A change takes effect whole, or not at all."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, Signal

from corewin_py.base.refusal import Refusal
from corewin_py.debug.breakpoints.saved import BreakpointSet
from corewin_py.mars.match import Match
from corewin_py.qt.runtime.engine import Engine, Load, Snapshot
from corewin_py.qt.runtime.jobs import Job, Jobs
from corewin_py.qt.state.attempt import Attempt, attempt
from corewin_py.qt.state.documents import Documents
from corewin_py.qt.state.notices import Notices
from corewin_py.qt.state.own_battle import OwnBattle
from corewin_py.qt.state.setup import AssemblyCache, MatchBuilder, Setup
from corewin_py.qt.state.sources import SourceKind
from corewin_py.redcode.files import SUFFIXES
from corewin_py.redcode.library import find_warrior
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

# Enough rounds to look through for a lost one.
DEFAULT_ROUNDS = 100
WARRIOR_FILTER = f"Warriors ({' '.join(f'*{each} *{each.upper()}' for each in SUFFIXES)});;All files (*)"
_TOPIC = "battle"

T = TypeVar("T")
Prepare = Callable[["Debugger"], object]


def warrior_path(name: str | Path) -> Path:
    """The path by which the battle knows a file or a bundled warrior."""
    return find_warrior(name).resolve()


@dataclass(frozen=True)
class NewBattle:
    """A battle to start. `errors` and `left_out` say what could not be made part of it."""

    setup: Setup
    breakpoints: BreakpointSet = field(default_factory=BreakpointSet)
    round: int = 0
    step: int = 0
    errors: Mapping[Path, Refusal] = field(default_factory=dict)
    left_out: tuple[str, ...] = ()


class Battle(QObject):
    """The match that the engine has or is loading: the user's `own`, or another that is only being viewed.

    A change of set-up is always to the user's own battle, and ends any view. Requests queue for a
    background job, except `change`, which is for warriors that a `builder` has assembled already.
    """

    changed = Signal()
    view_ended = Signal()
    renamed = Signal(object, object)  # a warrior's old path, and the one that it was saved to
    reordered = Signal(object)  # the old index of the warrior in each place; `changed` follows
    refused = Signal(object, object)  # path, AssemblyError
    settled = Signal()  # the queued requests have all been carried out or refused

    def __init__(
        self, engine: Engine, jobs: Jobs, documents: Documents, notices: Notices, parent: QObject
    ) -> None:
        super().__init__(parent)
        self.match = Match((), Rules(), DEFAULT_ROUNDS)
        self.paths: tuple[Path, ...] = ()
        self.prepare: Prepare | None = None  # edits the start of a viewed round
        self._engine, self._jobs, self._documents, self._notices = engine, jobs, documents, notices
        self._breakpoints = BreakpointSet()
        self._position = (0, 0)
        self._set_aside: OwnBattle | None = None
        self._load_serial = 0
        self._cache: AssemblyCache = {}
        self._requests: list[Callable[[], object]] = []  # the first is under way
        self._start_request: Callable[[], object] | None = None
        self._after_requests: list[Callable[[], object]] = []
        engine.published.connect(self._follow_engine)

    @property
    def setup(self) -> Setup:
        return Setup.of(self.match, self.paths)

    @property
    def rules(self) -> Rules:
        return self.match.rules

    @property
    def warriors(self) -> tuple[Warrior, ...]:
        return tuple(self.match.warriors)

    @property
    def viewing(self) -> bool:
        return self._set_aside is not None

    @property
    def own(self) -> OwnBattle:
        return self._set_aside or OwnBattle(self.match, self.paths, self._breakpoints, self._position)

    @property
    def assembling(self) -> bool:
        return bool(self._requests)

    @property
    def starting(self) -> bool:
        """Whether a new battle is being assembled to replace this one."""
        return self._start_request in self._requests

    def own_breakpoints(self, seen: BreakpointSet | None = None) -> BreakpointSet:
        """The debugger's breakpoints, as last seen unless they are given, numbered for the user's battle."""
        seen = seen or self._breakpoints
        return self._set_aside.breakpoints_from(seen) if self._set_aside else seen.for_battle(self.warriors)

    def indexes(self, path: Path) -> list[int]:
        return [index for index, each in enumerate(self.paths) if each == path]

    def builder(self, texts: Mapping[Path, str] | None = None) -> MatchBuilder:
        """Assembles warriors from `texts`, or else as they now stand in the editor, on any thread."""
        return MatchBuilder({**self._documents.unfiled_texts(), **(texts or {})}, self._cache)

    # Changing the user's battle

    def request_start(
        self,
        plan: Callable[[MatchBuilder], NewBattle],
        started: Callable[[NewBattle], object],
        texts: Mapping[Path, str] | None = None,
    ) -> None:
        """Start the battle that `plan` works out in the background. Earlier requests are dropped."""
        builder, present = self.builder(texts), self.own.setup

        def work(job: Job) -> tuple[NewBattle, Attempt]:
            new = plan(builder)
            return new, attempt(builder, new.setup, present)

        def finish(outcome: tuple[NewBattle, Attempt]) -> None:
            new, tried = outcome
            if tried.match:
                self._set_aside = self.prepare = None
                self._load(Load(tried.match, new.round, new.breakpoints, step=new.step), new.setup.paths)
            if loaded := self._report(tried):
                started(new)
            self._end_request(loaded)

        self._drop_requests()
        self._start_request = partial(self._start_job, work, finish)
        self._queue(self._start_request)

    def change(self, **changes: Any) -> bool:
        """Change fields of the `Setup`, or say why not. Breakpoints stay with their warriors."""
        present = self.own.setup
        return self._apply(attempt(self.builder(), present.changed(**changes), present))

    def request_change(self, **changes: Any) -> None:
        """As `change`, but in the background."""
        self._queue(lambda: self._assemble(self.own.setup.changed(**changes)))

    def add(self, paths: Iterable[str | Path]) -> None:
        """Add warriors. The others stay as they were loaded, so that a half-made edit is not in the way."""
        added = [warrior_path(each) for each in paths]

        def request() -> None:
            own = self.own
            texts = {path: text for path, text in own.texts.items() if path not in added}
            self._assemble(own.setup.changed(paths=(*own.paths, *added)), texts)

        self._queue(request)

    def remove(self, index: int) -> None:
        def request() -> None:
            own, setup = self.own, self.own.setup
            places = setup.positions and setup.positions[:index] + setup.positions[index + 1 :]
            paths = own.paths[:index] + own.paths[index + 1 :]
            self._assemble(setup.changed(paths=paths, positions=places or None), own.texts)

        self._queue(request)

    def move(self, index: int, offset: int) -> None:
        """Move a warrior up or down the order of play. It keeps its breakpoints and any fixed position."""
        path = self.own.paths[index]

        def request() -> None:
            own, setup = self.own, self.own.setup
            if path not in own.paths:
                return self._end_request(False)
            # An earlier request may have moved it since.
            at = index if own.paths[index : index + 1] == (path,) else own.paths.index(path)
            order = [each for each in range(len(own.paths)) if each != at]
            order.insert(max(0, at + offset), at)
            places = setup.positions and tuple(setup.positions[each] for each in order)
            moved = setup.changed(paths=[own.paths[each] for each in order], positions=places)
            self._assemble(moved, own.texts, lambda: self.reordered.emit(order))

        self._queue(request)

    def reload(self, same_cycle: bool = False) -> None:
        """Assemble the warriors that are on show again, and restart the round. A view stays a view."""
        self._queue(partial(self._reload, same_cycle))

    def after_reload(self, call: Callable[[], object]) -> None:
        """Call this now, or if warriors are being assembled, once that has succeeded."""
        if self.assembling:
            self._after_requests.append(call)
        else:
            call()

    def restarts(self, setup: Setup) -> bool:
        """Whether a set-up restarts the round. Early draw alone does not, as it changes nothing past."""
        present = self.own.setup
        return replace(setup, rules=setup.rules.replace(early_draw=present.rules.early_draw)) != present

    def rename(self, old: Path, new: Path) -> None:
        def renamed(paths: tuple[Path, ...]) -> tuple[Path, ...]:
            return tuple(new if path == old else path for path in paths)

        self._documents.note_saved_as(old, new)
        self.paths = renamed(self.paths)
        if self._set_aside:
            self._set_aside.paths = renamed(self._set_aside.paths)
        self.renamed.emit(old, new)
        self.changed.emit()

    # Viewing

    def view(
        self,
        match: Match,
        round: int = 0,
        titles: Mapping[int, str] | None = None,
        prepare: Prepare | None = None,
    ) -> None:
        """Show a round of any match, and set the user's battle aside. Breakpoints go there and back.

        `titles` name those of its warriors, by index, that may be another version than the editor's.
        """
        self._drop_requests()
        own = self._set_aside = self.own
        self.prepare = prepare
        identify = self._documents.identify
        paths = tuple(identify(each, (titles or {}).get(at, "")) for at, each in enumerate(match.warriors))
        self._load(Load(match, round, make=partial(own.view, match), prepare=prepare), paths)

    def end_view(self) -> None:
        """Return to the user's battle, where it was left."""
        if own := self._set_aside:
            self._drop_requests()
            self._resume(own)

    @property
    def can_keep_view(self) -> bool:
        """Whether the viewed round could be the user's battle: a workspace cannot hold a copy or an edit."""
        kinds = {self._documents.source(path).kind for path in self.paths}
        return self.viewing and SourceKind.COPY not in kinds and not self.prepare

    def keep_view(self) -> None:
        """Make the viewed round the user's battle."""
        self._set_aside = None
        self.changed.emit()

    def _resume(self, own: OwnBattle) -> None:
        self._breakpoints = self.own_breakpoints()
        self._set_aside = self.prepare = None
        round, step = own.position
        self._load(Load(own.match, round, step=step, make=own.resume), own.paths)
        self.view_ended.emit()

    # Assembling in the background

    def _queue(self, request: Callable[[], object]) -> None:
        """A request starts when the last has ended, so that it builds on what that has changed."""
        self._requests.append(request)
        if len(self._requests) == 1:
            request()

    def _assemble(
        self,
        setup: Setup,
        texts: Mapping[Path, str] | None = None,
        before_loading: Callable[[], object] | None = None,
    ) -> None:
        builder, present = self.builder(texts), self.own.setup

        def finish(tried: Attempt) -> None:
            if self.own.setup == present:
                if tried.match and before_loading:
                    before_loading()
                self._end_request(self._apply(tried))
            else:  # A warrior was saved under another name meanwhile, or the console loaded one.
                self._requests[0]()

        self._start_job(lambda job: attempt(builder, setup, present), finish)

    def _reload(self, same_cycle: bool) -> None:
        setup, builder, own = self.setup, self.builder(), self._set_aside

        def work(job: Job) -> tuple[Attempt, Match | None]:
            tried = attempt(builder, setup, setup)
            if own and tried.match:  # The user's battle gets the same edits, and so its lines agree.
                texts = {
                    path: each.source for path, each in zip(setup.paths, tried.match.warriors, strict=True)
                }
                if any(texts.get(path, text) != text for path, text in own.texts.items()):
                    with suppress(Refusal):
                        return tried, MatchBuilder(own.texts | texts, {}).match(own.setup)
            return tried, None

        def finish(outcome: tuple[Attempt, Match | None]) -> None:
            tried, own_match = outcome
            if setup != self.setup:
                return self._reload(same_cycle)
            if own and own_match:
                own.match, own.position = (
                    replace(own.match, warriors=own_match.warriors),
                    (own.position[0], 0),
                )
            if tried.match:
                # A copy keeps its origin's path, by which its breakpoints know it.
                warriors = [
                    old if self._documents.source(path).kind is SourceKind.COPY else new
                    for path, old, new in zip(self.paths, self.warriors, tried.match.warriors, strict=True)
                ]
                # The match may have a way of placing that a Setup cannot express.
                match = replace(self.match, warriors=warriors)
                self._load(Load(match, same_cycle=same_cycle, prepare=self.prepare), self.paths)
                self._notices.say("Reloaded")
            self._end_request(self._report(replace(tried, offer=None) if own else tried))

        self._notices.say("Assembling…")
        self._start_job(work, finish)

    def _start_job(self, work: Callable[[Job], T], finish: Callable[[T], None]) -> None:
        self._jobs.start(work, finish, failed=lambda error: self._end_request(False), key=self)

    def _end_request(self, succeeded: bool) -> None:
        if not succeeded:
            self._after_requests = []
        del self._requests[:1]
        if self._requests:
            self._requests[0]()
            return
        waiting, self._after_requests = self._after_requests, []
        self.settled.emit()
        for call in waiting:
            call()

    def _drop_requests(self) -> None:
        self._jobs.discard(self)
        self._requests.clear()
        self._after_requests = []

    # Loading

    def _apply(self, tried: Attempt) -> bool:
        if tried.match:
            if self._set_aside:
                self._resume(self._set_aside)
            same_cycle = tried.setup != self.setup and not self.restarts(tried.setup)
            self._load(Load(tried.match, same_cycle=same_cycle), tried.setup.paths)
        return self._report(tried)

    def _report(self, tried: Attempt) -> bool:
        if tried.match is None:
            self._notices.say("")
        if tried.warning:
            offers = (
                [(tried.offer[0], partial(self.request_change, **vars(tried.offer[1])))]
                if tried.offer
                else []
            )
            self._notices.warn(tried.warning, *offers, topic=_TOPIC, error_in=tried.broken)
        if tried.error:
            self.refused.emit(tried.error.path, tried.error)
        return tried.match is not None

    def _load(self, load: Load, paths: tuple[Path, ...]) -> None:
        self._breakpoints = load.breakpoints or self._breakpoints
        self._position = self._position[0] if load.round is None else load.round, load.step
        self._load_serial = self._engine.load(load)
        self._notices.withdraw(_TOPIC)
        self._adopt(load.match, paths)

    def _adopt(self, match: Match, paths: tuple[Path, ...]) -> None:
        self.match, self.paths = match, paths
        for path, warrior in zip(paths, match.warriors, strict=True):
            self._documents.note_loaded(path, warrior.source)
        self._cache = {path: self._cache[path] for path in (*paths, *self.own.paths) if path in self._cache}
        self.changed.emit()

    def _follow_engine(self, snapshot: Snapshot) -> None:
        """Adopt the debugger's match, which differs if the console loaded a warrior or a load failed."""
        if snapshot.serial < self._load_serial:
            return
        self._breakpoints, self._position = (
            snapshot.breakpoints,
            (snapshot.status.round, snapshot.status.steps),
        )
        if snapshot.match is not self.match:
            known = {
                (each.path, each.source): path for each, path in zip(self.warriors, self.paths, strict=True)
            }
            paths = (
                known.get((each.path, each.source)) or self._documents.identify(each)
                for each in snapshot.match.warriors
            )
            self._adopt(snapshot.match, tuple(paths))
