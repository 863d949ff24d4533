"""The legend, which explains each shape with an icon painted from the views' own models."""

import math

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QAbstractItemView, QFrame, QListWidget, QListWidgetItem

from corewin_py.avatars.body import OPCODES, Appearance, Damage, Kind
from corewin_py.avatars.frame import Particle
from corewin_py.avatars.models import EMPTY_HEAD, HUSK
from corewin_py.avatars.primitives import Colour
from corewin_py.avatars.rig import OWN_COLOUR, attachments
from corewin_py.qt.features.avatars.sprites import particle_sprite, sprite
from corewin_py.qt.features.avatars.textures import SLATE, canvas

ICON = QSize(54, 38)
# Icons are painted this much too large, so that they are sharp on any screen.
_OVERSAMPLE = 3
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
            self._add(_part_icon(Appearance(kind), own, enemy), kind.value, opcodes)
        for damage, meaning in _DAMAGE.items():
            self._add(_part_icon(Appearance(Kind.GEAR, damage, 1), own, enemy), damage.value, meaning)
        self._add(_skin_icon(own), "shed skin", "decoys and unused code")
        self._add(_spark_icon(own), "sparks", "processes elsewhere")
        self._add(_spark_icon(enemy), "enemy's sparks", "captive processes")

    def _add(self, icon: QIcon, name: str, meaning: str) -> None:
        self.addItem(QListWidgetItem(icon, f"{name.capitalize()}\n{meaning}"))


class _IconPainter(QPainter):
    """Paints an icon on the colour of the arena's floor, with the origin at its centre."""

    def __init__(self) -> None:
        self._image = canvas(ICON.width() * _OVERSAMPLE, ICON.height() * _OVERSAMPLE)
        super().__init__(self._image)
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        self.setPen(Qt.PenStyle.NoPen)
        self.setBrush(SLATE)
        self.drawRoundedRect(self._image.rect(), 5 * _OVERSAMPLE, 5 * _OVERSAMPLE)
        self.translate(self._image.rect().center())

    def icon(self) -> QIcon:
        self.end()
        return QIcon(QPixmap.fromImage(self._image))


def _part_icon(appearance: Appearance, own: Colour, enemy: Colour) -> QIcon:
    painter, attached = _IconPainter(), attachments(appearance, sides=(1,))
    limbs = [attachment for attachment in attached if attachment.side]
    scale = _OVERSAMPLE * (17.0 if appearance.damage else 20.0)
    # A limb is shown alone, since with its segment it would be too small to recognise.
    for attachment in sorted(limbs or attached, key=lambda attachment: attachment.model.lift):
        red, green, blue = (
            attachment.shade * part for part in (own if attachment.warrior == OWN_COLOUR else enemy)
        )
        image, corner = sprite(attachment.model, (red, green, blue), 0, 0, scale)
        painter.save()
        painter.translate(-0.7 * attachment.model.middle * scale, 0.2 * attachment.model.middle * scale)
        painter.rotate(-math.degrees(attachment.roll))
        painter.drawImage(corner, image)
        painter.restore()
    return painter.icon()


def _skin_icon(colour: Colour) -> QIcon:
    painter = _IconPainter()
    for model, x, y in ((HUSK, 18, 2), (HUSK, 11, -2), (HUSK, 3, -1), (EMPTY_HEAD, -11, 3)):
        image, corner = sprite(model, colour, 0, 0, 20.0 * _OVERSAMPLE)
        painter.drawImage(corner + QPointF(x, y) * _OVERSAMPLE, image)
    return painter.icon()


def _spark_icon(colour: Colour) -> QIcon:
    painter = _IconPainter()
    for x, y, size in ((-24, -12, 24), (-8, -19, 22), (0, -5, 24)):
        box = QRectF(x * _OVERSAMPLE, y * _OVERSAMPLE, size * _OVERSAMPLE, size * _OVERSAMPLE)
        painter.drawImage(box, particle_sprite(Particle.SPARK, colour, False))
    return painter.icon()
