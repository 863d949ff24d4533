"""The Redcode reference: a list of topics to search, and the one chosen."""

from html import escape

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QGridLayout,
    QListWidget,
    QListWidgetItem,
    QTextBrowser,
    QWidget,
)

from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import field
from corewin_py.qt.widgets.syntax_colours import COLOURS
from corewin_py.redcode.editing.spans import spans
from corewin_py.redcode.editing.topics import Topic, markup, search
from corewin_py.redcode.rules import Rules

_TOPIC = Qt.ItemDataRole.UserRole


class Reference(QDialog):
    def __init__(self, parent: QWidget, theme: Theme) -> None:
        super().__init__(parent)
        self.setWindowTitle("Redcode Reference")
        self.resize(QSize(820, 560).boundedTo(parent.size()))
        self._theme = theme
        self.query = field("Search the reference", clearable=True)
        self.contents = QListWidget()
        self.contents.setAccessibleName("Topics")
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.text = QTextBrowser()
        self.text.setAccessibleName("Reference text")
        self.text.document().setDocumentMargin(14)
        grid = QGridLayout(self)
        grid.addWidget(self.query, 0, 0)
        grid.addWidget(self.contents, 1, 0)
        grid.addWidget(self.text, 0, 1, 2, 1)
        grid.setColumnStretch(0, 3)
        grid.setColumnStretch(1, 7)
        self.query.installEventFilter(self)
        self.query.textChanged.connect(self._list_topics)
        self.contents.currentItemChanged.connect(self._show_topic)
        theme.changed.connect(self._show_topic)
        self._list_topics()

    def look_up(self, word: str) -> None:
        self.query.setText(word)
        self.query.selectAll()
        self.query.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Up and Down choose a topic without leaving the search field."""
        if isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            return QApplication.sendEvent(self.contents, event)
        return False

    def _list_topics(self) -> None:
        self.contents.clear()
        query, section = self.query.text().strip(), ""
        for topic in search(query):
            if not query and topic.section != section:
                section = topic.section
                heading = QListWidgetItem(section.upper(), self.contents)
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                heading.setForeground(self._theme.colour("accent"))
            QListWidgetItem(topic.title if query else f"   {topic.title}", self.contents).setData(
                _TOPIC, topic
            )
        self.contents.setCurrentRow(0 if query else 1)
        self._show_topic()

    def _show_topic(self) -> None:
        """A topic is shown among the others of its section, so that the reference also reads as a whole."""
        item = self.contents.currentItem()
        chosen: Topic | None = item.data(_TOPIC) if item else None
        if chosen is None:
            self.text.setPlainText(f"Nothing in the reference matches “{self.query.text()}”.")
            return
        theme = self._theme
        families = ", ".join(map(repr, theme.mono.families()))
        self.text.document().setDefaultStyleSheet(
            f"code, pre {{ font-family: {families} }}"
            f"code {{ color: {COLOURS['opcode'][theme.dark]} }}"
            "pre { white-space: pre-wrap }"
            f"td {{ background: {theme.colour('window').name()} }}"
        )
        section = [topic for topic in search("") if topic.section == chosen.section]
        self.text.setHtml("".join(self._html(topic, topic == chosen) for topic in section))
        if chosen != section[0]:
            self.text.scrollToAnchor("chosen")

    def _html(self, topic: Topic, chosen: bool) -> str:
        title = escape(topic.title)
        if chosen:
            title = f'<a name="chosen"></a><font color="{self._theme.colour("accent").name()}">{title}</font>'
        paragraphs = [topic.summary, *filter(None, topic.text.split("\n\n"))]
        html = f"<h3>{title}</h3>" + "".join(f"<p>{markup(each)}</p>" for each in paragraphs)
        if topic.example:
            rules = Rules.preset(topic.preset)
            code = "\n".join(self._coloured(line, rules) for line in topic.example.split("\n"))
            html += f'<table width="100%" cellpadding="6"><tr><td><pre>{code}</pre></td></tr></table>'
        return html

    def _coloured(self, line: str, rules: Rules) -> str:
        html, done = "", 0
        for span in spans(line, rules):
            if span.kind in COLOURS and span.start >= done:
                colour = COLOURS[span.kind][self._theme.dark]
                html += f'{escape(line[done : span.start])}<font color="{colour}">{escape(span.text)}</font>'
                done = span.end
        return html + escape(line[done:])
