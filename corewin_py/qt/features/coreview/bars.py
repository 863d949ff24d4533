"""The controls above a core view's listing."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QMenu, QSizePolicy, QToolButton

from corewin_py.qt.features.coreview.page import STAY_PUT, WHOEVER_IS_NEXT, Page
from corewin_py.qt.features.coreview.table import EscapableField
from corewin_py.qt.state.actions import Actions
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import Strip, name_control, tool_button

FOLLOW_CHARACTERS = 11
# A target's button gives its address only if that takes no more than this share of the bar.
TARGET_SHARE = 0.17


def field(name: str, hint: str, tip: str) -> EscapableField:
    edit = EscapableField()
    edit.setPlaceholderText(hint)
    edit.setMinimumWidth(48)
    name_control(edit, name, tip)
    return edit


class Header(Strip):
    """What the view follows, the Go To field, and buttons for the A- and B-targets."""

    def __init__(self, theme: Theme, actions: Actions, menu: QMenu) -> None:
        super().__init__()
        self._theme = theme
        self._listed: tuple[object, ...] | None = None
        self.go_to = field(
            "Go to address",
            "Go to…",
            f"{actions['go_to_address'].toolTip()}: it may use labels, EQUs, live(label), pc, . and $hex",
        )
        self.follow = QComboBox()
        self.follow.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.follow.setMinimumContentsLength(FOLLOW_CHARACTERS)
        name_control(self.follow, "Follow", "Stay put, or keep a warrior's next instruction in sight")
        self.row.addWidget(self.follow)
        self.row.addWidget(self.go_to, 1)
        self.targets = {name: QToolButton(autoRaise=True) for name in "AB"}
        for name, button in self.targets.items():
            tip = actions[f"go_to_{name.lower()}_target"].toolTip()
            name_control(button, f"Go to {name}-target", f"{tip} of the followed warrior's next instruction")
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
            self.row.addWidget(button)
        more = tool_button(QAction(theme.icon("mdi6.dots-vertical"), "More commands", self))
        more.clicked.connect(lambda: menu.popup(more.mapToGlobal(more.rect().bottomLeft())))
        self.row.addWidget(more)

    def list_warriors(self, names: tuple[str, ...], follow: int) -> None:
        listed = (names, *(self._theme.warrior(index).rgb() for index in range(min(len(names), 16))))
        if listed != self._listed:
            self._listed = listed
            self.follow.clear()
            self.follow.addItem(self._theme.icon("mdi6.pin-outline"), "Stay put", STAY_PUT)
            self.follow.addItem(self._theme.icon("mdi6.play", "next"), "Next to run", WHOEVER_IS_NEXT)
            for index, name in enumerate(names):
                self.follow.addItem(self._theme.swatch(index), name, index)
        self.follow.setCurrentIndex(max(0, self.follow.findData(follow)))

    def show_targets(self, page: Page, running: bool) -> None:
        """Show the targets' addresses, except during a run, when they change too fast to read."""
        preview, raster = page.preview, page.raster
        widest = f"B {raster.text(raster.address(raster.size - 1))}"
        width = self.fontMetrics().horizontalAdvance(widest) + 10
        roomy = width <= self.width() * TARGET_SHARE
        for name, button in self.targets.items():
            target = (
                preview and not running and raster.text(preview.a_target if name == "A" else preview.b_target)
            )
            button.setText(f"{name} {target or '–'}" if roomy else name)
            button.setEnabled(bool(target))
            button.setFixedWidth(width if roomy else 2 * self.fontMetrics().height())


class SearchBar(Strip):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.pattern = field(
            "Search core",
            "Search, such as mov.i ?, #5",
            "An instruction, with any part left out or given as ?",
        )
        self.row.addWidget(self.pattern, 1)
        self.previous = QAction(theme.icon("mdi6.chevron-up"), "Previous match (Shift+F3)", self)
        self.next = QAction(theme.icon("mdi6.chevron-down"), "Next match (F3)", self)
        self.done = QAction(theme.icon("mdi6.close"), "Close search (Esc)", self)
        for action in (self.previous, self.next, self.done):
            self.row.addWidget(tool_button(action))
        self.pattern.returnPressed.connect(self.next.trigger)
        self.pattern.escaped.connect(self.done.trigger)
        self.hide()
