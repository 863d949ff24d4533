"""What colour and glyph a tile has."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from corewin_py.debug.views import Marker, Status, Survey, Touch
from corewin_py.qt.features.map.glyphs import Glyph, Outline, Shares, Tiles, atlas, draw_tiles, lay_tiles
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.raster import Numbers
from corewin_py.redcode import Opcode

COLOUR_MODES = {"owner": "Owner", "opcode": "Opcode", "heat": "Heat"}
SHADES = 24
# An event is as old as it gets once the core could have been run through this many times.
OLD_AFTER_CORES = 8
TINT = 0.2
FADED = 0.22

GLYPHS = {
    Touch.NONE: Glyph.BLANK,
    Touch.LOADED: Glyph.LOADED,
    Touch.READ: Glyph.DOT,
    Touch.COMPARED: Glyph.DOT,
    Touch.EXECUTED: Glyph.SQUARE,
    Touch.INCREMENTED: Glyph.PLUS,
    Touch.DECREMENTED: Glyph.MINUS,
    Touch.WRITTEN: Glyph.CROSS,
}
# Nobody tells 22 colours apart, so opcodes share them by kind: (name, opcodes, light, dark).
FAMILIES = (
    ("DAT", "DAT", "#8b94a3", "#6c7689"),
    ("MOV", "MOV XCH", "#0072b2", "#56b4e9"),
    ("SPL", "SPL", "#c77700", "#f0a830"),
    ("arithmetic", "ADD SUB MUL DIV MOD", "#00875f", "#2fc79a"),
    ("jump", "JMP JMZ JMN DJN FLP TRN", "#b0508f", "#d98bc0"),
    ("compare", "CMP SEQ SNE SLT", "#857c00", "#f0e442"),
    ("P-space", "LDP STP", "#4b3fb8", "#8c84ff"),
    ("NOP", "NOP", "#6e4019", "#a9774b"),
)

# The rows of the table of colours.
GROUND, UNTOUCHED, NOBODY, NEXT, HEAT, FIRST_FAMILY = range(6)
FIRST_WARRIOR = FIRST_FAMILY + len(FAMILIES)

_GLYPH_OF = np.array([GLYPHS[touch] for touch in Touch])
_FAMILY_OF = np.array(
    [next(i for i, family in enumerate(FAMILIES) if opcode.name in family[1].split()) for opcode in Opcode]
)
# A breakpoint that halts matters more than one that only tracks.
_OUTLINE_OF = np.array(
    [
        Outline.SQUARE
        if flags & Marker.FIXED
        else Outline.CIRCLE
        if flags & Marker.MOVABLE
        else Outline.LIT
        if flags
        else Outline.NONE
        for flags in range(8)
    ]
)
_KIND = (SHADES, len(Glyph), len(Outline))


@dataclass(frozen=True)
class Look:
    colour_by: str = "owner"
    fade: bool = False


def kind(colour: int, glyph: Glyph, outline: Outline = Outline.NONE, shade: int = SHADES // 4) -> int:
    """One number for all that decides a tile's pixels."""
    return ((colour * SHADES + shade) * len(Glyph) + glyph) * len(Outline) + outline


def rgb(colour: QColor) -> Shares:
    return np.array([colour.red(), colour.green(), colour.blue()], np.float32)


class Inks:
    """The colours of one theme, look and number of warriors."""

    def __init__(self, theme: Theme, look: Look, warriors: int) -> None:
        self.look = look
        self.warriors = warriors
        self.ground = rgb(theme.colour("core"))
        self.eye = np.full(3, 255, np.float32)
        cell = rgb(theme.colour("grid"))
        colours = [theme.colour(role) for role in ("core", "grid", "muted", "next", "grid")]
        colours += [QColor(family[2 + theme.dark]) for family in FAMILIES]
        colours += [theme.warrior(index) for index in range(warriors)]
        self._ink = _age(np.array([rgb(colour) for colour in colours]), cell, theme.dark, look.fade)
        self._ink[GROUND], self._ink[UNTOUCHED] = self.ground, cell
        self._ink[NEXT], self._ink[HEAT] = rgb(theme.colour("next")), _heat(theme.dark)
        self._tint = cell + TINT * (self._ink - cell)
        self._tint[GROUND] = self.ground
        text = rgb(theme.colour("text"))
        self._outline_ink = np.array([text, text, text, rgb(theme.colour("tracked"))])

    def kinds(self, survey: Survey, status: Status, next_slots: Numbers) -> Numbers:
        """The kind of each tile. `next_slots` are those where a warrior's next process stands."""
        touched = survey.event != Touch.NONE
        horizon = min(OLD_AFTER_CORES * status.core_size, status.max_cycles * max(1, len(status.warriors)))
        # The cube root spends most of the shades on the recent past.
        shade = (np.cbrt(np.clip(survey.age / horizon, 0, 1)) * (SHADES - 1)).astype(np.int64)
        glyph = np.where(touched, Glyph.SQUARE, Glyph.BLANK)
        if self.look.colour_by == "heat":
            colour = np.full(len(touched), HEAT)
        elif self.look.colour_by == "opcode" and survey.opcode is not None:
            colour = FIRST_FAMILY + _FAMILY_OF[survey.opcode]
            touched = touched | (survey.opcode != Opcode.DAT)
            glyph = np.where(touched, Glyph.SQUARE, Glyph.BLANK)
        else:
            colour = np.where(survey.warrior < 0, NOBODY, FIRST_WARRIOR + survey.warrior.astype(np.int64))
            glyph = _GLYPH_OF[survey.event]
        colour, shade = np.where(touched, colour, UNTOUCHED), shade * touched
        running = survey.process >= 0
        glyph[running] = Glyph.PROCESS
        if self.look.colour_by == "owner":
            colour[running], shade[running] = FIRST_WARRIOR + survey.process[running], SHADES // 4
        else:
            colour[running & ~touched] = NOBODY
        colour[next_slots], glyph[next_slots] = NEXT, Glyph.SQUARE
        outline = _OUTLINE_OF[survey.breakpoint]
        outline[next_slots] = np.where(outline[next_slots] == Outline.LIT, Outline.NONE, outline[next_slots])
        return np.ravel_multi_index((colour, shade, glyph, outline), (len(self._ink), *_KIND))

    def tiles(self, kinds: Numbers) -> Tiles:
        colour, shade, glyph, outline = np.unravel_index(kinds, (len(self._ink), *_KIND))
        ink, tint = self._ink[colour, shade], self._tint[colour, shade]
        return Tiles(glyph, outline, ink, tint, self._outline_ink[outline])

    def picture(self, grid: Numbers, pitch: int, lettered: bool = False) -> NDArray[np.uint8]:
        """A grid of kinds as RGBA pixels. Only the kinds that occur are drawn, and each just once."""
        slots = np.zeros(len(self._ink) * int(np.prod(_KIND)), np.int32)
        slots[grid] = 1
        used = np.flatnonzero(slots)
        slots[used] = np.arange(len(used))
        pixels = draw_tiles(atlas(pitch, lettered), self.tiles(used), self.ground, self.eye)
        return lay_tiles(pixels, slots[grid].astype(np.int64))


def _age(colours: Shares, cell: Shares, dark: bool, fade: bool) -> Shares:
    """Each colour in every shade: it flashes when new, settles, and if it fades sinks towards the cell's."""
    age = np.linspace(0, 1, SHADES, dtype=np.float32)[:, None]
    flash = np.clip(1 - age / 0.22, 0, 1) * (0.5 if dark else 0.3)
    shades = colours[:, None] + flash * ((255 if dark else 0) - colours[:, None])
    strength = 1 - (1 - FADED) * np.clip((age - 0.25) / 0.6, 0, 1) * fade
    return np.asarray(cell + strength * (shades - cell), np.float32)


def _heat(dark: bool) -> Shares:
    """Viridis has no red in it. Its end that stands out from the ground is the hot one."""
    stops = np.linspace(1, 0.12, SHADES) if dark else np.linspace(0, 0.97, SHADES)
    return np.asarray(pg.colormap.get("viridis").map(stops)[:, :3], np.float32)
