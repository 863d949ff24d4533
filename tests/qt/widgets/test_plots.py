import pytest

from corewin_py.qt.state.settings import Settings
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.plots import Plot


@pytest.mark.parametrize("side", ["left", "bottom"])
def test_an_axis_writes_its_numbers_in_full(qtbot, side):
    plot = Plot("Scores", Theme(Settings(None)))
    qtbot.addWidget(plot)
    labels = plot.getPlotItem().getAxis(side).tickStrings([-1e-17, 0.1 + 0.2, -4000.0, 2e7], 1, 0.1)
    assert labels == ["0", "0.3", "-4,000", "20,000,000"]
