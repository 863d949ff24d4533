"""Chooses each tile's colour and glyph."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from corewin_py.anatomy.model import PartKind
from corewin_py.debug.views import Marker, Status, Survey, Touch
from corewin_py.qt.features.map.glyphs import Floats, Glyph, Outline, Tiles, atlas, draw_tiles, lay_tiles
from corewin_py.qt.state.anatomies import NOT_FOUND, MatchAnatomies
from corewin_py.qt.state.part_colours import part_colour
from corewin_py.qt.state.theme import TRACKERS, Theme
from corewin_py.qt.widgets.raster import Numbers
from corewin_py.redcode.instruction import Opcode

COLOUR_MODES = {"owner": "Owner", "opcode": "Opcode", "heat": "Heat", "part": "Part"}
SHADES = 24
# An event reaches the oldest shade after this many times the core size in steps.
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
BACKGROUND, UNTOUCHED, NOBODY, NEXT, HEAT, FIRST_FAMILY = range(6)
PART_COLOURS = {kind: row for row, kind in enumerate(PartKind, FIRST_FAMILY + len(FAMILIES))}
NO_PART = PART_COLOURS[PartKind.DECOY]  # faint, so that the parts stand out
FIRST_WARRIOR = max(PART_COLOURS.values()) + 1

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
        else Outline.TRACKED
        if flags
        else Outline.NONE
        for flags in range(8)
    ]
)
# In a `kind`, the outline TRACKED + n is that of the nth colour of trackers.
_KIND = (SHADES, len(Glyph), Outline.TRACKED + len(TRACKERS))


@dataclass(frozen=True)
class MapStyle:
    colour_by: str = "owner"
    fade: bool = False


def kind(colour: int, glyph: Glyph, outline: int = Outline.NONE, shade: int = SHADES // 4) -> int:
    """Pack a tile's colour, shade, glyph and outline into one number."""
    return ((colour * SHADES + shade) * len(Glyph) + glyph) * _KIND[2] + outline


def rgb(colour: QColor) -> Floats:
    return np.array([colour.red(), colour.green(), colour.blue()], np.float32)


class Palette:
    """The map's colours for one theme, style, number of warriors, and their parts."""

    def __init__(
        self, theme: Theme, style: MapStyle, warriors: int, anatomies: MatchAnatomies = NOT_FOUND
    ) -> None:
        self.style = style
        self.warriors, self.anatomies = warriors, anatomies
        kinds = [each.parts[part].kind for each in anatomies.each for part in each.part_of]
        self.part_kinds = sorted(set(kinds), key=PART_COLOURS.__getitem__)
        # By origin number. The last stands for any whose part has not been found yet.
        self._part_colours = np.array([-1, *map(PART_COLOURS.get, kinds), -1])
        self.background = rgb(theme.colour("core"))
        self.dot_colour = np.full(3, 255, np.float32)
        cell = rgb(theme.colour("grid"))
        colours = [theme.colour(role) for role in ("core", "grid", "muted", "next", "grid")]
        colours += [QColor(family[2 + theme.dark]) for family in FAMILIES]
        colours += [part_colour(theme, kind) for kind in PART_COLOURS]
        colours += [theme.warrior(index) for index in range(warriors)]
        self._foreground = _age(np.array([rgb(colour) for colour in colours]), cell, theme.dark, style.fade)
        self._foreground[BACKGROUND], self._foreground[UNTOUCHED] = self.background, cell
        self._foreground[NEXT], self._foreground[HEAT] = rgb(theme.colour("next")), _heat(theme.dark)
        self._tint = cell + TINT * (self._foreground - cell)
        self._tint[BACKGROUND] = self.background
        text = rgb(theme.colour("text"))
        self._outline_colours = np.array(
            [text, text, text, *(rgb(QColor(each[theme.dark])) for each in TRACKERS)]
        )
        self.tracker_index = theme.tracker_index

    def kinds(self, survey: Survey, status: Status, next_tiles: Numbers) -> Numbers:
        """The `kind` of each tile. `next_tiles` are those that hold a warrior's next process."""
        touched = survey.event != Touch.NONE
        horizon = min(OLD_AFTER_CORES * status.core_size, status.max_cycles * max(1, len(status.warriors)))
        # The cube root spends most of the shades on the recent past.
        shade = (np.cbrt(np.clip(survey.age / horizon, 0, 1)) * (SHADES - 1)).astype(np.int64)
        glyph = np.where(touched, Glyph.SQUARE, Glyph.BLANK)
        if self.style.colour_by == "heat":
            colour = np.full(len(touched), HEAT)
        elif self.style.colour_by == "opcode" and survey.opcode is not None:
            colour = FIRST_FAMILY + _FAMILY_OF[survey.opcode]
            touched = touched | (survey.opcode != Opcode.DAT)
            glyph = np.where(touched, Glyph.SQUARE, Glyph.BLANK)
        elif self.style.colour_by == "part" and survey.origin is not None:
            colour = self._part_colours.take(survey.origin, mode="clip")
            in_part = colour >= 0
            touched, colour = touched | in_part, np.where(in_part, colour, NO_PART)
            glyph = np.where(in_part, Glyph.SQUARE, _GLYPH_OF[survey.event])
        else:
            colour = np.where(survey.warrior < 0, NOBODY, FIRST_WARRIOR + survey.warrior.astype(np.int64))
            glyph = _GLYPH_OF[survey.event]
        colour, shade = np.where(touched, colour, UNTOUCHED), shade * touched
        running = survey.process >= 0
        glyph[running] = Glyph.PROCESS
        if self.style.colour_by == "owner":
            colour[running], shade[running] = FIRST_WARRIOR + survey.process[running], SHADES // 4
        else:
            colour[running & ~touched] = NOBODY
        colour[next_tiles], glyph[next_tiles] = NEXT, Glyph.SQUARE
        outline = _OUTLINE_OF[survey.breakpoint]
        outline[next_tiles] = np.where(
            outline[next_tiles] == Outline.TRACKED, Outline.NONE, outline[next_tiles]
        )
        tracked = outline == Outline.TRACKED
        ids, which = np.unique(survey.tracker[tracked], return_inverse=True)
        outline[tracked] += np.array([self.tracker_index(id) for id in ids.tolist()], np.int64)[which]
        return np.ravel_multi_index((colour, shade, glyph, outline), (len(self._foreground), *_KIND))

    def tiles(self, kinds: Numbers) -> Tiles:
        colour, shade, glyph, outline = np.unravel_index(kinds, (len(self._foreground), *_KIND))
        foreground, tint = self._foreground[colour, shade], self._tint[colour, shade]
        return Tiles(
            glyph, np.minimum(outline, Outline.TRACKED), foreground, tint, self._outline_colours[outline]
        )

    def picture(self, grid: Numbers, pitch: int, with_text: bool = False) -> NDArray[np.uint8]:
        """A grid of kinds as RGBA pixels. Only the kinds that occur are drawn, and each just once."""
        slots = np.zeros(len(self._foreground) * int(np.prod(_KIND)), np.int32)
        slots[grid] = 1
        used = np.flatnonzero(slots)
        slots[used] = np.arange(len(used))
        pixels = draw_tiles(atlas(pitch, with_text), self.tiles(used), self.background, self.dot_colour)
        return lay_tiles(pixels, slots[grid].astype(np.int64))


def _age(colours: Floats, cell: Floats, dark: bool, fade: bool) -> Floats:
    """Each colour in every shade of age: bright when new, then normal, then with `fade` nearly gone."""
    age = np.linspace(0, 1, SHADES, dtype=np.float32)[:, None]
    flash = np.clip(1 - age / 0.22, 0, 1) * (0.5 if dark else 0.3)
    shades = colours[:, None] + flash * ((255 if dark else 0) - colours[:, None])
    strength = 1 - (1 - FADED) * np.clip((age - 0.25) / 0.6, 0, 1) * fade
    return np.asarray(cell + strength * (shades - cell), np.float32)


def _heat(dark: bool) -> Floats:
    """The shades of the heat map. Viridis has no red, which is kept for the next process."""
    import pyqtgraph as pg  # It is slow to import, and the View menu needs this module at once.

    stops = np.linspace(1, 0.12, SHADES) if dark else np.linspace(0, 0.97, SHADES)
    return np.asarray(pg.colormap.get("viridis").map(stops)[:, :3], np.float32)
