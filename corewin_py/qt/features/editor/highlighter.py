"""Colours for Redcode."""

from PySide6.QtGui import QColor, QFont, QSyntaxHighlighter, QTextCharFormat, QTextDocument

from corewin_py.qt.features.editor.buffer import qt_length
from corewin_py.qt.features.editor.spans import spans
from corewin_py.redcode import Rules

# Each kind of span on a light ground and on a dark one. None is red, which means "next to run".
COLOURS = {
    "opcode": ("#0b4fc4", "#79b8ff"),
    "modifier": ("#3a6ea8", "#8fb4d9"),
    "mode": ("#a34a00", "#ffb454"),
    "number": ("#0a6e62", "#6fd6c3"),
    "pseudo_op": ("#7c35c9", "#cba6f7"),
    "constant": ("#7c35c9", "#cba6f7"),
    "directive": ("#7c35c9", "#cba6f7"),
    "comment": ("#66707b", "#8f99a5"),
}
_BOLD = ("opcode", "pseudo_op", "label", "mode")
_MOST_LINES = 5000  # Qt colours a whole text at once, and the window would stand still for a longer one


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
        if document.blockCount() > _MOST_LINES:
            self.setDocument(None)
        self._look: tuple[Rules, bool] | None = None
        self._formats: dict[str, QTextCharFormat] = {}

    def set_look(self, rules: Rules, dark: bool) -> None:
        if self._look != (rules, dark):
            self._look = (rules, dark)
            self._formats = {kind: text_format(kind, dark) for kind in (*COLOURS, *_BOLD)}
            self.rehighlight()

    def highlightBlock(self, text: str) -> None:
        if self._look is None or self.currentBlock().blockNumber() >= _MOST_LINES:
            return
        for span in spans(text, self._look[0]):
            if style := self._formats.get(span.kind):
                self.setFormat(qt_length(text[: span.start]), qt_length(span.text), style)
