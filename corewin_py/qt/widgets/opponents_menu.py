"""The menu that chooses the opponents: from files, or a named or recent set."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QInputDialog, QMenu, QWidget

from corewin_py.base.wording import counted, without_direction_marks
from corewin_py.qt.state.battle import Battle
from corewin_py.qt.state.opponent_sets import OpponentSet
from corewin_py.qt.state.tuning import Tuning
from corewin_py.qt.widgets.plain import menu_text, tooltip
from corewin_py.redcode.files import ARCHIVE_SUFFIXES, SUFFIXES
from corewin_py.tournament.entrants import bundled_folder

_PATTERNS = " ".join(f"*{each} *{each.upper()}" for each in (*SUFFIXES, *ARCHIVE_SUFFIXES, ".txt"))
COLLECTION_FILTER = f"Warriors and archives ({_PATTERNS});;All files (*)"


def source_label(sources: Sequence[Path], warriors: int = 0) -> str:
    """What to call some files, folders and archives, with the number of `warriors` in them if it is known."""
    name = without_direction_marks(sources[0].name)
    if len(sources) > 1:
        return counted(warriors, "warrior") if warriors else f"{name} and {len(sources) - 1:,} more"
    if sources[0] == bundled_folder():
        return "the bundled warriors"
    return name + (f" ({warriors:,} warriors)" if warriors > 1 else "")


class OpponentsMenu(QMenu):
    """It is filled each time that it opens."""

    def __init__(self, tuning: Tuning, battle: Battle, parent: QWidget) -> None:
        super().__init__(parent, toolTipsVisible=True)
        self._tuning, self._battle = tuning, battle
        self.aboutToShow.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        tuning, sets, plan = self._tuning, self._tuning.sets, self._tuning.choices
        others = [path for path in self._battle.own.paths if path != tuning.warrior]
        self.clear()
        self.addAction("A &Folder…", self._choose_folder)
        self.addAction("F&iles or an Archive…", self._choose_files)
        self.addAction("The &Bundled Warriors", partial(self._choose, [bundled_folder()]))
        self.addAction("The &Others in the Battle", partial(self._choose, others)).setEnabled(bool(others))
        self.addSeparator()
        self._add_sets(sets.named)
        if name := sets.name_of(plan.opponents, plan.rules):
            self.addAction(f"Fo&rget the Name “{menu_text(name)}”", partial(tuning.forget_set, name))
        else:
            self.addAction("&Name These Opponents…", self._ask_for_name)
        if recent := [each for each in sets.recent if not sets.name_of(each.opponents, each.rules)]:
            self.addSeparator()
            self.addAction("Recent").setEnabled(False)
            self._add_sets(recent)

    def _add_sets(self, sets: Sequence[OpponentSet]) -> None:
        for each in sets:
            label = menu_text(each.name or source_label(each.opponents))
            text = f"{label} · {each.rules.preset_name or 'custom'} rules"
            action = self.addAction(text, partial(self._tuning.choose_set, each))
            action.setToolTip(tooltip("\n".join(map(str, each.opponents[:20]))))

    def _choose(self, sources: Sequence[Path]) -> None:
        if sources:
            self._tuning.choose_opponents(sources)

    def _start_folder(self) -> str:
        last = self._tuning.opponents[-1]
        return "" if last == bundled_folder() else str(last.parent)

    def _choose_folder(self) -> None:
        title = "Choose a Folder of Opponents"
        folder = QFileDialog.getExistingDirectory(self.parentWidget(), title, self._start_folder())
        self._choose([Path(folder)] if folder else [])

    def _choose_files(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(
            self.parentWidget(), "Choose Opponents", self._start_folder(), COLLECTION_FILTER
        )
        self._choose([Path(name) for name in names])

    def _ask_for_name(self) -> None:
        dialog = QInputDialog(self.parentWidget())
        dialog.setWindowTitle("Name These Opponents")
        dialog.setLabelText("A name for these opponents, under these rules")
        dialog.textValueSelected.connect(self._tuning.name_set)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
