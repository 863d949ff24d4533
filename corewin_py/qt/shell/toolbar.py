"""The toolbar: running forwards and backwards, the speed, the preset and the layout."""

from math import log

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSizePolicy, QSlider, QToolButton, QWidget

from corewin_py.qt.features.options.hints import DIALECTS
from corewin_py.qt.runtime.engine import Engine
from corewin_py.qt.state.action_table import native_text
from corewin_py.qt.state.actions import Actions
from corewin_py.qt.state.battle import Battle
from corewin_py.qt.state.settings import Settings
from corewin_py.qt.widgets.controls import FittingToolBar
from corewin_py.qt.widgets.plain import plain_label
from corewin_py.redcode.rules import PRESETS, Rules
from corewin_py.redcode.shape import format_shape

# Instructions a second. One notch beyond the last is full speed.
SPEEDS = (*(digit * 10**power for power in range(6) for digit in (1, 2, 5)), 1_000_000)
# A standard round then lasts up to half a minute: slow enough to follow, quick enough to finish.
DEFAULT_SPEED = 5000
SLIDER_WIDTH = 150
GROUPS = (
    ("open", "save", "reload"),
    ("restart", "run_back", "back_cycle", "back", "run", "step", "step_warrior", "step_cycle", "next_round"),
    ("toggle_breakpoint", "track", "next_lost_round"),
)


class SpeedControl(QWidget):
    """A slider for the speed of a run. The toolbar shows its `label` while there is room."""

    def __init__(self, engine: Engine, actions: Actions, settings: Settings) -> None:
        super().__init__()
        self._engine = engine
        self._settings = settings
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(len(SPEEDS))
        self.slider.setPageStep(3)
        self.slider.setAccessibleName("Speed")
        self.slider.setMinimumWidth(60)
        self.slider.setMaximumWidth(SLIDER_WIDTH)
        keys = (native_text(actions[name].shortcut()) for name in ("slower", "faster"))
        self.slider.setToolTip("Instructions a second (slower: {}  faster: {})".format(*keys))
        self.label = plain_label()
        self.label.setFixedWidth(self.fontMetrics().horizontalAdvance("1,000,000 steps/s "))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 6, 0)
        row.addWidget(self.slider)
        engine.set_speed(max(0, settings.get("run/speed", DEFAULT_SPEED)) or None)
        self._follow_engine()
        engine.speed_changed.connect(self._follow_engine)
        self.slider.valueChanged.connect(self._choose)
        actions.bind("faster", lambda: self.slider.setValue(self.slider.value() + 1))
        actions.bind("slower", lambda: self.slider.setValue(self.slider.value() - 1))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint() + QSize(SLIDER_WIDTH - self.slider.minimumWidth(), 0)

    def _choose(self, notch: int) -> None:
        speed = SPEEDS[notch] if notch < len(SPEEDS) else None
        self._engine.set_speed(speed)
        self._settings.set("run/speed", speed or 0)

    def _follow_engine(self) -> None:
        speed, notch = self._engine.speed, len(SPEEDS)
        if speed is not None:
            distances = [abs(log(each / speed)) for each in SPEEDS]
            notch = distances.index(min(distances))
        self.slider.blockSignals(True)
        self.slider.setValue(notch)
        self.slider.blockSignals(False)
        self.label.setText("full speed" if speed is None else f"{speed:,.0f} step{'s' * (speed != 1)}/s")


class PresetBox(QComboBox):
    """Shows which preset the battle's rules are, and changes them to another."""

    def __init__(self, battle: Battle) -> None:
        super().__init__(placeholderText="custom", maxVisibleItems=len(PRESETS))
        self.setAccessibleName("Rules")
        self.setMinimumContentsLength(7)
        self._battle = battle
        for index, name in enumerate(PRESETS):
            self.addItem(name)
            self.setItemData(index, summary(Rules.preset(name)), Qt.ItemDataRole.ToolTipRole)
        self._follow_battle()
        battle.changed.connect(self._follow_battle)
        battle.settled.connect(self._follow_battle)
        self.textActivated.connect(self._choose)

    def _choose(self, name: str) -> None:
        present = self._battle.own.match.rules
        rules = Rules.preset(name, early_draw=present.early_draw)
        if rules != present or self._battle.assembling:
            self._battle.request_change(rules=rules)
        else:
            self._battle.end_view()

    def _follow_battle(self) -> None:
        name, shown = self._battle.rules.preset_name, self.currentText()
        if not shown or Rules.preset(shown).preset_name != name:  # Some presets have the same rules.
            self.setCurrentIndex(self.findText(name or ""))
        self.setToolTip(summary(self._battle.rules))


def summary(rules: Rules) -> str:
    core = format_shape(rules.shape) if rules.shape else f"{rules.core_size:,}"
    return (
        f"{DIALECTS[rules.dialect]}: {core} cells, {rules.max_cycles:,} cycles, "
        f"{rules.max_processes:,} processes, length {rules.max_length:,}"
        f"{'' if rules.pspace_size else ', no P-space'}"
    )


class Toolbar(FittingToolBar):
    def __init__(self, actions: Actions, engine: Engine, battle: Battle, settings: Settings) -> None:
        super().__init__("Toolbar", 20)
        self.setObjectName("toolbar")
        self.speed = SpeedControl(engine, actions, settings)
        self.preset = PresetBox(battle)
        for group in GROUPS:
            self.addActions([actions[name] for name in group])
            self.addSeparator()
        speed = self._add_label("Speed")
        self.addWidget(self.speed)
        self.addWidget(self.speed.label)
        self.addSeparator()
        rules = self._add_label("Rules")
        self.addWidget(self.preset)
        self.addAction(actions["options"])
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        self.addActions([actions["show_avatars"], actions["new_tournament"]])
        self.addSeparator()
        self.addActions([actions["layout_debug"], actions["layout_tune"]])
        # A newcomer should find these without hovering.
        labels = {"layout_tune": "Tune", "layout_debug": "Debug", "step": "Step", "reload": "Reload"}
        labels |= {"new_tournament": "Tournament", "show_avatars": "Avatars"}
        for name, label in labels.items():
            actions[name].setIconText(label)
        self.words = [self.speed.label, *map(self.button, labels), rules, speed]
        run = self.button("run")
        run.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        run.setObjectName("run")
        run.setFixedWidth(self.fontMetrics().horizontalAdvance("Pause") + 48)

    def button(self, name: str) -> QToolButton:
        button = self.widgetForAction(next(each for each in self.actions() if each.objectName() == name))
        assert isinstance(button, QToolButton)
        return button

    def _add_label(self, text: str) -> QWidget:
        label = plain_label(text, "muted")
        label.setContentsMargins(4, 0, 6, 0)
        self.addWidget(label)
        return label
