"""Colours for Redcode."""

from PySide6.QtGui import QColor, QFont, QSyntaxHighlighter, QTextCharFormat, QTextDocument

from corewin_py.qt.features.editor.buffer import qt_length
from corewin_py.qt.widgets.syntax_colours import COLOURS
from corewin_py.redcode.editing.spans import spans
from corewin_py.redcode.rules import Rules

_BOLD = ("opcode", "pseudo_op", "label", "mode")
_MAX_LINES = 5000  # Qt colours a whole text at once, and the window would freeze for a longer one


def text_format(kind: str, dark: bool) -> QTextCharFormat:
    style = QTextCharFormat()
    if kind in COLOURS:
        style.setForeground(QColor(COLOURS[kind][dark]))
    if kind in _BOLD:
        style.setFontWeight(QFont.Weight.Bold)
    return style


class Highlighter(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        if document.blockCount() > _MAX_LINES:
            self.setDocument(None)
        self._style: tuple[Rules, bool] | None = None
        self._formats: dict[str, QTextCharFormat] = {}

    def set_style(self, rules: Rules, dark: bool) -> None:
        if self._style != (rules, dark):
            self._style = (rules, dark)
            self._formats = {kind: text_format(kind, dark) for kind in (*COLOURS, *_BOLD)}
            self.rehighlight()

    def highlightBlock(self, text: str) -> None:
        if self._style is None or self.currentBlock().blockNumber() >= _MAX_LINES:
            return
        for span in spans(text, self._style[0]):
            if style := self._formats.get(span.kind):
                self.setFormat(qt_length(text[: span.start]), qt_length(span.text), style)
