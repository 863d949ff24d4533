"""The base classes of the window's docks."""

from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QDockWidget, QSizePolicy, QStackedWidget, QWidget

from corewin_py.qt.runtime.engine import Engine, Query, Snapshot
from corewin_py.qt.widgets.plain import plain_label

W = TypeVar("W", bound=QWidget)


class Dock(QDockWidget):
    """A panel of the window. It is built when first needed, and queries the engine only while on screen.

    `name` identifies it in the saved layout.
    """

    on_screen_changed = Signal(bool)
    wanted = Signal(object)  # this dock, which is about to be brought forward

    def __init__(self, name: str, title: str, engine: Engine) -> None:
        super().__init__(title)
        self.setObjectName(name)
        self.setAccessibleName(title)
        self.engine = engine
        self.on_screen = False
        self.every_frame = False  # Otherwise it takes turns with the other docks during a fast run.
        self.built = type(self).build is Dock.build
        # Whether it is blanked while the next battle waits for the compiler.
        self.shows_battle = type(self).query is not Dock.query
        self.shows_score = False  # of the warrior being tuned, so that Results need not come forward
        self._compiling = False
        self._empty_text: str | None = None
        self._subscription = object()
        self._content: QWidget | None = None
        self._empty_label = plain_label(role="muted")
        self._empty_label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty_label.setWordWrap(True)
        self._empty_label.setMargin(12)
        self._empty_label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._pages = QStackedWidget()
        self._pages.setObjectName("dock-pages")
        self._pages.addWidget(self._empty_label)
        self.setWidget(self._pages)
        self.visibilityChanged.connect(self._set_on_screen)
        engine.published.connect(self._take_snapshot)
        engine.compiling.connect(self._await_compiler)

    def build(self) -> None:
        """Override this to put off slow imports and building the content until the dock is needed."""

    def ensure_built(self) -> None:
        if not self.built:
            self.built = True
            self.build()
            self.refresh()

    def query(self) -> Query | None:
        """What to ask on the engine's thread for each snapshot. It must hold only immutable values."""
        return None

    def paint_snapshot(self, snapshot: Snapshot, answer: Any) -> None:
        """Show a snapshot. The answer may be to the query before the present one."""

    def refresh(self) -> None:
        """Call this when `query` would give something new."""
        query = (self.query() or _nothing) if self.on_screen and self.built else None
        self.engine.subscribe(self._subscription, query, takes_turns=not self.every_frame, any_battle=False)

    def set_content(self, widget: QWidget) -> None:
        self._content = widget
        self._pages.addWidget(widget)
        self._show_page()

    def show_empty(self, text: str | None) -> None:
        """Say what would fill the dock, in place of its content. None brings the content back."""
        self._empty_text = text
        self._show_page()

    @property
    def empty_text(self) -> str | None:
        return self._empty_label.text() or None

    def bring_forward(self) -> None:
        """Show the dock, switching to the layout that has it if need be. The focus stays where it is."""
        self.wanted.emit(self)
        self.ensure_built()
        self.show()
        self.raise_()

    def reveal(self) -> None:
        """Bring the dock forward and give it the focus."""
        self.bring_forward()
        if self.isFloating():
            self.activateWindow()
        page = self._pages.currentWidget() or self._pages
        inner = (each for each in _widgets_in(page) if _takes_focus(each))
        target = page if _takes_focus(page) or page.focusProxy() else page.focusWidget() or next(inner, page)
        target.setFocus()

    def _set_on_screen(self, on_screen: bool) -> None:
        if on_screen != self.on_screen:
            self.on_screen = on_screen
            self.refresh()
            self.on_screen_changed.emit(on_screen)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self._build_soon()

    def _build_soon(self) -> None:
        """Build a visible dock from the event loop, once the engine has any battle that it needs."""
        if self.on_screen and not self.built and (self.engine.snapshot or not self.shows_battle):
            QTimer.singleShot(0, self, self.ensure_built)

    def _show_page(self) -> None:
        text = "Waiting for the engine to compile…" if self._compiling else self._empty_text
        self._empty_label.setText(text or "")
        self._pages.setCurrentWidget(self._content if text is None and self._content else self._empty_label)

    def _await_compiler(self) -> None:
        self._compiling = self.shows_battle
        self._show_page()

    def _take_snapshot(self, snapshot: Snapshot) -> None:
        self._build_soon()
        if self.on_screen and self._subscription in snapshot.answers:
            if self._compiling:
                self._compiling = False
                self._show_page()
            self.paint_snapshot(snapshot, snapshot.answers[self._subscription])


class LazyDock(Dock, Generic[W]):
    """A dock around a widget that `make_panel` imports and builds when it is first shown or asked for."""

    def __init__(self, name: str, title: str, engine: Engine, make_panel: Callable[[], W]) -> None:
        super().__init__(name, title, engine)
        self._make_panel = make_panel

    @property
    def panel(self) -> W:
        self.ensure_built()
        return self._panel

    def build(self) -> None:
        self._panel = self._make_panel()
        self.set_content(self._panel)


def _widgets_in(parent: QWidget) -> Iterator[QWidget]:
    """Every widget below `parent`.

    `findChildren` would keep a Python wrapper of all that it finds for as long as `parent` lives.
    """
    for child in parent.children():
        if isinstance(child, QWidget):
            yield child
            yield from _widgets_in(child)


def _takes_focus(widget: QWidget) -> bool:
    return bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus) and widget.isVisible() and widget.isEnabled()


def _nothing(debugger: object) -> None:
    return None
