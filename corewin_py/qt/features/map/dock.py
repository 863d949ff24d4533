"""The Core Map dock."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QStackedWidget

from corewin_py.qt.features.map.controls import AXES, Controls
from corewin_py.qt.features.map.legend import Legend
from corewin_py.qt.features.map.orbit import CloudCells, read_cloud_cells
from corewin_py.qt.features.map.palette import COLOUR_MODES, MapStyle, Palette
from corewin_py.qt.features.map.queries import MapData, read_map
from corewin_py.qt.runtime.engine import Engine, Query, Snapshot
from corewin_py.qt.state.actions import Actions
from corewin_py.qt.state.anatomies import NOT_FOUND, Anatomies
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.settings import SIGNED, Settings
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.cell_tooltip import cell_tooltip, most_active_cell
from corewin_py.qt.widgets.controls import show_tip, stack
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.raster import Raster

if TYPE_CHECKING:
    from corewin_py.qt.features.map.canvas import Canvas
    from corewin_py.qt.features.map.cloud import Cloud

COLOUR_BY, FADE, LEGEND = "map/colour_by", "map/fade", "map/legend"


def style_of(settings: Settings) -> MapStyle:
    colour_by = settings.get(COLOUR_BY, "owner")
    return MapStyle(colour_by if colour_by in COLOUR_MODES else "owner", settings.get(FADE, False))


class MapDock(Dock):
    """Shows the whole core, flat or as a cloud, with its controls and legend."""

    def __init__(
        self,
        engine: Engine,
        anatomies: Anatomies,
        selection: Selection,
        theme: Theme,
        settings: Settings,
        actions: Actions,
    ) -> None:
        super().__init__("map", "Core Map", engine)
        self._selection, self._theme, self._settings, self._actions = selection, theme, settings, actions
        self._anatomies = anatomies
        self._palette: Palette | None = None
        self._raster: Raster | None = None
        self.show_empty("The core appears here when the engine is ready.")

    def build(self) -> None:
        from corewin_py.qt.features.map.canvas import Canvas  # pyqtgraph is slow to import

        selection, theme = self._selection, self._theme
        self.controls = Controls([self._actions[name] for name in ("zoom_out", "zoom_in", "zoom_fit")])
        self.canvas = Canvas(self.engine, selection, theme)
        self.cloud: Cloud | None = None
        self.legend = Legend(theme)
        self._views = QStackedWidget()
        self._add_view(self.canvas)
        self.set_content(stack(self.controls, self._views, self.legend, main=self._views))

        self.canvas.camera_changed.connect(self.refresh)
        self.controls.colour_by.activated.connect(self._choose_colours)
        self.controls.row_width.valueChanged.connect(self.canvas.set_row_width)
        self.controls.volume_view.currentIndexChanged.connect(self._choose_view)
        self.controls.slice_changed.connect(self._slice)
        selection.views_moved.connect(self.canvas.show_views)
        selection.show_address.connect(self.canvas.reveal)
        theme.changed.connect(self._restyle)
        self._settings.changed.connect(self._setting_changed)
        self._restyle()

    @property
    def view(self) -> Canvas | Cloud:
        self.ensure_built()
        return self.cloud if self.cloud and self.controls.cloud else self.canvas

    def query(self) -> Query:
        opcodes = style_of(self._settings).colour_by in ("opcode", "part")
        return (
            partial(read_cloud_cells, opcodes)
            if self.controls.cloud
            else partial(read_map, self.canvas.camera, opcodes)
        )

    def paint_snapshot(self, snapshot: Snapshot, answer: MapData | CloudCells) -> None:
        status = snapshot.status
        if self.empty_text:
            self.show_empty(None)
        wanted = len(status.warriors), self._anatomies.of(snapshot.match)
        if self._palette is None or (self._palette.warriors, self._palette.anatomies) != wanted:
            self._palette = Palette(self._theme, style_of(self._settings), *wanted)
        if isinstance(answer, MapData):
            self.canvas.show_map(answer, status, self._palette)
        elif self.cloud:
            self.cloud.show_cells(answer, status, self._palette)
        self._set_raster(
            Raster(status.core_size, status.shape), varies=snapshot.match.rules.min_core_size is not None
        )
        names = tuple(warrior.name for warrior in status.warriors)
        self.legend.set_entries(self._palette, names, glyphs=not self.controls.cloud)
        self.controls.caption.setText(self._caption(answer))
        self._enable_zoom()

    def _add_view(self, view: Canvas | Cloud) -> None:
        self._views.addWidget(view)
        view.picked.connect(self._pick)
        view.tooltip_requested.connect(self._show_tooltip)

    def _set_raster(self, raster: Raster, varies: bool) -> None:
        if raster != self._raster:
            self._raster = raster
            self.controls.set_raster(raster)
            if not varies:
                self.canvas.fit()
            self._choose_view()

    def _choose_view(self) -> None:
        if self.controls.cloud and self.cloud is None:
            from corewin_py.qt.features.map.cloud import Cloud

            self.cloud = Cloud(self._selection, self._theme)
            self._add_view(self.cloud)
            # Qt recreates the window for its first OpenGL widget, which loses the keyboard focus.
            self.activateWindow()
        self._views.setCurrentWidget(self.view)
        self._views.setFocusProxy(self.view)
        self._slice()

    def _slice(self) -> None:
        if self.cloud:
            self.cloud.set_slice(self.controls.slice)
        self.refresh()

    def _choose_colours(self) -> None:
        self._settings.set(COLOUR_BY, self.controls.colour_by.currentData())

    def _setting_changed(self, key: str) -> None:
        if key in (COLOUR_BY, FADE, LEGEND):
            self._restyle()

    def _restyle(self) -> None:
        self._palette = None
        self.controls.colour_by.setCurrentIndex(list(COLOUR_MODES).index(style_of(self._settings).colour_by))
        self.legend.setVisible(self._settings.get(LEGEND, True))
        self.refresh()

    def _caption(self, answer: MapData | CloudCells) -> str:
        if isinstance(answer, CloudCells):
            plane = self.controls.slice
            if plane:
                return f"{AXES[plane[0]]} = {plane[1]}"
            return f"{answer.span:,} cells a point" if answer.span > 1 else "Drag to orbit"
        layout = answer.frame.layout
        if layout.span > 1:
            return f"{layout.span:,} cells a block"
        if layout.raster.shape:
            return " × ".join(
                str(length) for length in layout.raster.shape[: 3 if layout.heading_rows else 2]
            )
        return f"{layout.row:,} a row"

    def _enable_zoom(self) -> None:
        camera = self.canvas.camera
        flat = self.view is self.canvas
        self._actions["zoom_in"].setEnabled(
            not flat or camera.zoom < len(camera.levels(self.canvas.raster)) - 1
        )
        for name in ("zoom_out", "zoom_fit"):
            self._actions[name].setEnabled(not flat or camera.zoom > 0)

    def _pick(self, first: int, span: int) -> None:
        if span == 1:
            self._select(first)
        else:
            self.engine.ask(partial(most_active_cell, first, span), self._select)

    def _select(self, address: int) -> None:
        self._selection.select(address)
        self._selection.show_address.emit(address)

    def _show_tooltip(self, first: int, span: int, where: QPoint) -> None:
        anatomies = self._palette.anatomies if self._palette else NOT_FOUND
        question = partial(cell_tooltip, first, span, self._settings.get(SIGNED, True), anatomies)
        self.engine.ask(question, lambda text: show_tip(text, where, self.view))
