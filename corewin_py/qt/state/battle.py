"""The battle in the window: who fights, and under which rules. A change takes effect whole, or not at all."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from corewin_py.base.refusal import Refusal
from corewin_py.debug.breakpoints.saved import BreakpointSet
from corewin_py.mars.match import Match
from corewin_py.qt.runtime.engine import Engine, Load, Snapshot
from corewin_py.qt.runtime.jobs import Jobs
from corewin_py.qt.state.documents import Documents
from corewin_py.qt.state.notices import Notices, Offer
from corewin_py.qt.state.setup import AssemblyCache, MatchBuilder, Setup, without
from corewin_py.redcode.assembler.advice import preset_advice
from corewin_py.redcode.diagnostics import AssemblyError
from corewin_py.redcode.files import SUFFIXES
from corewin_py.redcode.library import find_warrior
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior

# Enough rounds to look through for a lost one.
DEFAULT_ROUNDS = 100
WARRIOR_FILTER = f"Warriors ({' '.join(f'*{each} *{each.upper()}' for each in SUFFIXES)});;All files (*)"
_RELOAD_JOB = "reload"
_TOPIC = "battle"


def warrior_path(name: str | Path) -> Path:
    """The path by which the battle knows a file or a bundled warrior."""
    return find_warrior(name).resolve()


class Battle(QObject):
    """The match that the engine has or is loading. A method that returns False has told the user why."""

    changed = Signal()
    renamed = Signal(object, object)  # a warrior's old path, and the one that it was saved to
    refused = Signal(object, object)  # path, AssemblyError

    def __init__(
        self, engine: Engine, jobs: Jobs, documents: Documents, notices: Notices, parent: QObject
    ) -> None:
        super().__init__(parent)
        self.match = Match((), Rules(), DEFAULT_ROUNDS)
        self.paths: tuple[Path, ...] = ()
        self._engine, self._jobs, self._documents, self._notices = engine, jobs, documents, notices
        self._breakpoints = BreakpointSet()
        self._load_serial = 0
        self._cache: AssemblyCache = {}
        self._after_reload: list[Callable[[], object]] = []
        engine.published.connect(self._follow_engine)

    @property
    def setup(self) -> Setup:
        match = self.match
        positions = None if match.positions is None else tuple(match.positions)
        return Setup(self.paths, self.rules, match.rounds, match.seed, positions, match.permute)

    @property
    def rules(self) -> Rules:
        return self.match.rules

    @property
    def warriors(self) -> tuple[Warrior, ...]:
        return tuple(self.match.warriors)

    @property
    def breakpoints(self) -> BreakpointSet:
        """The breakpoints as last seen, numbered for this battle even if the engine has yet to load it."""
        return self._breakpoints.for_battle(self.warriors)

    @property
    def reloading(self) -> bool:
        return self._jobs.busy(_RELOAD_JOB)

    def indexes(self, path: Path) -> list[int]:
        return [index for index, each in enumerate(self.paths) if each == path]

    def read(self, path: Path) -> str:
        """A warrior's text as the user sees it, saved or not. Raises OSError."""
        texts = self._texts([path])
        return texts[path] if path in texts else self._documents.text(path)

    def builder(self, paths: Iterable[Path]) -> MatchBuilder:
        """Assembles these warriors as they now stand in the editor, on any thread."""
        return MatchBuilder(self._texts(paths), self._cache)

    def add(self, paths: Iterable[str | Path]) -> bool:
        """Add warriors. The others stay as they were loaded, so that a half-made edit is not in the way."""
        added = [Path(each) if self._is_unsaved(each) else warrior_path(each) for each in paths]
        builder = MatchBuilder(self._loaded_texts(added) | self._texts(added), self._cache)
        return self._apply(self.setup.changed(paths=(*self.paths, *added)), builder)

    def remove(self, index: int) -> bool:
        setup = self.setup.changed(paths=self.paths[:index] + self.paths[index + 1 :])
        return self._apply(setup, MatchBuilder(self._loaded_texts(), self._cache))

    def change(self, **changes: Any) -> bool:
        """Change fields of the `Setup`. Breakpoints stay with their warriors."""
        setup = self.setup.changed(**changes)
        return self._apply(setup, self.builder(setup.paths), same_cycle=not self.restarts(setup))

    def start(self, breakpoints: BreakpointSet | None = None, round: int = 0, **changes: Any) -> bool:
        """As `change`, but for a new battle, which has only the breakpoints that are given."""
        setup = self.setup.changed(**changes)
        return self._apply(setup, self.builder(setup.paths), breakpoints or BreakpointSet(), round)

    def reload(self, same_cycle: bool = False) -> None:
        """Assemble the warriors again in the background, and then restart the round."""
        setup, builder = self.setup, self.builder(self.paths)

        def finish(_: object) -> None:
            waiting, self._after_reload = self._after_reload, []
            if setup == self.setup and self._apply(setup, builder, same_cycle=same_cycle):
                self._notices.say("Reloaded")
                for call in waiting:
                    call()

        self._notices.say("Assembling…")
        self._jobs.start(lambda job: builder.errors(setup), finish, key=_RELOAD_JOB)

    def after_reload(self, call: Callable[[], object]) -> None:
        """Call this now, or if a reload is being assembled, once that has succeeded."""
        if self.reloading:
            self._after_reload.append(call)
        else:
            call()

    def restarts(self, setup: Setup) -> bool:
        """Whether a set-up restarts the round. Early draw alone does not, as it changes nothing past."""
        return replace(setup, rules=setup.rules.replace(early_draw=self.rules.early_draw)) != self.setup

    def open_match(self, match: Match, round: int = 0) -> None:
        """Debug a round of a match that is already assembled. Breakpoints stay with their warriors."""
        self._load(Load(match, round))

    def rename(self, old: Path, new: Path) -> None:
        self.paths = tuple(new if path == old else path for path in self.paths)
        self.renamed.emit(old, new)
        self.changed.emit()

    def _is_unsaved(self, path: str | Path) -> bool:
        return isinstance(path, Path) and self._documents.unsaved_text(path) is not None

    def _loaded_texts(self, except_for: Iterable[Path] = ()) -> dict[Path, str]:
        texts = {path: warrior.source for path, warrior in zip(self.paths, self.warriors, strict=True)}
        return {path: texts[path] for path in texts.keys() - except_for}

    def _texts(self, paths: Iterable[Path]) -> dict[Path, str]:
        """The texts that no file holds: unsaved edits, and untitled warriors whose tabs are closed."""
        untitled = {path: text for path, text in self._loaded_texts().items() if not path.is_absolute()}
        return untitled | {
            path: text for path in paths if (text := self._documents.unsaved_text(path)) is not None
        }

    def _apply(
        self,
        setup: Setup,
        builder: MatchBuilder,
        breakpoints: BreakpointSet | None = None,
        round: int | None = None,
        same_cycle: bool = False,
    ) -> bool:
        try:
            match = builder.match(setup)
        except AssemblyError as error:
            self._explain(error, setup, self.change if breakpoints is None else self.start)
            return False
        except Refusal as error:
            self._notices.warn(f"The battle is unchanged. {error}", topic=_TOPIC)
            return False
        if setup == self.setup:  # The match may have a way of placing that a Setup cannot express.
            match = replace(self.match, warriors=match.warriors)
        known = self.paths
        self._load(Load(match, round, breakpoints, same_cycle))
        self._suggest_preset(known)
        return True

    def _load(self, load: Load) -> None:
        self._jobs.discard(_RELOAD_JOB)
        self._after_reload = []
        self._breakpoints = load.breakpoints or self._breakpoints
        self._load_serial = self._engine.load(load)
        self._notices.withdraw(_TOPIC)
        self._adopt(load.match)

    def _suggest_preset(self, known: tuple[Path, ...]) -> None:
        """Offer another preset if a new warrior assembles, but is plainly meant for other rules."""
        for path, warrior in zip(self.paths, self.warriors, strict=True):
            for warning in () if path in known else preset_advice(warrior, self.rules):
                if warning.preset:
                    offer = self._offer_preset(warning.preset, self.setup, self.change)
                    self._notices.warn(
                        f"{path.name}, line {warning.line}: {warning.message}.", offer, topic=_TOPIC
                    )

    def _explain(self, error: AssemblyError, setup: Setup, retry: Callable[..., bool]) -> None:
        """Say why a set-up was refused, and offer the nearest one that works."""
        assert error.path
        first = error.diagnostics[0]
        text = f"{error.path.name} does not assemble, so the battle is unchanged. "
        text += f"Line {first.line}: {first.message}."
        offers = []
        is_new = error.path not in self.paths
        if error.preset and (is_new or setup.rules == self.rules):
            offers.append(self._offer_preset(error.preset, setup, retry))
        elif setup.rules != self.rules:
            offers.append(self._offer("Switch", setup, retry))
        elif is_new and len(without(setup.paths, self.builder(setup.paths).errors(setup))) > len(self.paths):
            offers.append(self._offer("Go on", setup, retry))
        self._notices.say("")
        self._notices.warn(text, *offers, topic=_TOPIC)
        if setup.rules == self.rules and not (is_new and error.preset):
            self.refused.emit(error.path, error)

    def _offer_preset(self, name: str, setup: Setup, retry: Callable[..., bool]) -> Offer:
        rules = Rules.preset(name, early_draw=self.rules.early_draw)
        return self._offer(f"Switch to {name}", setup.changed(rules=rules), retry)

    def _offer(self, label: str, setup: Setup, retry: Callable[..., bool]) -> Offer:
        errors = self.builder(setup.paths).errors(setup)
        if errors:
            names = [path.stem for path in errors]
            label += f" without {' and '.join(names) if len(names) < 3 else f'{len(names)} warriors'}"
        return label, partial(retry, **vars(setup.changed(paths=without(setup.paths, errors))))

    def _adopt(self, match: Match) -> None:
        self.match = match
        self.paths = tuple(
            _resolved(warrior.path) if warrior.path else Path(f"Warrior {number}")
            for number, warrior in enumerate(match.warriors, 1)
        )
        self._cache = {path: self._cache[path] for path in self.paths if path in self._cache}
        self.changed.emit()

    def _follow_engine(self, snapshot: Snapshot) -> None:
        """Adopt the debugger's match, which differs if the console loaded a warrior or a load failed."""
        if snapshot.serial >= self._load_serial:
            self._breakpoints = snapshot.breakpoints
            if snapshot.match is not self.match:
                self._adopt(snapshot.match)


def _resolved(path: Path) -> Path:
    return path.resolve() if path.is_file() else path
