"""The row of controls above the map."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QSizePolicy, QSlider, QSpinBox

from corewin_py.qt.features.map.palette import COLOUR_MODES
from corewin_py.qt.widgets.controls import Strip, name_control, tool_button
from corewin_py.qt.widgets.plain import ElidedLabel
from corewin_py.qt.widgets.raster import Raster

AXES = "xyz"


class Controls(Strip):
    slice_changed = Signal()

    def __init__(self, zoom_actions: list[QAction]) -> None:
        super().__init__()
        self.colour_by = QComboBox()
        for mode, text in COLOUR_MODES.items():
            self.colour_by.addItem(text, mode)
        name_control(
            self.colour_by,
            "Colour by",
            "Colour cells by who touched them last, by opcode, by how recently, or by their part",
        )
        self.row_width = QSpinBox(prefix="Row width: ")
        self.row_width.setSpecialValueText("Row width: auto")
        self.row_width.setKeyboardTracking(False)
        self.row_width.setFixedWidth(self.fontMetrics().horizontalAdvance("Row width: 00000") + 34)
        name_control(
            self.row_width, "Row width", "Cells in a row. At a multiple of a bomber's step, its bombs line up"
        )
        self.volume_view = QComboBox()
        self.volume_view.addItems(["Layers", "Cloud"])
        name_control(
            self.volume_view, "Volume as", "Show the volume as layers side by side, or as a cloud to orbit"
        )
        self.axis = QComboBox()
        self.axis.addItems(["No slice", *(f"Slice {axis}" for axis in AXES)])
        name_control(self.axis, "Slice across", "Highlight one plane of the volume")
        self.place = QSlider(Qt.Orientation.Horizontal)
        self.place.setPageStep(1)
        name_control(self.place, "Slice at", "Move the slice")
        self.caption = ElidedLabel(role="muted")
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        for widget in (self.colour_by, self.row_width, self.volume_view, self.axis):
            self.row.addWidget(widget)
        self.row.addWidget(self.place, 1)
        self.row.addWidget(self.caption, 1)
        for action in zoom_actions:
            self.row.addWidget(tool_button(action))
        self._raster = Raster(1)
        self.volume_view.currentIndexChanged.connect(self._update_controls)
        self.axis.currentIndexChanged.connect(self._update_controls)
        self.axis.currentIndexChanged.connect(self.slice_changed)
        self.place.valueChanged.connect(self.slice_changed)
        self._update_controls()

    @property
    def cloud(self) -> bool:
        return self._raster.shape is not None and self.volume_view.currentIndex() == 1

    @property
    def slice(self) -> tuple[int, int] | None:
        return (self.axis.currentIndex() - 1, self.place.value()) if self.axis.currentIndex() else None

    def set_raster(self, raster: Raster) -> None:
        self._raster = raster
        self.row_width.setMaximum(raster.size)
        self._update_controls()

    def _update_controls(self) -> None:
        shape = self._raster.shape
        self.row_width.setVisible(shape is None)
        self.volume_view.setVisible(shape is not None)
        self.volume_view.setItemText(0, "Plane" if shape and shape[2] == 1 else "Layers")
        self.axis.setVisible(self.cloud)
        self.place.setVisible(self.cloud and self.slice is not None)
        if shape and self.slice:
            self.place.setMaximum(shape[self.slice[0]] - 1)
