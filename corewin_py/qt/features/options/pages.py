"""The tabs that describe the battle."""

import secrets
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QComboBox, QLineEdit, QRadioButton

from corewin_py.qt.features.options.draft import Entries, rule_entries
from corewin_py.qt.features.options.hints import DIALECTS, LIMIT_STYLES, PRESET_TITLES, USUAL
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.field import Form, named
from corewin_py.redcode.rules import PRESETS, Rules

_FIELD_WIDTH = 28


class BattlePages(QObject):
    """The Rules, Match and Limits tabs. `entries` reads their fields and `fill` sets them."""

    edited = Signal()

    def __init__(self, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self.forms = {title: Form(_FIELD_WIDTH) for title in ("Rules", "Match", "Limits")}
        self._inputs: dict[str, QLineEdit | QComboBox | QAbstractButton] = {}
        self._preset = QComboBox(placeholderText="Custom")
        self._at_random = QRadioButton("Random, from &seed")
        self._build_rules(self.forms["Rules"])
        self._build_match(self.forms["Match"], theme)
        self._build_limits(self.forms["Limits"])

    def entries(self) -> dict[str, Any]:
        def value(widget: QLineEdit | QComboBox | QAbstractButton) -> Any:
            if isinstance(widget, QAbstractButton):
                return widget.isChecked()
            return widget.text() if isinstance(widget, QLineEdit) else widget.currentData()

        return {name: value(widget) for name, widget in self._inputs.items()}

    def fill(self, entries: Entries) -> None:
        self.blockSignals(True)
        for name, value in entries.items():
            widget = self._inputs[name]
            if isinstance(widget, QAbstractButton):
                widget.setChecked(value)
            elif isinstance(widget, QLineEdit):
                widget.setText(value)
            else:
                widget.setCurrentIndex(widget.findData(value))
        self._at_random.setChecked(not self.entries()["fixed"])
        self.blockSignals(False)
        self.edited.emit()

    def follow(self, rules: Rules | None) -> None:
        """Show which preset the fields amount to, and disable the fields that do not apply."""
        name, shown = rules.preset_name if rules else None, self._preset.currentData()
        if not shown or Rules.preset(shown).preset_name != name:  # Some presets have the same rules.
            self._preset.setCurrentIndex(self._preset.findData(name))
        entries = self.entries()
        shaped = bool(entries["shape"].strip())
        for name in ("core_size", "min_core_size"):
            self.forms["Rules"].fields[name].setEnabled(not shaped)
        self._inputs["seed"].setEnabled(not entries["fixed"])
        self._inputs["positions"].setEnabled(entries["fixed"])

    def _build_rules(self, form: Form) -> None:
        for name in PRESETS:
            self._preset.addItem(f"{name}  ({PRESET_TITLES[name]})" if name in PRESET_TITLES else name, name)
        self._preset.activated.connect(self._apply_preset)
        form.add("preset", "&Preset", self._preset, "The rules of a well-known hill")
        self._add_choice(form, "dialect", "&Dialect", DIALECTS)
        self._add_text_field(form, "core_size", "&Core size", "CORESIZE")
        self._add_text_field(
            form, "min_core_size", "S&mallest size", "The low end of a range of core sizes", "fixed size"
        )
        self._add_text_field(form, "shape", "S&hape", "A torus, on which each axis wraps by itself", "a ring")
        self._add_text_field(form, "max_cycles", "C&ycles", "MAXCYCLES")
        self._add_text_field(form, "max_processes", "Pr&ocesses", "MAXPROCESSES")
        self._add_text_field(form, "max_length", "&Length", "MAXLENGTH", "automatic")
        self._add_text_field(form, "min_distance", "D&istance", "MINDISTANCE", "automatic")
        self._add_text_field(
            form, "pspace_size", "P-&space", "PSPACESIZE; 0 forbids LDP and STP", "automatic"
        )

    def _build_match(self, form: Form, theme: Theme) -> None:
        self._add_text_field(form, "rounds", "&Rounds", "ROUNDS")
        seed = self._line("seed", "Seed")
        seed.setPlaceholderText("a new one")
        dice = seed.addAction(theme.icon("mdi6.dice-5-outline"), QLineEdit.ActionPosition.TrailingPosition)
        dice.setText("Choose a random seed")
        dice.triggered.connect(lambda: seed.setText(str(secrets.randbelow(10**9))))
        form.add("seed", self._at_random, seed, "Any whole number")
        fixed = self._inputs["fixed"] = named(QRadioButton("&Fixed positions"), "fixed")
        fixed.toggled.connect(self.edited)
        form.add("positions", fixed, self._line("positions", "Positions"), "The same in every round")
        self._add_text_field(
            form, "score_formula", "S&core formula", "The points for each survivor of a round"
        )
        early = self._inputs["early_draw"] = QCheckBox("&Early draw")
        early.toggled.connect(self.edited)
        form.add("early_draw", "", early, "End a round in which nobody can die")

    def _build_limits(self, form: Form) -> None:
        tip = "A number of cells, or a share of the core such as 1/10 or 5%"
        self._add_text_field(form, "read_limit", "&Read limit", tip, "no limit")
        self._add_text_field(form, "write_limit", "&Write limit", tip, "no limit")
        self._add_choice(form, "limit_style", "Limit &style", LIMIT_STYLES)

    def _line(self, name: str, title: str) -> QLineEdit:
        line = self._inputs[name] = named(QLineEdit(), name, title)
        line.textChanged.connect(self.edited)
        return line

    def _add_text_field(self, form: Form, name: str, label: str, tip: str, placeholder: str = "") -> None:
        """Add a field to type in, which also offers its usual values."""
        box = QComboBox(insertPolicy=QComboBox.InsertPolicy.NoInsert, maxVisibleItems=16)
        line = self._line(name, label.replace("&", ""))
        line.setPlaceholderText(placeholder)
        box.setLineEdit(line)
        line.setStyleSheet("border: none; padding: 0; background: transparent")
        box.setCompleter(None)  # type: ignore[arg-type]
        for value, remark in USUAL[name].items():
            box.addItem(f"{value}  ({remark})" if value and remark else value or remark, value)
        box.setCurrentIndex(-1)
        box.activated.connect(lambda index: line.setText(box.itemData(index)))
        form.add(name, label, box, tip)

    def _add_choice(self, form: Form, name: str, label: str, titles: dict[str, str]) -> None:
        box = self._inputs[name] = QComboBox()
        for value, title in titles.items():
            box.addItem(title, value)
        box.currentIndexChanged.connect(self.edited)
        form.add(name, label, box)

    def _apply_preset(self, index: int) -> None:
        rules = Rules.preset(self._preset.itemData(index), early_draw=self.entries()["early_draw"])
        self.fill(rule_entries(rules))
