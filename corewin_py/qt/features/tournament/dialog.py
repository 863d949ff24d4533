"""Setting up a tournament."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import counted
from corewin_py.mars.match import new_seed
from corewin_py.qt.features.tournament.sources import SourceList
from corewin_py.qt.runtime.jobs import Jobs
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.state.tuning import MOST_ROUNDS, is_played_exactly
from corewin_py.qt.widgets.field import read_number
from corewin_py.qt.widgets.plain import plain_label
from corewin_py.redcode.collection import Collection
from corewin_py.redcode.rules import PRESETS, Rules, RulesError
from corewin_py.tournament.plan import DEFAULT_ROUNDS, HILL_SEED, Plan
from corewin_py.tournament.schedule import Kind, count_matches

# What each kind is, and the titles of its lists.
_KINDS = {
    Kind.CHALLENGE: ("One warrior against each of the others", "Challenger", "Opponents"),
    Kind.HILL: ("Where a warrior would rank on a hill", "Challenger", "The hill"),
    Kind.ROUND_ROBIN: ("Each warrior against each other", "Warriors", ""),
    Kind.BENCHMARK: ("Each candidate against the same references", "Candidates", "References"),
    Kind.MELEE: ("All the warriors in one core", "Warriors", ""),
}
_MOST_NOTES = 3
_FIELDS = {"score_formula": "The score formula", "min_distance": "The distance", "warriors": "Warriors"}


class SetupDialog(QDialog):
    """The New Tournament dialog. `plan` is what its fields describe, or None while they are not valid."""

    def __init__(
        self, parent: QWidget, theme: Theme, jobs: Jobs, start: Plan, in_battle: Sequence[Path], rules: Rules
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("New Tournament")
        self.plan: Plan | None = None
        self._jobs = jobs
        self._named: object = None  # what `_found` is for
        self._found: tuple[Collection, Collection] | Exception | None = None
        self._two_lists = start.kind.has_opponents
        self._random_seed = new_seed()
        self.kind = QComboBox()
        for kind, (meaning, *_) in _KINDS.items():
            self.kind.addItem(f"{kind.title()}: {meaning.lower()}", kind.value)
        self.warriors, self.opponents = (SourceList(theme, jobs, in_battle) for _ in range(2))
        self.rules = QComboBox()
        self._rules = [rules, *(Rules.preset(name, early_draw=rules.early_draw) for name in PRESETS)]
        self.rules.addItems([f"As in the battle ({rules.preset_name or 'custom'})", *PRESETS])
        self.rounds = QSpinBox(minimum=1, maximum=MOST_ROUNDS)
        self.every = QCheckBox("&Every placement")
        self.seed = QLineEdit()
        self.formula = QLineEdit()
        for field, tip in (
            (self.rules, "The battle's rules are set in Options"),
            (self.rounds, "Rounds in each match"),
            (self.every, "Meet at every distance, with each warrior moving first"),
            (self.seed, "The same seed gives the same results"),
            (self.formula, "A survivor's points, from W warriors and S survivors"),
        ):
            field.setToolTip(tip)
        self.summary = plain_label(role="muted")
        self.notes = plain_label(role="muted")
        self.notes.setWordWrap(True)
        self.problem = plain_label(role="error")
        self.problem.setWordWrap(True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.start = buttons.addButton("&Start", QDialogButtonBox.ButtonRole.AcceptRole)
        self.start.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._lay_out(buttons)
        self._fill(start)
        self.kind.currentIndexChanged.connect(self._change_kind)
        self.rules.currentIndexChanged.connect(
            lambda index: self.every.setChecked(is_played_exactly(self._rules[index]))
        )
        for signal in (
            *(self.warriors.changed, self.opponents.changed, self.rules.currentIndexChanged),
            *(self.rounds.valueChanged, self.every.toggled, self.seed.textChanged, self.formula.textChanged),
        ):
            signal.connect(self._check)
        self._change_kind()
        self.resize(720, 440)

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        top, left, right = QFormLayout(), QFormLayout(), QFormLayout()
        lists, fields, rounds, bottom = QHBoxLayout(), QHBoxLayout(), QHBoxLayout(), QHBoxLayout()
        layout = QVBoxLayout(self)
        for part in (top, lists, fields, bottom):
            layout.addLayout(part, 1 if part is lists else 0)
        layout.insertWidget(2, self.notes)
        top.addRow("&Kind", self.kind)
        lists.addWidget(self.warriors)
        lists.addWidget(self.opponents)
        fields.addLayout(left, 1)
        fields.addSpacing(12)
        fields.addLayout(right, 1)
        left.addRow("R&ules", self.rules)
        label = plain_label("&Rounds")
        label.setBuddy(self.rounds)
        left.addRow(label, rounds)
        rounds.addWidget(self.rounds, 1)
        rounds.addWidget(self.every)
        right.addRow("Score &formula", self.formula)
        right.addRow("See&d", self.seed)
        bottom.addWidget(self.summary, 1)
        bottom.addWidget(self.problem, 1)
        bottom.addWidget(buttons)

    def _fill(self, start: Plan) -> None:
        self.kind.setCurrentIndex(list(_KINDS).index(start.kind))
        self.warriors.set_paths(start.warriors)
        self.opponents.set_paths(start.opponents)
        # The formula has a field of its own, so it plays no part in finding the rules in the list.
        listed = [each.replace(score_formula=start.rules.score_formula) for each in self._rules]
        self.rules.setCurrentIndex(listed.index(start.rules) if start.rules in listed else 0)
        self.rounds.setValue(start.rounds or DEFAULT_ROUNDS)
        self.every.setChecked(start.permute)
        self.formula.setText(start.rules.score_formula)

    def _change_kind(self) -> None:
        kind = Kind(self.kind.currentData())
        _, first, second = _KINDS[kind]
        self.warriors.rename(first)
        self.opponents.rename(second)
        self.opponents.setVisible(kind.has_opponents)
        if kind.has_opponents != self._two_lists:
            self._two_lists = kind.has_opponents
            everyone = self.warriors.paths + self.opponents.paths
            split = 1 if kind.has_opponents else len(everyone)
            self.warriors.set_paths(everyone[:split])
            self.opponents.set_paths(everyone[split:])
        self._check()

    def _check(self) -> None:
        problem = ""
        try:
            self.plan = self._read()
            self.summary.setText(self._size(self.plan))
        except OSError as error:
            self.plan, problem = None, f"Cannot read {error.filename}: {error.strerror}"
        except Refusal as error:
            self.plan, problem = None, str(error)
            if isinstance(error, RulesError) and error.field in _FIELDS:
                problem = f"{_FIELDS[error.field]} {error.reason}"
        notes = (
            [note for side in self._found for note in side.notes] if isinstance(self._found, tuple) else []
        )
        self.notes.setText("\n".join(f"{note}." for note in notes[:_MOST_NOTES]))
        self.notes.setVisible(bool(notes))
        self.problem.setText(problem[:1].upper() + problem[1:])
        self.problem.setVisible(bool(problem))
        self.summary.setVisible(not problem)
        self.start.setEnabled(not problem)

    def _read(self) -> Plan:
        kind, rules = Kind(self.kind.currentData()), self._rules[self.rules.currentIndex()]
        self.every.setEnabled(kind is not Kind.MELEE and not rules.min_core_size)
        every = self.every.isEnabled() and self.every.isChecked()
        self.rounds.setEnabled(not every)
        usual_seed = HILL_SEED if kind is Kind.HILL else self._random_seed
        self.seed.setPlaceholderText(
            f"{HILL_SEED}, to reuse stored matches" if kind is Kind.HILL else "Random"
        )
        try:
            seed = read_number(self.seed.text()) if self.seed.text().strip() else usual_seed
        except ValueError as error:
            raise Refusal(f"the seed {error}") from None
        rules = rules.replace(score_formula=self.formula.text())
        rounds = None if every else self.rounds.value()
        return Plan(kind, self.warriors.paths, self.opponents.paths, rules, rounds, every, seed)

    def _set_found(self, found: tuple[Collection, Collection] | Exception) -> None:
        self._found = found
        self._check()

    def _size(self, plan: Plan) -> str:
        if (named := (plan.kind, plan.warriors, plan.opponents)) != self._named:
            self._named, self._found = named, None
            self._jobs.start(
                lambda job: plan.collections(), self._set_found, failed=self._set_found, key=self
            )
        if self._found is None:
            return "Counting the warriors…"
        if isinstance(self._found, Exception):
            raise self._found
        warriors, opponents = (len(side.sources) for side in self._found)
        plan.check_counts(warriors, opponents)
        plan.rules.check_room(warriors if plan.kind is Kind.MELEE else 2)
        matches = count_matches(plan.kind, warriors, opponents)
        return f"{counted(matches, 'match', 'matches')} of {counted(plan.match_rounds, 'round')}"
