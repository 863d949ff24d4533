"""The bar above the docks that says when a round is only being viewed, and offers the ways back."""

from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QToolBar

from corewin_py.qt.state.actions import Actions
from corewin_py.qt.state.battle import Battle
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import action_button
from corewin_py.qt.widgets.plain import ElidedLabel


class ViewBar(QToolBar):
    """Shown for as long as the user's own battle is set aside."""

    def __init__(self, battle: Battle, actions: Actions, theme: Theme) -> None:
        super().__init__("Viewed Round", movable=False)
        self.setObjectName("viewed-round")
        self._battle, self._actions, self._theme = battle, actions, theme
        actions.bind("end_view", battle.end_view)
        actions.bind("keep_view", battle.keep_view)
        self.label = ElidedLabel()
        frame = QFrame()
        frame.setObjectName("view-bar")
        frame.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        row = QHBoxLayout(frame)
        row.setContentsMargins(8, 2, 4, 2)
        row.addWidget(self.label, 1)
        for name in ("go_back", "end_view", "keep_view"):
            row.addWidget(action_button(actions[name], actions[name].iconText()))
        self.addWidget(frame)
        battle.changed.connect(self._follow_battle)
        theme.changed.connect(self._recolour)
        self._recolour()
        self._follow_battle()

    def setVisible(self, visible: bool) -> None:
        """Ignore `visible`, which may come from a saved layout."""
        super().setVisible(self._battle.viewing)

    def _follow_battle(self) -> None:
        names = [path.name for path in self._battle.paths]
        who = " against ".join(names) if len(names) < 3 else f"{len(names):,} warriors"
        self.label.setText(f"Viewing a round of {who}. Your own battle is kept as you left it.")
        self._actions["end_view"].setEnabled(self._battle.viewing)
        self._actions["keep_view"].setEnabled(self._battle.can_keep_view)
        self.setVisible(True)

    def _recolour(self) -> None:
        self.setStyleSheet(
            f"#view-bar {{ background: {self._theme.colour('selection').name()}; border-radius: 4px }}"
        )
