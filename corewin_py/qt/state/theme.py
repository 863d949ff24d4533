"""Colours, fonts and icons, in light and dark."""

from collections import Counter
from collections.abc import Sequence
from importlib import resources
from itertools import count
from pathlib import Path
from string import Template
from typing import cast

from PySide6.QtCore import QObject, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from corewin_py.qt.state.icons import font_icon
from corewin_py.qt.state.settings import Settings

RESOURCES = resources.files("corewin_py.resources")
CHOICES = ("system", "light", "dark")

# Each role's colour: (light, dark).
ROLES = {
    "window": ("#eceef2", "#22262e"),
    "base": ("#ffffff", "#181b21"),
    "alternate": ("#f5f6f9", "#1d2128"),
    "button": ("#fafbfc", "#2e333d"),
    "hover": ("#dde1e8", "#373d49"),
    "text": ("#1d222b", "#dde2ea"),
    "muted": ("#5f6877", "#939cab"),
    "disabled": ("#a6adb9", "#596170"),
    "border": ("#cdd2db", "#363c48"),
    "accent": ("#1f6fd0", "#5aa2f5"),
    "selection": ("#cfe2fa", "#2a4468"),
    "next": ("#e01b24", "#ff4d55"),
    "tracked": ("#e000d0", "#c8ff3d"),
    "error": ("#c01c28", "#ff7b80"),
    "warning": ("#946200", "#e8b84a"),
    "banner": ("#fdf3d7", "#3d3520"),
    "ok": ("#1a7f4b", "#52c78c"),
    "core": ("#fbfcfd", "#101217"),
    "grid": ("#e4e7ec", "#232730"),
}

# After Okabe and Ito's colour-blind-safe set, less its vermilion: red means "next to run".
WARRIORS = (
    ("#0072b2", "#56b4e9"),
    ("#c77700", "#f0a830"),
    ("#00875f", "#2fc79a"),
    ("#b0508f", "#d98bc0"),
    ("#857c00", "#f0e442"),
    ("#4b3fb8", "#8c84ff"),
    ("#555d6b", "#c8cdd6"),
    ("#6e4019", "#a9774b"),
)
# Brighter than any warrior's, since a tracked cell has to stand out on a busy map.
TRACKERS = (
    ROLES["tracked"],
    ("#00b4c8", "#ff5ce1"),
    ("#6bb800", "#3dfff0"),
    ("#7a2cff", "#ffffff"),
    ("#1d222b", "#b28cff"),
    ("#e0b800", "#ffb38a"),
)
_GOLDEN_RATIO = 0.618034
_CHOSEN_KEYS = ("theme/light/warriors", "theme/dark/warriors")

_Role = QPalette.ColorRole
_PALETTE = {
    "base": (_Role.Base, _Role.ToolTipBase),
    "alternate": (_Role.AlternateBase,),
    "text": (_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.ToolTipText, _Role.HighlightedText),
    "muted": (_Role.PlaceholderText,),
    "border": (_Role.Mid,),
    "accent": (_Role.Link, _Role.LinkVisited, _Role.Accent),
    "selection": (_Role.Highlight,),
}
_MONOSPACE = ("Cascadia Mono", "Consolas", "Menlo", "DejaVu Sans Mono")

# Icons keep references to these objects, so changing them in place recolours every icon.
_ICON_COLOURS = {role: QColor() for role in ROLES}


def faint(colour: QColor, strength: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * strength))


class Theme(QObject):
    """The light or dark scheme in use. It sets the application's palette and style sheet."""

    changed = Signal()

    def __init__(self, settings: Settings, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._settings = settings
        self.dark = False
        self._trackers: dict[int, int] = {}
        self._warriors: list[str] = []  # who is in each place of the battle
        self._first_places: dict[str, int] = {}  # of warriors that the user has reordered since
        self._places: list[int] = []  # whose default colour the warrior in each place has
        self.mono = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        self.mono.setFamilies([*_MONOSPACE, self.mono.family()])
        self.mono.setStyleHint(QFont.StyleHint.Monospace)
        self.mono.setPointSizeF(QApplication.font().pointSizeF())
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    @property
    def choice(self) -> str:
        choice = self._settings.get("theme/choice", "system")
        return choice if choice in CHOICES else "system"

    def choose(self, choice: str) -> None:
        self._settings.set("theme/choice", choice)
        self._apply()

    def colour(self, role: str) -> QColor:
        return QColor(ROLES[role][self.dark])

    def warrior(self, index: int) -> QColor:
        """The colour chosen for this warrior, or else for its place in the battle, or else the default."""
        own = self._chosen(self.dark).get(self._warriors[index]) if index < len(self._warriors) else None
        chosen = str(own or self._settings.get(self._place_key(index), ""))
        return QColor(chosen) if QColor.isValidColorName(chosen) else self.default_warrior(index)

    def default_warrior(self, index: int) -> QColor:
        index = self._place_of(index)
        if index < len(WARRIORS):
            return QColor(WARRIORS[index][self.dark])
        hue = 0.1 + 0.75 * (index * _GOLDEN_RATIO % 1)  # well spread, and never red
        return QColor.fromHsvF(hue, *((0.55, 0.9) if self.dark else (0.85, 0.6)))

    def set_warrior(self, index: int, colour: QColor | None) -> None:
        """Change a warrior's colour in the present scheme. None brings back the default."""
        name, present = colour.name() if colour else "", index < len(self._warriors)
        if present:
            self._set_chosen(self.dark, self._chosen(self.dark) | {self._warriors[index]: name})
        if not (present and colour):
            self._settings.set(self._place_key(index), name)
        self.changed.emit()

    def set_warriors(self, paths: Sequence[Path]) -> None:
        """Say who is in the battle, so that a chosen colour follows its warrior."""
        before, seen = [self.warrior(index) for index in range(len(paths))], Counter[Path]()
        self._warriors = []
        for path in paths:  # A file that is loaded twice may have two colours.
            seen[path] += 1
            self._warriors.append(f"{seen[path]} {path}")
        kept = self._first_places if self._first_places.keys() <= set(self._warriors) else {}
        free = count(len(kept))
        self._places = [kept[each] if each in kept else next(free) for each in self._warriors]
        if before != [self.warrior(index) for index in range(len(paths))]:
            self.changed.emit()

    def keep_colours(self) -> None:
        """Have these warriors keep their default colours in any order, for as long as all of them fight."""
        self._first_places = dict(zip(self._warriors, self._places, strict=True))

    def rename_warrior(self, old: Path, new: Path) -> None:
        if f"1 {old}" in self._first_places:
            self._first_places[f"1 {new}"] = self._first_places.pop(f"1 {old}")
        for dark in (False, True):
            if colour := self._chosen(dark).get(f"1 {old}"):
                self._set_chosen(dark, self._chosen(dark) | {f"1 {new}": colour})

    def tracker(self, id: int) -> QColor:
        return QColor(TRACKERS[self.tracker_index(id)][self.dark])

    def tracker_index(self, id: int) -> int:
        """A tracker's place in `TRACKERS`. A new one gets the least used colour, and keeps it."""
        if id not in self._trackers:
            self._trackers[id] = min(range(len(TRACKERS)), key=list(self._trackers.values()).count)
        return self._trackers[id]

    def keep_trackers(self, ids: Sequence[int]) -> None:
        """Free the colours of all trackers but these."""
        self._trackers = {id: index for id, index in self._trackers.items() if id in ids}
        for id in ids:
            self.tracker_index(id)

    def icon(self, name: str, role: str = "text") -> QIcon:
        return font_icon(name, _ICON_COLOURS[role], _ICON_COLOURS["disabled"])

    def swatch(self, index: int) -> QIcon:
        pixmap = QPixmap(48, 48)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.warrior(index))
            painter.drawRoundedRect(QRectF(6, 6, 36, 36), 9, 9)
        icon = QIcon(pixmap)
        icon.addPixmap(pixmap, QIcon.Mode.Selected)
        return icon

    def _chosen(self, dark: bool) -> dict[str, str]:
        return self._settings.get(_CHOSEN_KEYS[dark], dict[str, str]())

    def _set_chosen(self, dark: bool, colours: dict[str, str]) -> None:
        self._settings.set(_CHOSEN_KEYS[dark], {warrior: name for warrior, name in colours.items() if name})

    def _place_of(self, index: int) -> int:
        return self._places[index] if index < len(self._places) else index

    def _place_key(self, index: int) -> str:
        return f"theme/{'dark' if self.dark else 'light'}/warrior{self._place_of(index) + 1}"

    def _apply(self) -> None:
        system_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.dark = system_dark if self.choice == "system" else self.choice == "dark"
        for role, colour in _ICON_COLOURS.items():
            colour.setRgba(self.colour(role).rgba())
        sheet = Template((RESOURCES / "themes" / "window.qss").read_text(encoding="utf-8")).substitute(
            {role: pair[self.dark] for role, pair in ROLES.items()},
            icons=str(RESOURCES / "icons").replace("\\", "/"),
        )
        application = cast(QApplication, QApplication.instance())
        if not application.styleSheet():
            application.setStyle("Fusion")
        if application.styleSheet() != sheet:
            application.setPalette(self._palette())
            application.setStyleSheet(sheet)
        self.changed.emit()

    def _palette(self) -> QPalette:
        palette = QPalette(self.colour("button"), self.colour("window"))
        for name, roles in _PALETTE.items():
            for role in roles:
                palette.setColor(role, self.colour(name))
        for role in _PALETTE["text"]:
            palette.setColor(QPalette.ColorGroup.Disabled, role, self.colour("disabled"))
        return palette
