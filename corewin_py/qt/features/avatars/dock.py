"""The Avatars dock: its switches, its query, and what a click on a part does."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QColor, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QToolButton, QWidget

from corewin_py.debug.breakpoints.settings import BreakpointSettings
from corewin_py.qt.runtime.engine import Engine, Query, Snapshot
from corewin_py.qt.state.commands import Target, toggle
from corewin_py.qt.state.notices import Notices
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.settings import Settings
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import FittingToolBar
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.layout import Docks
from corewin_py.qt.widgets.opengl import has_opengl

# The rest of the feature is slow to import, so that waits until the dock is opened.
if TYPE_CHECKING:
    from corewin_py.avatars.body import Part
    from corewin_py.avatars.primitives import Colour
    from corewin_py.avatars.scene import Creature, Scene

# Until the user says otherwise, the legend shows when the dock is at least this wide.
MIN_WIDTH_FOR_LEGEND = 900


class AvatarsDock(Dock):
    def __init__(
        self,
        engine: Engine,
        selection: Selection,
        theme: Theme,
        settings: Settings,
        notices: Notices,
        docks: Docks,
        pairings: QMenu,
    ) -> None:
        super().__init__("avatars", "Avatars", engine)
        self._selection, self._theme, self._settings, self._notices = selection, theme, settings, notices
        self._docks, self._pairings = docks, pairings

    def build(self) -> None:
        from corewin_py.qt.features.avatars.legend import Legend
        from corewin_py.qt.features.avatars.viewport import Viewport

        self.viewport, self.legend, self.bar = Viewport(), Legend(), FittingToolBar("Avatars", 16)
        self._add_menu_button(self._pairings)
        self.use_3d = self._add_switch(
            "solid", "3-D", "cube-outline", "Draw in 3-D; off gives the flat view", True
        )
        self.map_mode = self._add_switch("map", "Map", "grid", "Place the creatures on a map of the core")
        self.as_loaded = self._add_switch(
            "as_loaded",
            "As Loaded",
            "file-code-outline",
            "Build bodies from all the loaded code, not the live copies",
        )
        self.reduced_motion = self._add_switch(
            "still",
            "Still",
            "motion-pause-outline",
            "Reduced motion: no swaying, and the camera moves only when you move it",
        )
        self.show_legend = self._add_switch("legend", "Legend", "help-box-outline", "What the shapes mean")
        self.fill = self._docks.maximise_action(self, self._theme.icon("mdi6.arrow-expand"))
        self.bar.addAction(self.fill)
        self.bar.words = [
            self.bar.widgetForAction(each) for each in self.bar.actions() if not each.isSeparator()
        ]
        for button in self.bar.words:
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._lay_out()
        self.use_3d.triggered.connect(self.viewport.use_3d)
        self.map_mode.toggled.connect(self.refresh)
        self.as_loaded.toggled.connect(self.refresh)
        self.reduced_motion.toggled.connect(self.viewport.set_reduced_motion)
        self.show_legend.toggled.connect(self.legend.setVisible)
        self.viewport.set_reduced_motion(self.reduced_motion.isChecked())
        self.viewport.part_clicked.connect(self._click)
        self.viewport.breakpoint_requested.connect(self._toggle_breakpoint)
        self.viewport.menu_requested.connect(self._show_menu)
        self.on_screen_changed.connect(self._on_screen_changed)
        self._fit_legend()

    def query(self) -> Query:
        from corewin_py.avatars.scene import read_scene

        return partial(read_scene, with_map=self.map_mode.isChecked(), as_loaded=self.as_loaded.isChecked())

    def paint_snapshot(self, snapshot: Snapshot, answer: Scene) -> None:
        if self.viewport.animation is None:
            self._choose_view()
        colours = [
            self._display_colour(self._theme.warrior(number))
            for number in range(max(len(answer.status.warriors), 2))
        ]
        self.legend.set_colours(*colours[:2])
        self.viewport.set_scene(answer, colours)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.built:
            self._fit_legend()

    def _fit_legend(self) -> None:
        self.show_legend.setChecked(
            self._settings.get("avatars/legend", self.width() >= MIN_WIDTH_FOR_LEGEND)
        )

    def _add_menu_button(self, menu: QMenu) -> None:
        button = QToolButton()
        button.setText("Pairings")
        button.setToolTip("Start a battle that is good to watch")
        button.setAccessibleName("Good pairings")
        button.setIcon(self._theme.icon("mdi6.sword-cross"))
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setMenu(menu)
        self.bar.addWidget(button)
        self.bar.addSeparator()

    def _add_switch(self, name: str, text: str, icon: str, tip: str, default: bool = False) -> QAction:
        action = self.bar.addAction(self._theme.icon(f"mdi6.{icon}"), text)
        action.setToolTip(tip)
        action.setCheckable(True)
        action.setChecked(self._settings.get(f"avatars/{name}", default))
        action.triggered.connect(lambda on: self._settings.set(f"avatars/{name}", on))
        return action

    def _lay_out(self) -> None:
        content = QWidget()
        grid = QGridLayout(content)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.addWidget(self.bar, 0, 0, 1, 2)
        grid.addWidget(self.viewport, 1, 0)
        grid.addWidget(self.legend, 1, 1)
        content.setFocusProxy(self.viewport)
        self.legend.setVisible(self.show_legend.isChecked())
        self.set_content(content)

    def _choose_view(self) -> None:
        """Show the 3-D view or the flat one. This loads OpenGL, so it waits for the first scene."""
        if not has_opengl():
            self.use_3d.setChecked(False)
            self.use_3d.setEnabled(False)
            self.use_3d.setToolTip("The 3-D view needs OpenGL, which this display does not offer")
        self.viewport.use_3d(self.use_3d.isChecked())

    def _on_screen_changed(self, on_screen: bool) -> None:
        from corewin_py.avatars.scene import stop_recording

        if not on_screen and self.viewport.animation is not None:
            self.viewport.end()
        if not on_screen and self.engine.snapshot is not None:
            self.engine.send(stop_recording)

    def _display_colour(self, colour: QColor) -> Colour:
        """A warrior's colour on the view's background, which is dark in the light theme too."""
        saturation, value = colour.hsvSaturationF(), colour.valueF()
        if not self._theme.dark:
            saturation, value = saturation * 0.72, min(1.0, 0.45 + 0.68 * value)
        colour = QColor.fromHsvF(colour.hsvHueF(), saturation, max(value, 0.55))
        return colour.redF(), colour.greenF(), colour.blueF()

    def _click(self, creature: Creature, part: Part) -> None:
        (self._go_to_damage if part.appearance.damage else self._open_cell)(creature, part)

    def _open_cell(self, creature: Creature, part: Part) -> None:
        self._docks.unmaximise()
        self._selection.select(part.cell.address)
        self._selection.show_address.emit(part.cell.address)

    def _show_source(self, creature: Creature, part: Part) -> None:
        self._docks.unmaximise()
        self._selection.show_source.emit(creature.number, part.line)

    def _go_to_damage(self, creature: Creature, part: Part) -> None:
        from corewin_py.avatars.scene import damaging_step

        self._selection.select(part.cell.address)
        self.engine.move(lambda debugger: debugger.seek(damaging_step(debugger, creature.number, part)))

    def _toggle_breakpoint(self, creature: Creature, part: Part) -> None:
        def say(new: int | None) -> None:
            done = "Removed the breakpoint from" if new is None else f"Breakpoint {new} is on"
            self._notices.say(f"{done} {creature.warrior.name}'s {part.appearance.kind.value}")

        self.engine.send(partial(toggle, Target(part.cell.address), BreakpointSettings()), say)

    def _show_menu(self, creature: Creature, part: Part, at: QPoint) -> None:
        choices: dict[str, Callable[[Creature, Part], None]] = {
            "&Open Cell": self._open_cell,
            "Show &Source Line": self._show_source,
            "Toggle &Breakpoint": self._toggle_breakpoint,
        }
        if part.appearance.damage:
            choices["Go to the &Write That Did It"] = self._go_to_damage
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text, handler in choices.items():
            menu.addAction(text, partial(handler, creature, part))
        menu.popup(at)
