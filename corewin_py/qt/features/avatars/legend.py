"""What each shape means, drawn from the very forms that the views use."""

import math

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QAbstractItemView, QFrame, QListWidget, QListWidgetItem

from corewin_py.avatars.body import OPCODES, Damage, Kind, Look
from corewin_py.avatars.frame import Blot
from corewin_py.avatars.rig import OWN_COLOUR, fittings
from corewin_py.avatars.solids import Colour
from corewin_py.qt.features.avatars.scenery import SLATE, canvas
from corewin_py.qt.features.avatars.sprites import blot_sprite, sprite

ICON = QSize(54, 38)
# Icons are painted this much too large, so that they are sharp on any screen.
_FINE = 3
_DAMAGE = {
    Damage.CHIPPED: "its numbers changed",
    Damage.SMASHED: "hit by a DAT",
    Damage.WEBBED: "stunned by SPL or JMP",
    Damage.CONVERTED: "now the enemy's code",
}


class Legend(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Legend of the avatars")
        self.setIconSize(ICON)
        self.setWordWrap(True)
        self.setSpacing(1)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(
            ICON.width() + self.fontMetrics().horizontalAdvance("SEQ CMP SNE SLT JMZ JMN") + 36
        )
        self._colours: tuple[Colour, Colour] | None = None

    def set_colours(self, own: Colour, enemy: Colour) -> None:
        if (own, enemy) == self._colours:
            return
        self._colours = own, enemy
        self.clear()
        for kind in (*OPCODES, Kind.PLATE):
            opcodes = " ".join(opcode.name for opcode in OPCODES.get(kind, ())) or "any other opcode"
            self._add(_part_icon(Look(kind), own, enemy), kind.value, opcodes)
        for damage, meaning in _DAMAGE.items():
            self._add(_part_icon(Look(Kind.GEAR, damage, 1), own, enemy), damage.value, meaning)
        self._add(_spark_icon(own), "sparks", "processes elsewhere")
        self._add(_spark_icon(enemy), "enemy's sparks", "captive processes")

    def _add(self, icon: QIcon, name: str, meaning: str) -> None:
        self.addItem(QListWidgetItem(icon, f"{name.capitalize()}\n{meaning}"))


class _Tile(QPainter):
    """A painter on a patch of the stage, with its origin in the middle."""

    def __init__(self) -> None:
        self._image = canvas(ICON.width() * _FINE, ICON.height() * _FINE)
        super().__init__(self._image)
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        self.setPen(Qt.PenStyle.NoPen)
        self.setBrush(SLATE)
        self.drawRoundedRect(self._image.rect(), 5 * _FINE, 5 * _FINE)
        self.translate(self._image.rect().center())

    def icon(self) -> QIcon:
        self.end()
        return QIcon(QPixmap.fromImage(self._image))


def _part_icon(look: Look, own: Colour, enemy: Colour) -> QIcon:
    tile, worn = _Tile(), fittings(look, sides=(1,))
    limbs = [fitting for fitting in worn if fitting.side]
    scale = _FINE * (17.0 if look.damage else 20.0)
    # A limb says more alone than on a body too small to see.
    for fitting in sorted(limbs or worn, key=lambda fitting: fitting.form.lift):
        red, green, blue = (fitting.shade * part for part in (own if fitting.wearer == OWN_COLOUR else enemy))
        image, corner = sprite(fitting.form, (red, green, blue), 0, 0, scale)
        tile.save()
        tile.translate(-0.7 * fitting.form.middle * scale, 0.2 * fitting.form.middle * scale)
        tile.rotate(-math.degrees(fitting.roll))
        tile.drawImage(corner, image)
        tile.restore()
    return tile.icon()


def _spark_icon(colour: Colour) -> QIcon:
    tile = _Tile()
    for x, y, size in ((-24, -12, 24), (-8, -19, 22), (0, -5, 24)):
        box = QRectF(x * _FINE, y * _FINE, size * _FINE, size * _FINE)
        tile.drawImage(box, blot_sprite(Blot.SPARK, colour, False))
    return tile.icon()
