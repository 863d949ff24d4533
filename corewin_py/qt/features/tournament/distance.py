"""A pairing's wins, ties and losses by starting distance, in bars that get finer as one zooms in."""

from math import ceil

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal

from corewin_py.matches.counts import Outcome
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.plots import Plot, outcome_fill
from corewin_py.tournament.pairing import Pairing

_MOST_BARS = 160
_FEWEST_BARS = 12
_ROUNDS_A_BAR = 8


class DistancePlot(Plot):
    """Stacked bars of each outcome's share. `counts` has a row for each outcome and a column for each bar."""

    opened = Signal(int)  # round

    def __init__(self, theme: Theme) -> None:
        super().__init__("Outcome by starting distance", theme)
        self._pairing: Pairing | None = None
        self.edges, self.counts = np.zeros(1), np.zeros((len(Outcome), 0), np.int64)
        self._bars = [pg.BarGraphItem(x0=[0], width=0, height=0, pen=pg.mkPen(None)) for _ in Outcome]
        for bars in self._bars:
            self.addItem(bars)
        self.view.setMouseEnabled(x=True, y=False)
        self.view.sigResized.connect(self._leave_room)
        self.getPlotItem().getAxis("left").setTicks([[(0, "0%"), (0.5, "50%"), (1, "100%")]])
        self.getPlotItem().getAxis("left").setStyle(hideOverlappingLabels=False)
        self.getPlotItem().getAxis("bottom").setStyle(maxTickLevel=0)
        self.view.sigXRangeChanged.connect(self._draw)
        self._leave_room()
        self.recolour()

    def show_pairing(self, pairing: Pairing) -> None:
        self._pairing = pairing
        low, high = -0.5, pairing.match.rules.core_size - 0.5
        self.view.setLimits(xMin=low, xMax=high, minXRange=min(_FEWEST_BARS, high - low))
        self.view.setXRange(low, high, padding=0)
        self._draw()

    def recolour(self) -> None:
        super().recolour()
        for outcome, bars in zip(Outcome, self._bars, strict=True):
            bars.setOpts(brush=outcome_fill(self.theme, outcome))

    def describe(self, x: float, y: float) -> str:
        if (bar := self._bar(x)) is None:
            return ""
        first, last = round(self.edges[bar] + 0.5), round(self.edges[bar + 1] - 0.5)
        wins, ties, losses = self.counts[:, bar]
        return (
            f"Distance {first}{f' to {last}' * (last > first)}\n"
            f"{wins:,} won, {ties:,} tied, {losses:,} lost\n"
            "Double-click to debug such a round; the wheel zooms"
        )

    def open_at(self, x: float, y: float) -> None:
        if self._pairing and (bar := self._bar(x)) is not None and 0 <= y < 1:
            tops = self.counts[:, bar].cumsum()
            outcome = Outcome(int(np.searchsorted(tops, y * tops[-1], side="right")))
            self.opened.emit(self._pairing.nearest(self.edges[bar : bar + 2].mean(), outcome))

    def _leave_room(self) -> None:
        """Pad the vertical range, so that the labels at 0% and 100% fit at any height."""
        self.view.setYRange(0, 1, padding=0.6 * self.fontMetrics().height() / max(self.view.height(), 50))

    def _bar(self, x: float) -> int | None:
        bar = int(np.searchsorted(self.edges, x)) - 1
        return bar if 0 <= bar < self.counts.shape[1] and self.counts[:, bar].any() else None

    def _draw(self) -> None:
        if not self._pairing:
            return
        (low, high), distances = self.view.viewRange()[0], self._pairing.distances
        in_view = int(np.count_nonzero((distances >= low) & (distances <= high)))
        wanted = _MOST_BARS if high - low <= _MOST_BARS else in_view // _ROUNDS_A_BAR
        width = ceil((high - low) / min(max(wanted, _FEWEST_BARS), _MOST_BARS))
        # On whole multiples of their width, so that bars keep their shape while the plot is dragged.
        self.edges = np.arange((low + 0.5) // width, (high + 0.5) // width + 2) * width - 0.5
        self.counts = self._pairing.histogram(self.edges)
        shares = self.counts / np.maximum(self.counts.sum(axis=0), 1)
        gap = 0.04 * width if len(self.edges) < _MOST_BARS / 3 else 0  # Below a pixel, gaps look uneven.
        for bars, height, top in zip(self._bars, shares, shares.cumsum(axis=0), strict=True):
            bars.setOpts(x0=self.edges[:-1] + gap, width=width - 2 * gap, y0=top - height, height=height)
