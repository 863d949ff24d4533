"""Who fights, and under what rules. A change takes effect whole, or not at all."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from corewin_py.mars.match import Match
from corewin_py.qt.runtime.engine import Engine, Snapshot
from corewin_py.qt.state.documents import Documents
from corewin_py.qt.state.notices import Notices, Offer
from corewin_py.redcode import AssemblyError, Rules, Warrior, assemble, find_warrior, read_source
from corewin_py.redcode.advice import preset_advice

# Enough to look through for a lost round.
DEFAULT_ROUNDS = 100
WARRIOR_FILTER = "Warriors (*.red *.RED *.rc *.txt);;All files (*)"
_TOPIC = "battle"


@dataclass(frozen=True)
class Setup:
    """A path that is not absolute stands for text that has no file yet."""

    paths: tuple[Path, ...]
    rules: Rules
    rounds: int
    seed: int | None
    positions: tuple[int, ...] | None

    @property
    def warrior_count(self) -> int:
        """The value of WARRIORS. One that asserts it to be 2 must be able to wait for its opponent."""
        return max(2, len(self.paths))


def warrior_path(name: str | Path) -> Path:
    """The path by which the battle knows a file or a bundled warrior."""
    return find_warrior(name).resolve()


class Battle(QObject):
    changed = Signal()
    refused = Signal(object, object)  # path, AssemblyError

    def __init__(
        self, engine: Engine, documents: Documents, notices: Notices, parent: QObject | None = None
    ) -> None:
        super().__init__(parent)
        self._documents = documents
        self.match = Match((), Rules(), DEFAULT_ROUNDS)
        self.paths: tuple[Path, ...] = ()
        self._engine = engine
        self._notices = notices
        self._loading = 0
        self._assembled: dict[Path, Warrior] = {}
        self._assembled_for: tuple[Rules, int, int] | None = None
        engine.published.connect(self._follow)

    @property
    def setup(self) -> Setup:
        positions = None if self.match.positions is None else tuple(self.match.positions)
        return Setup(self.paths, self.rules, self.match.rounds, self.match.seed, positions)

    @property
    def rules(self) -> Rules:
        return self.match.rules

    @property
    def warriors(self) -> tuple[Warrior, ...]:
        return tuple(self.match.warriors)

    def indexes(self, path: Path) -> list[int]:
        return [index for index, each in enumerate(self.paths) if each == path]

    def read(self, path: Path) -> str:
        """A warrior's text as the user sees it, saved or not. Raises OSError."""
        if (text := self._documents.unsaved_text(path)) is not None:
            return text
        if not path.is_absolute() and path in self.paths:
            return self._loaded()[path]
        return read_source(path).text

    def add(self, paths: Iterable[str | Path]) -> bool:
        """Those already fighting stay as they were loaded, so a half-made edit is not in the way."""
        added = [each if self._is_unsaved(each) else warrior_path(each) for each in paths]
        kept = {path: text for path, text in self._loaded().items() if path not in added}
        return self._change({"paths": (*self.paths, *map(Path, added))}, kept)

    def remove(self, index: int) -> bool:
        return self._change({"paths": self.paths[:index] + self.paths[index + 1 :]}, self._loaded())

    def reload(self, same_cycle: bool = False) -> bool:
        return self._change({}, {}, same_cycle=same_cycle)

    def change(self, *, fresh: bool = False, **changes: Any) -> bool:
        """Change fields of the `Setup`, or tell the user why not. A `fresh` battle keeps no breakpoints."""
        return self._change(changes, {}, fresh=fresh, same_cycle=not self.restarts(self._setup(changes)))

    def restarts(self, setup: Setup) -> bool:
        """Early draw changes nothing that has happened, so with only that changed the round goes on."""
        return replace(setup, rules=setup.rules.replace(early_draw=self.rules.early_draw)) != self.setup

    def check(self, **changes: Any) -> Match:
        """The match that `change` would load. Raises ValueError."""
        return self._match(self._setup(changes), {})

    def open_match(self, match: Match, round: int = 0) -> None:
        self._loading = self._engine.load(match, round=round)
        self._adopt(match)

    def rename(self, old: Path, new: Path) -> None:
        self.paths = tuple(new if path == old else path for path in self.paths)
        self.changed.emit()

    def sort_out(self, paths: Iterable[Path], rules: Rules) -> tuple[list[Path], dict[Path, ValueError]]:
        """The warriors that assemble under some rules, and what is wrong with each of the others."""
        setup = replace(self.setup, paths=tuple(paths), rules=rules)
        faults = {}
        for path in setup.paths:
            try:
                self._assemble(path, setup, {})
            except ValueError as error:
                faults[path] = error
        return [path for path in setup.paths if path not in faults], faults

    def _is_unsaved(self, path: str | Path) -> bool:
        return isinstance(path, Path) and self._documents.unsaved_text(path) is not None

    def _loaded(self) -> dict[Path, str]:
        return {path: warrior.source for path, warrior in zip(self.paths, self.warriors, strict=True)}

    def _setup(self, changes: Mapping[str, Any]) -> Setup:
        setup = replace(self.setup, **changes)
        setup = replace(setup, paths=tuple(setup.paths))
        sizes = (len(setup.paths), setup.rules.core_size)
        if "positions" not in changes and sizes != (len(self.paths), self.rules.core_size):
            return replace(setup, positions=None)
        return setup

    def _assemble(self, path: Path, setup: Setup, texts: Mapping[Path, str]) -> Warrior:
        try:
            text = texts[path] if path in texts else self.read(path)
        except OSError as error:
            raise ValueError(f"Cannot read {path}: {error.strerror}") from error
        # The window stands still meanwhile, so only what has changed is assembled again.
        terms = (setup.rules, setup.warrior_count, setup.rounds)
        if terms != self._assembled_for:
            self._assembled_for, self._assembled = terms, {}
        if path not in self._assembled or self._assembled[path].source != text:
            self._assembled[path] = assemble(text, *terms, path=path)
        return self._assembled[path]

    def _match(self, setup: Setup, texts: Mapping[Path, str]) -> Match:
        setup.rules.check_room(len(setup.paths))
        warriors = tuple(self._assemble(path, setup, texts) for path in setup.paths)
        if setup == self.setup:  # Keeps a tournament's way of placing them, too.
            return replace(self.match, warriors=warriors)
        return Match(warriors, setup.rules, setup.rounds, seed=setup.seed, positions=setup.positions)

    def _change(
        self,
        changes: dict[str, Any],
        texts: Mapping[Path, str],
        fresh: bool = False,
        same_cycle: bool = False,
    ) -> bool:
        setup = self._setup(changes)
        try:
            match = self._match(setup, texts)
        except AssemblyError as error:
            self._explain(error, setup, changes | {"fresh": fresh})
            return False
        except ValueError as error:
            self._notices.warn(f"The battle is unchanged. {error}", topic=_TOPIC)
            return False
        enter = None if fresh else lambda debugger: debugger.reload(match, same_cycle)
        self._loading = self._engine.load(match, enter)
        self._notices.withdraw(_TOPIC)
        known = self.paths
        self._adopt(match)
        self._suggest_preset(known)
        return True

    def _suggest_preset(self, known: tuple[Path, ...]) -> None:
        """A new warrior may assemble, and yet plainly be meant for other rules."""
        for path, warrior in zip(self.paths, self.warriors, strict=True):
            for warning in () if path in known else preset_advice(warrior, self.rules):
                if warning.preset:
                    offer = self._offer_preset(warning.preset, self.setup, {})
                    self._notices.warn(
                        f"{path.name}, line {warning.line}: {warning.message}.", offer, topic=_TOPIC
                    )

    def _explain(self, error: AssemblyError, setup: Setup, changes: dict[str, Any]) -> None:
        assert error.path
        first = error.diagnostics[0]
        text = f"{error.path.name} does not assemble, so the battle is unchanged. "
        text += f"Line {first.line}: {first.message}."
        offers = []
        is_new = error.path not in self.paths
        if error.preset and (is_new or setup.rules == self.rules):
            offers.append(self._offer_preset(error.preset, setup, changes))
        elif setup.rules != self.rules:
            offers.append(self._offer("Switch", setup.rules, setup, changes))
        elif is_new and len(self.sort_out(setup.paths, setup.rules)[0]) > len(self.paths):
            offers.append(self._offer("Go on", setup.rules, setup, changes))
        self._notices.warn(text, *offers, topic=_TOPIC)
        if setup.rules == self.rules and not (is_new and error.preset):
            self.refused.emit(error.path, error)

    def _offer_preset(self, name: str, setup: Setup, changes: dict[str, Any]) -> Offer:
        rules = Rules.preset(name, early_draw=self.rules.early_draw)
        return self._offer(f"Switch to {name}", rules, setup, changes)

    def _offer(self, label: str, rules: Rules, setup: Setup, changes: dict[str, Any]) -> Offer:
        paths, faults = self.sort_out(setup.paths, rules)
        if faults:
            names = [path.stem for path in faults]
            label += f" without {' and '.join(names) if len(names) < 3 else f'{len(names)} warriors'}"
            changes = changes | {"positions": None}
        changes = changes | {"paths": paths, "rules": rules}
        return label, partial(self.change, **changes)

    def _adopt(self, match: Match) -> None:
        self.match = match
        self.paths = tuple(
            _known_as(warrior.path) if warrior.path else Path(f"Warrior {number}")
            for number, warrior in enumerate(match.warriors, 1)
        )
        self.changed.emit()

    def _follow(self, snapshot: Snapshot) -> None:
        """The debugger has the last word: the console may load a warrior, and a load may fail."""
        if snapshot.serial >= self._loading and snapshot.match is not self.match:
            self._adopt(snapshot.match)


def _known_as(path: Path) -> Path:
    return path.resolve() if path.is_file() else path
