"""The text area."""

from collections.abc import Iterable
from html import escape

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QDragEnterEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
    QTextOption,
)
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QTextEdit, QToolTip

from corewin_py.qt.features.editor import editing
from corewin_py.qt.features.editor.buffer import Buffer, qt_length
from corewin_py.qt.features.editor.completion import Completion, candidates
from corewin_py.qt.features.editor.gutter import Gutter
from corewin_py.qt.features.editor.highlighter import Highlighter
from corewin_py.qt.state.battle import Battle
from corewin_py.qt.state.theme import Theme, faint
from corewin_py.redcode.diagnostics import Diagnostic
from corewin_py.redcode.editing.analysis import Symbol
from corewin_py.redcode.editing.hover import hover_text
from corewin_py.redcode.editing.spans import LONGEST_LINE, Span, span_at

_MAX_UNDERLINES = 300  # Qt goes through them all on each paint
_LAYERS = ("caret", "next", "moment", "found", "problems")  # from the bottom up


def selection(
    cursor: QTextCursor, background: QColor | None = None, whole_line: bool = False
) -> QTextEdit.ExtraSelection:
    style = QTextCharFormat()
    if background:
        style.setBackground(background)
    style.setProperty(QTextFormat.Property.FullWidthSelection, whole_line)
    extra = QTextEdit.ExtraSelection()
    extra.cursor, extra.format = cursor, style
    return extra


class CodeView(QPlainTextEdit):
    """A Redcode text editor. Lines and columns count from 1, in characters, as the assembler's do."""

    caret_placed = Signal()  # by a command, or by giving this view the focus
    caret_moved = Signal()  # for any reason

    def __init__(self, buffer: Buffer, battle: Battle, theme: Theme) -> None:
        super().__init__()
        self.buffer, self._battle, self._theme = buffer, battle, theme
        self._layers: dict[str, list[QTextEdit.ExtraSelection]] = {}
        self.setDocument(buffer.document)
        buffer.document.setParent(self)  # Qt crashes if a document is destroyed before its view
        self.setAccessibleName("Redcode source")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        # Qt's default also breaks a word that is too long, in a time that grows with its length squared.
        self.setWordWrapMode(QTextOption.WrapMode.WordWrap)
        self.setFont(theme.mono)
        buffer.document.setDefaultFont(theme.mono)
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance(" " * editing.TAB))
        self.gutter = Gutter(self, theme)
        self.completion = Completion(self, lambda before: candidates(before, battle.rules, self._symbols))
        self._highlighter = Highlighter(buffer.document)
        self.blockCountChanged.connect(self.fit_gutter)
        self.updateRequest.connect(lambda: self.gutter.update())
        self.cursorPositionChanged.connect(self._caret_moved)
        buffer.analysed.connect(self._underline)
        battle.changed.connect(self._restyle)
        theme.changed.connect(self._restyle)
        self._restyle()

    @property
    def line(self) -> int:
        return self.textCursor().blockNumber() + 1

    @property
    def column(self) -> int:
        return self._line_and_index(self.textCursor())[1] + 1

    @property
    def _symbols(self) -> dict[str, Symbol]:
        return self.buffer.analysis.symbols if self.buffer.analysis else {}

    def cursor_at(self, line: int, column: int = 1, length: int = 0) -> QTextCursor:
        block = self.document().findBlockByNumber(min(line, self.blockCount()) - 1)
        cursor, text = QTextCursor(block), block.text()
        cursor.setPosition(block.position() + qt_length(text[: column - 1]))
        end = block.position() + qt_length(text[: column - 1 + length])
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def go_to(self, line: int, column: int = 1) -> None:
        self.bring_into_view(line)
        self.setTextCursor(self.cursor_at(line, column))
        self.caret_placed.emit()

    def bring_into_view(self, line: int) -> None:
        """Scroll without moving the caret."""
        bar, row = self.verticalScrollBar(), self.cursor_at(line).block().firstLineNumber()
        if not bar.value() <= row < bar.value() + bar.pageStep():
            bar.setValue(row - bar.pageStep() // 2)

    def word(self) -> Span | None:
        """The word that the caret is in, or just after."""
        text, index = self._line_and_index(self.textCursor())
        near = [span_at(text, each, self._battle.rules) for each in (index, index - 1)]
        return next((span for span in near if span and span.kind != "symbol"), None)

    def symbol(self) -> Symbol | None:
        """The label or EQU that the caret is in, or just after."""
        word = self.word()
        return self._symbols.get(word.text) if word else None

    def go_to_definition(self) -> bool:
        if symbol := self.symbol():
            self.go_to(symbol.line, symbol.column)
        return symbol is not None

    def set_layer(self, layer: str, selections: Iterable[QTextEdit.ExtraSelection]) -> None:
        self._layers[layer] = list(selections)
        self.setExtraSelections([each for name in _LAYERS for each in self._layers.get(name, ())])

    def fit_gutter(self) -> None:
        width, area = self.gutter.wanted_width(), self.contentsRect()
        if width != self.viewportMargins().left():
            self.setViewportMargins(width, 0, 0, 0)
        self.gutter.setGeometry(QRect(area.left(), area.top(), width, area.height()))
        self.gutter.update()

    def hover(self, point: QPoint) -> str:
        cursor = self.cursorForPosition(point)
        text, index = self._line_and_index(cursor)
        # The nearest gap between characters may lie on either side of the one pointed at.
        index -= point.x() < self.cursorRect(cursor).x()
        if point.y() > self.cursorRect(cursor).bottom() + 1:
            return ""
        rules, setup = self._battle.rules, self._battle.setup
        constants = rules.constants(setup.warrior_count, setup.rounds)
        found = hover_text(text, cursor.blockNumber() + 1, index, rules, self.buffer.analysis, constants)
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock)
        if ";" in text and self.cursorRect(cursor).x() > self.viewport().width():
            # A narrow dock hides the ends of comments.
            found += f"<p><i>{escape(text[text.index(';') : LONGEST_LINE])}</i></p>"
        return found

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), self.hover(event.pos()), self.viewport())
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.isReadOnly():
            return super().keyPressEvent(event)
        if self.completion.handle_key(event):
            return
        cursor, rules = self.textCursor(), self._battle.rules
        macros = {name for name, symbol in self._symbols.items() if symbol.kind == "equ"}
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            editing.outdent_label(cursor, rules, macros)
            editing.new_line(cursor, rules)
            self.setTextCursor(cursor)
        elif event.text() in (" ", "\t") and editing.outdent_label(cursor, rules, macros):
            self.setTextCursor(cursor)
        elif event.key() == Qt.Key.Key_Tab:
            editing.indent(cursor, tabs="\t" in self.buffer.text)
        elif event.key() == Qt.Key.Key_Backtab:
            editing.unindent(cursor)
        else:
            super().keyPressEvent(event)
        self.completion.update_after_key(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if (
            event.button() == Qt.MouseButton.LeftButton
            and event.modifiers() == Qt.KeyboardModifier.ControlModifier
        ):
            self.go_to_definition()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() not in (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason):
            self.caret_placed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        caret = self.cursorRect().bottom()
        super().resizeEvent(event)
        # A bar that opens must not hide the line that is being worked on.
        if event.size().height() <= caret <= event.oldSize().height():
            self.ensureCursorVisible()
        self.fit_gutter()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        # A dropped file is for the window to open, not a name to paste.
        if event.mimeData().hasUrls():
            event.ignore()
        else:
            super().dragEnterEvent(event)

    def _line_and_index(self, cursor: QTextCursor) -> tuple[str, int]:
        """A cursor's line, and how many characters come before it there."""
        text = cursor.block().text()
        before = text.encode("utf_16_le", "surrogatepass")[: 2 * cursor.positionInBlock()]
        return text, len(before.decode("utf_16_le", "surrogatepass"))

    def _restyle(self) -> None:
        self._highlighter.set_style(self._battle.rules, self._theme.dark)
        self._underline()
        self._shade_caret_line()

    def _caret_moved(self) -> None:
        self._shade_caret_line()
        self.caret_moved.emit()

    def _shade_caret_line(self) -> None:
        cursor, shade = self.textCursor(), faint(self._theme.colour("text"), 0.05)
        cursor.clearSelection()
        self.set_layer("caret", [selection(cursor, shade, whole_line=True)])

    def _underline(self) -> None:
        diagnostics = self.buffer.analysis.diagnostics if self.buffer.analysis else ()
        errors_first = sorted(diagnostics, key=lambda each: each.severity)[:_MAX_UNDERLINES]
        # One for each place, or the shades of a line that a FOR repeats would add up and hide it.
        places = {(each.line, each.column, each.length): each for each in reversed(errors_first)}
        self.set_layer("problems", map(self._squiggle, places.values()))

    def _squiggle(self, diagnostic: Diagnostic) -> QTextEdit.ExtraSelection:
        cursor = self.cursor_at(diagnostic.line, diagnostic.column, max(1, diagnostic.length))
        if not cursor.hasSelection() and not cursor.atBlockStart():
            cursor.movePosition(QTextCursor.MoveOperation.PreviousCharacter, QTextCursor.MoveMode.KeepAnchor)
        colour = self._theme.colour(diagnostic.severity)
        extra = selection(cursor, faint(colour, 0.14))
        style = extra.format
        style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        style.setUnderlineColor(colour)
        extra.format = style
        return extra
