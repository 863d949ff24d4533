"""The row in which the tuning panels choose their warrior and its opponents."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QFileDialog, QMenu, QPushButton, QSizePolicy, QWidget

from corewin_py.base.wording import counted, without_direction_marks
from corewin_py.qt.state.battle import Battle
from corewin_py.qt.state.tuning import Tuning
from corewin_py.qt.widgets.controls import Strip, name_control, restyle
from corewin_py.qt.widgets.plain import ElidedLabel, menu_text, plain_label, tooltip
from corewin_py.redcode.files import ARCHIVE_SUFFIXES, SUFFIXES
from corewin_py.tournament.entrants import bundled_folder
from corewin_py.tournament.plan import Plan

_PATTERNS = " ".join(f"*{each} *{each.upper()}" for each in (*SUFFIXES, *ARCHIVE_SUFFIXES, ".txt"))
COLLECTION_FILTER = f"Warriors and archives ({_PATTERNS});;All files (*)"
_LONGEST_LABEL = 36


def source_label(sources: Sequence[Path], warriors: int = 0) -> str:
    """What to call some files, folders and archives, with the number of `warriors` in them if it is known."""
    name = without_direction_marks(sources[0].name)
    if len(sources) > 1:
        return counted(warriors, "warrior") if warriors else f"{name} and {len(sources) - 1:,} more"
    if sources[0] == bundled_folder():
        return "the bundled warriors"
    return name + (f" ({warriors:,} warriors)" if warriors > 1 else "")


class ChallengeBar(Strip):
    """Shows and changes `Tuning.challenge`, so every bar in the window says the same.

    A panel's own buttons go at its right: `bar.row.addWidget(...)`.
    """

    def __init__(self, tuning: Tuning, battle: Battle) -> None:
        super().__init__()
        self._tuning, self._battle = tuning, battle
        self._paths: list[Path] = []
        self._fixed: Plan | None = None
        self.warrior = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.warrior.setMaximumWidth(220)
        name_control(self.warrior, "Warrior to tune", "The warrior to tune: one of those in the battle")
        self.opponents = QPushButton()
        self.opponents.setAccessibleName("Opponents")
        self.opponents.setMenu(self._opponents_menu(self.opponents))
        self.rules = ElidedLabel(role="muted")
        self.rules.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        for widget in (self.warrior, plain_label("against"), self.opponents):
            self.row.addWidget(widget)
        self.row.addWidget(self.rules, 1)
        self.row.setSpacing(6)
        self.warrior.activated.connect(lambda index: tuning.choose_warrior(self._paths[index]))
        tuning.changed.connect(self._show)
        tuning.opponents_counted.connect(self._show)
        battle.changed.connect(self._show)
        self._show()

    def fix(self, plan: Plan | None) -> None:
        """Show a plan that is under way, whatever is chosen elsewhere meanwhile. None ends that."""
        if plan != self._fixed:
            self._fixed = plan
            self._show()

    def _opponents_menu(self, parent: QWidget) -> QMenu:
        menu = QMenu(parent)
        menu.addAction("A &Folder…", self._choose_folder)
        menu.addAction("F&iles or an Archive…", self._choose_files)
        menu.addAction("The &Bundled Warriors", lambda: self._choose([bundled_folder()]))
        self._others = menu.addAction(
            "The &Others in the Battle", lambda: self._choose(self._other_warriors())
        )
        return menu

    def _other_warriors(self) -> list[Path]:
        return [path for path in self._battle.own.paths if path != self._tuning.warrior]

    def _show(self) -> None:
        challenge = self._fixed or self._tuning.challenge
        warrior, sources = (
            (challenge.warriors[0], challenge.opponents) if challenge else (None, self._tuning.opponents)
        )
        self._paths = list(dict.fromkeys([*([warrior] if warrior else []), *self._battle.own.paths]))
        self.warrior.clear()
        self.warrior.addItems([without_direction_marks(path.name) for path in self._paths])
        self.warrior.setEnabled(bool(self._paths) and not self._fixed)
        self.opponents.setEnabled(not self._fixed)
        label = source_label(sources, self._tuning.count_warriors(sources))
        self.opponents.setText(
            menu_text(label if len(label) <= _LONGEST_LABEL else f"…{label[-_LONGEST_LABEL:]}")
        )
        self.opponents.setToolTip(tooltip("\n".join(map(str, sources[:20]))))
        self._others.setEnabled(bool(self._other_warriors()))
        unscored = self._tuning.unscored and not self._fixed
        rules = f"{challenge.rules.preset_name or 'custom'} rules" if challenge else ""
        self.rules.setText(rules + " · changed since the last score" * unscored)
        restyle(self.rules, "role", "error" if unscored else "muted")

    def _choose(self, sources: Sequence[Path]) -> None:
        if sources:
            self._tuning.choose_opponents(sources)

    def _start_folder(self) -> str:
        last = self._tuning.opponents[-1]
        return "" if last == bundled_folder() else str(last.parent)

    def _choose_folder(self) -> None:
        folder = QFileDialog.getExistingDirectory(self, "Choose a Folder of Opponents", self._start_folder())
        self._choose([Path(folder)] if folder else [])

    def _choose_files(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(
            self, "Choose Opponents", self._start_folder(), COLLECTION_FILTER
        )
        self._choose([Path(name) for name in names])
