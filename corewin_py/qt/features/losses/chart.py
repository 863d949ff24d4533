"""A chart of wins and losses by cycle."""

from collections.abc import Mapping

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal

from corewin_py.mars.layout import Array
from corewin_py.matches.counts import Outcome
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.plots import Plot, outcome_fill
from corewin_py.tuning.losses.groups import Group

_DIRECTIONS = {Outcome.WIN: 1, Outcome.LOSS: -1}
_GAP = 0.08  # on each side of a bar, as a share of its width
_LABEL_ROOM = 0.2  # between a peak's label and 0, as a share of the height


class CycleChart(Plot):
    """A bar for each band of cycles: wins upwards, and losses downwards. Band n lies from x = n to n + 1."""

    opened = Signal(object)  # Example

    def __init__(self, name: str, theme: Theme) -> None:
        super().__init__(name, theme)
        self._edges: Array = np.zeros(1)
        self.bands: Mapping[int, Group] = {}
        self._bars = {
            outcome: pg.BarGraphItem(x0=[0], width=0, height=0, pen=pg.mkPen(None)) for outcome in _DIRECTIONS
        }
        self._zero = pg.InfiniteLine(0, angle=0)
        for item in (*self._bars.values(), self._zero):
            self.addItem(item)
        self.view.setMouseEnabled(x=False, y=False)
        self.getPlotItem().setContentsMargins(2, 4, 8, 0)
        self.recolour()

    def show_bands(self, edges: Array, bands: Mapping[int, Group]) -> None:
        """`bands` has the rounds from each of `edges` up to the next."""
        self._edges, self.bands = edges, bands
        places, peaks = np.arange(len(edges) - 1), []
        for outcome, direction in _DIRECTIONS.items():
            counts = np.array([self._count(band, outcome) for band in places.tolist()])
            self._bars[outcome].setOpts(x0=places + _GAP, width=1 - 2 * _GAP, height=direction * counts)
            peaks.append(direction * int(counts.max()))
        even = np.ptp(np.diff(edges)) <= 1
        cycles = np.arange(4) * edges[-1] // 4 if even else 10 ** np.arange(1, len(str(edges[-1] - 1)))
        ticks = zip(np.interp(cycles, edges, np.arange(len(edges))), cycles, strict=True)
        self.getPlotItem().getAxis("bottom").setTicks([[(x, f"{cycle:,}") for x, cycle in ticks]])
        labelled = {0, *(peak for peak in peaks if abs(peak) >= _LABEL_ROOM * np.ptp(peaks))}
        self.getPlotItem().getAxis("left").setTicks([[(y, f"{abs(y):,}") for y in labelled]])
        self.view.setXRange(0, len(places), padding=0.01)
        self.view.setYRange(min(*peaks, -1), max(*peaks, 1), padding=0.12)

    def recolour(self) -> None:
        super().recolour()
        self._zero.setPen(self.theme.colour("border"))
        for outcome, bars in self._bars.items():
            bars.setOpts(brush=outcome_fill(self.theme, outcome))

    def describe(self, x: float, y: float) -> str:
        band = int(x)
        wins, losses = (self._count(band, outcome) for outcome in _DIRECTIONS)
        if not wins + losses:
            return ""
        return (
            f"Cycles {self._edges[band]:,} to {self._edges[band + 1] - 1:,}\n"
            f"{wins:,} won, {losses:,} lost\nDouble-click to debug such a round"
        )

    def open_at(self, x: float, y: float) -> None:
        if self._count(int(x), outcome := Outcome.WIN if y > 0 else Outcome.LOSS):
            self.opened.emit(self.bands[int(x)].example(outcome))

    def _count(self, band: int, outcome: Outcome) -> int:
        return self.bands[band].counts[outcome] if band in self.bands else 0
