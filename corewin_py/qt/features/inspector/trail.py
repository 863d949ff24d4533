"""How a process got where it is: the jumps and splits that led to it, newest first, each a link."""

from html import escape

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QTextBrowser

from corewin_py.debug.text import Phrases
from corewin_py.debug.text.trail import TrailRow, headline, rows
from corewin_py.debug.trail import Trail
from corewin_py.qt.features.inspector.pane import Pane
from corewin_py.qt.runtime.engine import Engine, Snapshot
from corewin_py.qt.state.moment import Moment
from corewin_py.qt.state.replayed import Replayed
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.theme import Theme


class TrailPane(Pane):
    """It follows my warrior's next process, except at a step at which another was asked for."""

    def __init__(self, engine: Engine, selection: Selection, theme: Theme) -> None:
        super().__init__()
        self._engine, self._selection, self._theme = engine, selection, theme
        self._trail = Replayed[Trail](engine, self)
        self._rows: list[TrailRow] = []
        self._chosen: tuple[int, int] | None = None  # a warrior, and an index in its queue
        self._chosen_at: set[object] = set()  # the moments at which that choice holds
        self._html = ""
        self.text = QTextBrowser(openLinks=False)
        self.text.setAccessibleName("The process's trail")
        self.text.setMinimumSize(40, 20)
        self.text.document().setDocumentMargin(0)
        self.text.anchorClicked.connect(self._visit)
        self._trail.changed.connect(self.stale)
        selection.warrior_changed.connect(lambda _: self._chosen_at.clear())
        self.body.addWidget(self.text)

    def show_process(self, warrior: int, index: int) -> None:
        if snapshot := self._engine.snapshot:
            self._chosen = warrior, index
            self._chosen_at = {_moment(snapshot, snapshot.status.steps)}
            self._trail.forget()
            self.stale.emit()

    def follow(self, snapshot: Snapshot) -> None:
        status, phrases = snapshot.status, Phrases(snapshot.status)
        if _moment(snapshot, status.steps) not in self._chosen_at:
            self._chosen, self._chosen_at = None, set()
        warrior, index = self._chosen or (self._selection.warrior, 0)
        self._trail.follow(snapshot, (warrior, index), lambda debugger: debugger.trail(warrior, index))
        trail = self._trail.answer
        self._rows = rows(phrases, trail)[::-1] if trail else []
        self.heading.setText(headline(phrases, trail) if trail else "")
        self.text.setPlaceholderText(self._trail.message)
        html = "".join(self._row_html(*each, status.steps) for each in enumerate(self._rows))
        if html != self._html:
            self._html, scrolled = html, self.text.verticalScrollBar().value()
            self.text.setHtml(f'<table cellspacing="0">{html}</table>' if html else "")
            self.text.verticalScrollBar().setValue(scrolled)

    def _row_html(self, number: int, row: TrailRow, steps: int) -> str:
        link = f'<a href="#{row.steps},{number}">cycle {row.cycle:,}</a>'
        text = f"{escape(row.place)} <b>{row.verb}</b> {escape(row.target)}"
        if row.repeated:
            text += f', <a href="#{row.first_steps}">{row.repeated}</a>'
        shade = f' bgcolor="{self._theme.colour("banner").name()}"' if row.steps == steps else ""
        return (
            f'<tr{shade}><td style="white-space: nowrap; padding-right: 10px">{link}</td><td>{text}</td></tr>'
        )

    def _visit(self, link: QUrl) -> None:
        """Go to just before a hop. A first one may have been made from another copy, so no cell is shown."""
        steps, *number = map(int, link.fragment().split(","))
        if snapshot := self._engine.snapshot:
            self._trail.keep_at(snapshot.status.round, steps)
            self._chosen_at.add(_moment(snapshot, steps))
            row = self._rows[number[0]] if number else None
            moment = Moment(steps, row.address, row.source) if row else Moment(steps)
            moment.visit(self._engine, self._selection)


def _moment(snapshot: Snapshot, steps: int) -> object:
    return snapshot.generation, snapshot.status.round, snapshot.status.edits, steps
