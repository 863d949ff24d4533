"""Find and replace, in two rows under the text."""

import re
from collections.abc import Callable, Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QToolButton, QWidget

from corewin_py.qt.features.editor.buffer import qt_length
from corewin_py.qt.features.editor.code_view import CodeView, selection
from corewin_py.qt.state.theme import Theme, faint
from corewin_py.qt.widgets.controls import button, field
from corewin_py.qt.widgets.plain import plain_label

_MAX_SHADED = 300


class FindBar(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._code: CodeView | None = None
        self.wanted = field("Find")
        self.replacement = field("Replace with")
        self.count = plain_label(role="muted")
        self.match_case = self._button("Match case", self._search_again, "format-letter-case", checkable=True)
        self.whole_words = self._button(
            "Whole words", self._search_again, "format-letter-matches", checkable=True
        )
        previous = self._button("Previous (Shift+F3)", lambda: self.find_next(backwards=True), "chevron-up")
        following = self._button("Next (F3)", self.find_next, "chevron-down")
        close = self._button("Close (Esc)", self.dismiss, "close")
        self.replace_one = button(QToolButton(), "Replace", self._replace_one, "Replace this one (Enter)")
        self.replace_all = button(QToolButton(), "Replace All", self._replace_all)
        grid = QGridLayout(self)
        grid.setContentsMargins(4, 3, 2, 0)
        grid.setSpacing(2)
        rows = (
            (self.wanted, self.count, self.match_case, self.whole_words, previous, following, close),
            (self.replacement, self.replace_one, self.replace_all),
        )
        for number, widgets in enumerate(rows):
            grid.addLayout(row := QHBoxLayout(), number, 0)
            for widget in widgets:
                row.addWidget(widget)
        self.setTabOrder(self.wanted, self.replacement)
        self.wanted.textChanged.connect(self._search_again)

    def attach(self, code: CodeView | None) -> None:
        if self._code:
            self._code.set_layer("found", ())
            self._code.buffer.edited.disconnect(self._show_matches)
        self._code = code
        if code:
            code.buffer.edited.connect(self._show_matches)
        self._show_matches()

    def open(self, replacing: bool) -> None:
        for widget in (self.replacement, self.replace_one, self.replace_all):
            widget.setVisible(replacing)
        self.show()
        chosen = self._code.textCursor().selectedText() if self._code else ""
        if chosen and "\u2029" not in chosen:
            self.wanted.setText(chosen)
        self.wanted.selectAll()
        self.wanted.setFocus()
        self._show_matches()

    def dismiss(self) -> None:
        if self._code:
            self._code.setFocus()
        self.hide()
        self._show_matches()

    def find_next(self, backwards: bool = False) -> None:
        if not self.wanted.text():
            self.open(replacing=False)
        elif self._code:
            cursor = self._code.textCursor()
            self._select(cursor.selectionStart() if backwards else cursor.selectionEnd(), backwards)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.focusWidget() is self.replacement:
            self._replace_one()
        else:
            self.find_next(backwards=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))

    def _button(self, text: str, act: Callable[[], None], icon: str, checkable: bool = False) -> QToolButton:
        made = button(QToolButton(), text, act, text)
        made.setCheckable(checkable)
        made.setIcon(self._theme.icon(f"mdi6.{icon}"))
        return made

    def _matches(self) -> Iterator[tuple[int, int]]:
        """The start and end of each match, as positions in the document."""
        if not self._code or not self.wanted.text():
            return
        pattern = re.escape(self.wanted.text())
        if self.whole_words.isChecked():
            pattern = rf"(?<!\w){pattern}(?!\w)"
        text, done, position = self._code.buffer.text, 0, 0
        for match in re.finditer(pattern, text, 0 if self.match_case.isChecked() else re.IGNORECASE):
            start = position + qt_length(text[done : match.start()])
            done, position = match.end(), start + qt_length(match[0])
            yield start, position

    def _cursor(self, code: CodeView, match: tuple[int, int]) -> QTextCursor:
        cursor = QTextCursor(code.document())
        cursor.setPosition(match[0])
        cursor.setPosition(match[1], QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _selected(self, code: CodeView) -> tuple[int, int]:
        return code.textCursor().selectionStart(), code.textCursor().selectionEnd()

    def _search_again(self) -> None:
        if self._code:
            self._select(self._selected(self._code)[0])

    def _select(self, position: int, backwards: bool = False) -> None:
        """Select the nearest match from a position, wrapping around the ends."""
        if self._code and (matches := list(self._matches())):
            passed = sum(start < position for start, _ in matches)
            self._code.setTextCursor(self._cursor(self._code, matches[(passed - backwards) % len(matches)]))
        self._show_matches()

    def _show_matches(self) -> None:
        if not (code := self._code):
            return
        matches = [] if self.isHidden() else list(self._matches())
        shade = faint(self._theme.colour("warning"), 0.3)
        code.set_layer(
            "found", [selection(self._cursor(code, each), shade) for each in matches[:_MAX_SHADED]]
        )
        at = f"{matches.index(self._selected(code)) + 1} of " if self._selected(code) in matches else ""
        self.count.setText(f" {at}{len(matches) or 'None'} " if self.wanted.text() else "")
        self.replace_one.setEnabled(bool(matches))
        self.replace_all.setEnabled(bool(matches))

    def _replace_one(self) -> None:
        if self._code and self._code.isReadOnly():
            return
        if self._code and self._selected(self._code) in self._matches():
            self._code.insertPlainText(self.replacement.text())
        self.find_next()

    def _replace_all(self) -> None:
        if self._code and self._code.isReadOnly():
            return
        if code := self._code:
            matches, whole = list(self._matches()), code.textCursor()
            whole.beginEditBlock()
            for match in reversed(matches):
                self._cursor(code, match).insertText(self.replacement.text())
            whole.endEditBlock()
            self.count.setText(f" {len(matches)} replaced ")
