"""The row in which the tuning panels choose their warrior, its opponents and the number of rounds."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QInputDialog, QMenu, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from corewin_py.base.wording import counted, without_direction_marks
from corewin_py.mars.match import every_placement
from corewin_py.qt.state.actions import Actions
from corewin_py.qt.state.battle import Battle
from corewin_py.qt.state.tuning import MOST_ROUNDS, Tuning
from corewin_py.qt.widgets.controls import Strip, action_button, button, name_control
from corewin_py.qt.widgets.opponents_menu import OpponentsMenu, source_label
from corewin_py.qt.widgets.plain import ElidedLabel, menu_text, plain_label, tooltip
from corewin_py.tournament.plan import Plan

# In digits. With these, the whole row fits in the Tune layout on a screen 1,366 wide.
_WIDEST_WARRIOR, _WIDEST_OPPONENTS = 18, 22
_ROUNDS = (100, 200, 500, 1000, 2000, 5000)


class ChallengeBar(QWidget):
    """Shows and changes `Tuning.challenge`, so every bar in the window says the same.

    A panel's own buttons go at its right: `bar.row.addWidget(...)`.
    """

    def __init__(self, tuning: Tuning, battle: Battle, with_rounds: bool = True) -> None:
        super().__init__()
        self._tuning, self._battle = tuning, battle
        self._paths: list[Path] = []
        self._fixed: Plan | None = None
        self.warrior = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._digit = self.fontMetrics().horizontalAdvance("0")
        self.warrior.setMaximumWidth(_WIDEST_WARRIOR * self._digit)
        name_control(self.warrior, "Warrior to tune", "The warrior to tune: one of those in the battle")
        self.opponents = QPushButton()
        self.opponents.setAccessibleName("Opponents")
        self.opponents.setMenu(OpponentsMenu(tuning, battle, self.opponents))
        self.rounds = QPushButton()
        name_control(self.rounds, "Rounds", "Rounds against each opponent")
        self.rounds.setMenu(menu := QMenu(self.rounds))
        menu.aboutToShow.connect(self._list_rounds)
        self.rules = ElidedLabel(role="muted")
        self.rules.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.switch = button(QPushButton(), "", self._switch_rules, "Use rules under which they assemble")
        self.problem = ElidedLabel(role="error")
        choices, self._problem_row = Strip(), Strip()
        self._problem_row.row.addWidget(self.problem, 1)
        self._problem_row.row.addWidget(self.switch)
        rows = QVBoxLayout(self)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.setSpacing(0)
        rows.addWidget(choices)
        rows.addWidget(self._problem_row)
        self.row = choices.row
        for widget in (self.warrior, plain_label("against"), self.opponents, self.rounds):
            self.row.addWidget(widget)
        self.row.addWidget(self.rules, 1)
        self.row.setSpacing(6)
        self.rounds.setVisible(with_rounds)
        self.warrior.activated.connect(lambda index: tuning.choose_warrior(self._paths[index]))
        for signal in (tuning.changed, tuning.opponents_described, battle.changed):
            signal.connect(self._show)
        self._show()

    def add_score_buttons(self, actions: Actions) -> None:
        self.score = action_button(actions["score_warrior"], "Score")
        self.rank = action_button(actions["rank_warrior"], "Rank")
        self.row.addWidget(self.score)
        self.row.addWidget(self.rank)

    def fix(self, plan: Plan | None) -> None:
        """Show a plan that is under way, whatever is chosen elsewhere meanwhile. None ends that."""
        if plan != self._fixed:
            self._fixed = plan
            self._show()

    def _show(self) -> None:
        plan = self._fixed or self._tuning.choices
        self._paths = list(dict.fromkeys([*plan.warriors, *self._battle.own.paths]))
        self.warrior.clear()
        self.warrior.addItems([without_direction_marks(path.name) for path in self._paths])
        self.warrior.setEnabled(bool(self._paths) and not self._fixed)
        self.opponents.setEnabled(not self._fixed)
        count = self._tuning.count_warriors(plan.opponents)
        label = self._tuning.sets.name_of(plan.opponents, plan.rules) or source_label(plan.opponents, count)
        label = self.fontMetrics().elidedText(
            label, Qt.TextElideMode.ElideMiddle, _WIDEST_OPPONENTS * self._digit
        )
        self.opponents.setText(menu_text(label))
        self.opponents.setToolTip(tooltip("\n".join(map(str, plan.opponents[:20]))))
        self.rounds.setText(counted(plan.match_rounds, "round" if plan.rounds else "placement"))
        self.rules.setText(f"{plan.rules.preset_name or 'custom'} rules")
        error = None if self._fixed else self._tuning.check_opponents()
        self._problem_row.setVisible(error is not None)
        self.problem.setText(f"{str(error)[:1].upper()}{str(error)[1:]}." if error else "")
        self.switch.setText(f"Switch to {error.preset}" if error else "")
        self.switch.setVisible(bool(error and error.preset))

    def _switch_rules(self) -> None:
        if (error := self._tuning.check_opponents()) and error.preset:
            self._tuning.choose_preset(error.preset)

    def _list_rounds(self) -> None:
        menu, plan = self.rounds.menu(), self._tuning.choices
        menu.clear()
        choices: dict[int | None, str] = {rounds: f"{rounds:,}" for rounds in _ROUNDS}
        if not plan.rules.min_core_size:
            choices[None] = f"&Every Placement ({every_placement(plan.rules):,})"
        for rounds, text in choices.items():
            action = menu.addAction(text, partial(self._tuning.choose_rounds, rounds))
            action.setCheckable(True)
            action.setChecked(rounds == plan.rounds)
        menu.addAction("&Other…", self._ask_for_rounds)

    def _ask_for_rounds(self) -> None:
        dialog = QInputDialog(self)
        dialog.setWindowTitle("Rounds")
        dialog.setLabelText("Rounds against each opponent")
        dialog.setIntRange(1, MOST_ROUNDS)
        dialog.setIntValue(min(self._tuning.choices.match_rounds, MOST_ROUNDS))
        dialog.intValueSelected.connect(self._tuning.choose_rounds)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
