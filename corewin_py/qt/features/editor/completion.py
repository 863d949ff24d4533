"""Completion of opcodes, modifiers, labels and directives."""

import re
from collections.abc import Callable, Iterable

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QAbstractItemView, QCompleter, QPlainTextEdit

from corewin_py.redcode.dialect import words
from corewin_py.redcode.editing.spans import LONGEST_LINE, spans
from corewin_py.redcode.rules import Rules

_WORD_END = re.compile(r"(?<![A-Za-z0-9_])(?:[A-Za-z_][A-Za-z0-9_]*)?$")
_AFTER_DOT = re.compile(r"^[^;]*[A-Za-z]\.$")
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_AUTOMATIC_LETTERS = 2  # typed before the list opens by itself


def candidates(before: str, rules: Rules, names: Iterable[str]) -> tuple[str, list[str]]:
    """The unfinished word at the end of `before`, and what it can become."""
    match = _WORD_END.search(before) if len(before) < LONGEST_LINE else None
    if match is None:
        return "", []
    typed, lead, known = match[0], before[: match.start()], words(rules)
    kinds = {span.kind for span in spans(lead, rules)}

    def as_typed(reserved: Iterable[str]) -> list[str]:
        return [word if (typed or lead[-4:]).isupper() else word.lower() for word in sorted(reserved)]

    if lead.strip() == ";":
        choices = sorted(known.directives) if lead.endswith(";") else []
    elif "comment" in kinds:
        choices = sorted(known.constants) if re.match(r"\s*;\s*assert\b", lead, re.IGNORECASE) else []
    elif lead.endswith("."):
        choices = as_typed(known.modifiers)
    elif kinds & {"opcode", "pseudo_op"}:
        choices = [*sorted(names), *sorted(known.constants)]
    else:
        choices = as_typed((*known.opcodes, *known.pseudo_ops))
    return typed, [word for word in choices if word.lower().startswith(typed.lower())]


class Completion(QCompleter):
    """The list of completions. When it opens automatically nothing is selected, so Enter ends the line."""

    def __init__(self, edit: QPlainTextEdit, find: Callable[[str], tuple[str, list[str]]]) -> None:
        super().__init__(edit)
        self._edit, self._find = edit, find
        self._typed = ""
        self._words = QStringListModel(self)
        self.setModel(self._words)
        self.setWidget(edit)
        self.activated[str].connect(self._insert)  # type: ignore[index]

    @property
    def _list(self) -> QAbstractItemView:
        popup = self.popup()
        assert popup is not None
        return popup

    def show_list(self, requested: bool = True) -> None:
        cursor = self._edit.textCursor()
        cursor.clearSelection()
        cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock, QTextCursor.MoveMode.KeepAnchor)
        before = cursor.selectedText()
        self._typed, choices = self._find(before)
        # At the margin a word is most often a new label.
        wanted = self._list.isVisible() or (len(self._typed) >= _AUTOMATIC_LETTERS and before != self._typed)
        incomplete = wanted and self._typed and self._typed not in choices
        if not choices or not (requested or incomplete or _AFTER_DOT.search(before)):
            self._list.hide()
            return
        self._words.setStringList(choices)
        self._list.setFont(self._edit.font())
        self._list.setAccessibleName("Completions")
        place = self._edit.cursorRect().translated(self._edit.viewport().pos())
        place.translate(-self._edit.fontMetrics().horizontalAdvance(self._typed), 0)
        place.setWidth(
            self._list.sizeHintForColumn(0) + 3 * self._list.verticalScrollBar().sizeHint().width()
        )
        self.complete(place)
        self._list.setCurrentIndex(self.completionModel().index(0 if requested else -1, 0))

    def handle_key(self, event: QKeyEvent) -> bool:
        """Let the open list act on a key, and return whether it did."""
        if not self._list.isVisible() or event.key() not in (*_ENTER, Qt.Key.Key_Tab, Qt.Key.Key_Escape):
            return False
        chosen = self._list.currentIndex().data()
        self._list.hide()
        if event.key() == Qt.Key.Key_Tab or (event.key() in _ENTER and chosen):
            self._insert(chosen or self._words.stringList()[0])
        return bool(chosen) or event.key() not in _ENTER

    def update_after_key(self, event: QKeyEvent) -> None:
        """Open, update or close the list after a key has changed the text."""
        deleted = event.key() == Qt.Key.Key_Backspace and self._list.isVisible()
        if deleted or re.fullmatch(r"[\w.]+", event.text()):
            self.show_list(requested=False)
        elif event.key() not in (Qt.Key.Key_Shift, Qt.Key.Key_Control):
            self._list.hide()

    def _insert(self, word: str) -> None:
        cursor = self._edit.textCursor()
        cursor.setPosition(cursor.position() - len(self._typed), QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(word)
        self._edit.setTextCursor(cursor)
