"""The Core Map dock."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QStackedWidget

from corewin_py.qt.features.map.canvas import Canvas
from corewin_py.qt.features.map.cloud import AXES, Cloud
from corewin_py.qt.features.map.controls import Controls
from corewin_py.qt.features.map.inks import COLOUR_MODES, Inks, Look
from corewin_py.qt.features.map.legend import Legend
from corewin_py.qt.features.map.orbit import Sample, sample
from corewin_py.qt.features.map.questions import Sighting, sight
from corewin_py.qt.runtime.engine import Engine, Query, Snapshot
from corewin_py.qt.state.actions import Actions
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.settings import SIGNED, Settings
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.cell_tooltip import describe, liveliest
from corewin_py.qt.widgets.controls import show_tip, stack
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.raster import Raster

COLOUR_BY, FADE, LEGEND = "map/colour_by", "map/fade", "map/legend"


def look_of(settings: Settings) -> Look:
    colour_by = settings.get(COLOUR_BY, "owner")
    return Look(colour_by if colour_by in COLOUR_MODES else "owner", settings.get(FADE, False))


class MapDock(Dock):
    def __init__(
        self, engine: Engine, selection: Selection, theme: Theme, settings: Settings, actions: Actions
    ) -> None:
        super().__init__("map", "Core Map", engine)
        self._selection, self._theme, self._settings, self._actions = selection, theme, settings, actions
        self._inks: Inks | None = None
        self._raster: Raster | None = None
        self.controls = Controls([actions[name] for name in ("zoom_out", "zoom_in", "zoom_fit")])
        self.canvas = Canvas(engine, selection, theme)
        self.cloud: Cloud | None = None
        self.legend = Legend(theme)
        self._views = QStackedWidget()
        self._add_view(self.canvas)
        self.set_content(stack(self.controls, self._views, self.legend, main=self._views))
        self.show_empty("The core appears here as soon as the engine is ready.")

        self.canvas.camera_changed.connect(self.refresh)
        self.controls.colour_by.activated.connect(self._choose_colours)
        self.controls.row_width.valueChanged.connect(self.canvas.set_row_width)
        self.controls.form.currentIndexChanged.connect(self._choose_view)
        self.controls.slice_changed.connect(self._slice)
        selection.views_moved.connect(self.canvas.show_views)
        selection.show_address.connect(self.canvas.reveal)
        theme.changed.connect(self._restyle)
        settings.changed.connect(self._take_setting)
        self._restyle()

    @property
    def view(self) -> Canvas | Cloud:
        return self.cloud if self.cloud and self.controls.cloud else self.canvas

    def query(self) -> Query:
        opcodes = look_of(self._settings).colour_by == "opcode"
        return (
            partial(sample, opcodes) if self.controls.cloud else partial(sight, self.canvas.camera, opcodes)
        )

    def paint_snapshot(self, snapshot: Snapshot, answer: Sighting | Sample) -> None:
        status = snapshot.status
        if self.empty_text:
            self.show_empty(None)
        if self._inks is None or self._inks.warriors != len(status.warriors):
            self._inks = Inks(self._theme, look_of(self._settings), len(status.warriors))
        if isinstance(answer, Sighting):
            self.canvas.show_sighting(answer, status, self._inks)
        elif self.cloud:
            self.cloud.show_sample(answer, status, self._inks)
        self._suit(
            Raster(status.core_size, status.shape), varies=snapshot.match.rules.min_core_size is not None
        )
        names = tuple(warrior.name for warrior in status.warriors)
        self.legend.explain(self._inks, names, glyphs=not self.controls.cloud)
        self.controls.caption.setText(self._caption(answer))
        self._enable_zoom()

    def _add_view(self, view: Canvas | Cloud) -> None:
        self._views.addWidget(view)
        view.picked.connect(self._pick)
        view.asked.connect(self._describe)

    def _suit(self, raster: Raster, varies: bool) -> None:
        if raster != self._raster:
            self._raster = raster
            self.controls.suit(raster)
            if not varies:
                self.canvas.fit()
            self._choose_view()

    def _choose_view(self) -> None:
        if self.controls.cloud and self.cloud is None:
            self.cloud = Cloud(self._selection, self._theme)
            self._add_view(self.cloud)
            # Qt makes the window anew for its first OpenGL widget, and the keyboard goes with the old one.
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

    def _take_setting(self, key: str) -> None:
        if key in (COLOUR_BY, FADE, LEGEND):
            self._restyle()

    def _restyle(self) -> None:
        self._inks = None
        self.controls.colour_by.setCurrentIndex(list(COLOUR_MODES).index(look_of(self._settings).colour_by))
        self.legend.setVisible(self._settings.get(LEGEND, True))
        self.refresh()

    def _caption(self, answer: Sighting | Sample) -> str:
        if isinstance(answer, Sample):
            plane = self.controls.slice
            if plane:
                return f"{AXES[plane[0]]} = {plane[1]}"
            return f"{answer.span:,} cells a point" if answer.span > 1 else "Drag to orbit"
        sheet = answer.frame.sheet
        if sheet.span > 1:
            return f"{sheet.span:,} cells a block"
        if sheet.raster.shape:
            return " × ".join(str(length) for length in sheet.raster.shape[: 3 if sheet.head else 2])
        return f"{sheet.row:,} cells a row"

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
            self._go(first)
        else:
            self.engine.ask(partial(liveliest, first, span), self._go)

    def _go(self, address: int) -> None:
        self._selection.select(address)
        self._selection.show_address.emit(address)

    def _describe(self, first: int, span: int, where: QPoint) -> None:
        question = partial(describe, first, span, self._settings.get(SIGNED, True))
        self.engine.ask(question, lambda text: show_tip(text, where, self.view))
