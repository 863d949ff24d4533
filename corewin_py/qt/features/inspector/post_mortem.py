"""The story of my warrior's round: how it ended, its parts, its wounds and its death, each with a link."""

from functools import partial
from html import escape

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QTextBrowser

from corewin_py.debug.provenance import SourceLine
from corewin_py.debug.story import Story, StoryEvent
from corewin_py.debug.text import Phrases
from corewin_py.debug.views import Status
from corewin_py.qt.features.inspector.pane import Pane
from corewin_py.qt.runtime.engine import Engine, Snapshot
from corewin_py.qt.state.moment import Moment
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.theme import Theme

_LEGEND = "what was hit ← the line that hit it"
_EMPTY = "Pause to see what has become of my warrior's parts, and what has wounded it."


class PostMortemPane(Pane):
    """The story stays as it is while the user goes back through the round, so that its links keep working.

    It is fetched again at a later step, or when an edit has discarded the steps that it covers.
    """

    def __init__(self, engine: Engine, selection: Selection, theme: Theme) -> None:
        super().__init__()
        self._engine, self._selection, self._theme = engine, selection, theme
        self.story: Story | None = None
        self._subject: object = None  # the match, round and warrior
        self._covered = (-1, 0)  # the step at which the story was asked for, and the warrior's processes then
        self._requested: tuple[object, int] | None = None  # a round, and the warrior to show in it
        self._fetching = False
        self._html = ""
        self.text = QTextBrowser(openLinks=False)
        self.text.setPlaceholderText(_EMPTY)
        self.text.setAccessibleName("Post-mortem")
        self.text.setMinimumSize(40, 20)
        self.text.document().setDocumentMargin(0)
        self.text.anchorClicked.connect(self._visit)
        selection.warrior_changed.connect(self.show_warrior)
        self.heading.setProperty("role", "muted")
        engine.published.connect(self._drop_if_edited)
        self.body.addWidget(self.text)

    def show_warrior(self, warrior: int) -> None:
        """Show any warrior's story for the rest of this round, without making it my warrior."""
        snapshot = self._engine.snapshot
        self._requested = ((snapshot.match, snapshot.status.round), warrior) if snapshot else None
        self.stale.emit()

    def show_story(self, story: Story, ending: Status) -> None:
        """Show a story that goes on past the present step."""
        assert self._engine.snapshot
        self._subject, self.story = (self._engine.snapshot.match, ending.round, story.warrior), story
        self._covered = (ending.steps, ending.warriors[story.warrior].processes)
        self.show_warrior(story.warrior)

    def _drop_if_edited(self, snapshot: Snapshot) -> None:
        """Forget a story whose steps an edit has discarded. This runs while the pane is hidden too."""
        if snapshot.status.furthest < self._covered[0]:
            self._subject = None

    def follow(self, snapshot: Snapshot) -> None:
        status = snapshot.status
        warrior = self._selection.warrior
        if self._requested and self._requested[0] == (snapshot.match, status.round):
            warrior = self._requested[1]
        subject = (snapshot.match, status.round, warrior)
        if subject != self._subject or status.furthest < self._covered[0]:
            self._subject, self._covered, self.story = subject, (-1, 0), None
        if warrior < len(status.warriors) and not (snapshot.running or self._fetching):
            now = (status.steps, status.warriors[warrior].processes)
            if now != self._covered and status.steps >= self._covered[0]:
                self._covered, self._fetching = now, True
                take = partial(self._take, subject, now)
                self._engine.ask(lambda debugger: debugger.story(warrior), take, lambda _: take(None))
        self._show(
            None if snapshot.running and status.steps > self._covered[0] else self.story, Phrases(status)
        )

    def _take(self, subject: object, covered: tuple[int, int], story: Story | None) -> None:
        self._fetching = False
        if (subject, covered) == (self._subject, self._covered):
            self.story = story
        self.stale.emit()

    def _show(self, story: Story | None, phrases: Phrases) -> None:
        self.heading.setText(_LEGEND if story and story.events else "")
        html = story_html(story, phrases, self._theme) if story else ""
        if html != self._html:
            self._html = html
            self.text.setHtml(html)

    def _visit(self, link: QUrl) -> None:
        if self.story:
            event = self.story.moments[int(link.fragment())]
            Moment(event.step, event.address, event.line, event.by_line).visit(self._engine, self._selection)


def story_html(story: Story, phrases: Phrases, theme: Theme) -> str:
    """The headline, a row with a link for each part and then for each wound, and the full sentences."""
    muted = theme.colour("muted").name()

    def code(source: SourceLine, in_full: bool) -> str:
        text = f"<b>{source.line}:</b> {escape(source.code)}" if in_full else f"line {source.line}"
        return f'<font color="{theme.warrior(source.warrior).name()}">{text}</font>'

    def row(number: int, event: StoryEvent, in_full: bool) -> str:
        link = f'<a href="#{number}">{escape(event.title)}</a>'
        cell = "" if event.address is None else f"cell {phrases.address(event.address)}"
        lines = code(event.line, in_full) if event.line else cell
        lines += f" ← {code(event.by_line, False)}" if event.by_line else ""
        cells = "".join(
            f'<td style="white-space: nowrap; padding-right: 8px">{cell}</td>'
            for cell in (link, f"cycle {event.cycle:,}", escape(event.summary), lines)
        )
        return f"<tr>{cells}</tr>"

    html = f'<p style="margin: 0 0 2px 0"><b>{escape(story.headline)}</b></p>'
    for first, events, in_full in ((0, story.parts, False), (len(story.parts), story.events, True)):
        rows = "".join(row(number, event, in_full) for number, event in enumerate(events, first))
        html += f'<table cellspacing="0">{rows}</table>' if rows else ""
    html += "".join(f'<p style="margin: 4px 0">{escape(event.text)}</p>' for event in story.moments)
    return html + f'<p style="margin: 4px 0; color: {muted}">{escape(" ".join(story.notes))}</p>'
