"""Edits to whole lines. Each is one undo step."""

import re

from PySide6.QtGui import QTextBlock, QTextCursor

TAB = 8  # columns, as on the terminals where Redcode is laid out


def toggle_comment(cursor: QTextCursor) -> None:
    """Comment the selected lines out, or bring them back if all are comments."""
    lines = [block.text() for block in _blocks(cursor) if block.text().strip()]
    if all(line.lstrip().startswith(";") for line in lines):
        _edit_lines(cursor, r"; ?", "")
    else:
        _edit_lines(cursor, r"^(?=.*\S)", "; ")


def indent(cursor: QTextCursor, tabs: bool) -> None:
    """Go on to the next tab stop, or shift the selected lines."""
    if cursor.hasSelection():
        _edit_lines(cursor, r"^(?=.*\S)", "\t" if tabs else " " * TAB)
    else:
        column = len(cursor.block().text()[: cursor.positionInBlock()].expandtabs(TAB))
        cursor.insertText("\t" if tabs else " " * (TAB - column % TAB))


def unindent(cursor: QTextCursor) -> None:
    _edit_lines(cursor, rf"^(\t| {{1,{TAB}}})", "")


def new_line(cursor: QTextCursor) -> None:
    """Start a line that is indented as this one is."""
    before = cursor.block().text()[: cursor.positionInBlock()]
    cursor.insertText("\n" + before[: len(before) - len(before.lstrip(" \t"))])


def _blocks(cursor: QTextCursor) -> list[QTextBlock]:
    blocks = [cursor.document().findBlock(cursor.selectionStart())]
    while (block := blocks[-1].next()).isValid() and block.position() < cursor.selectionEnd():
        blocks.append(block)
    return blocks


def _edit_lines(cursor: QTextCursor, pattern: str, new: str) -> None:
    cursor.beginEditBlock()
    for block in _blocks(cursor):
        if match := re.search(pattern, block.text()):
            place = QTextCursor(block)
            place.setPosition(block.position() + match.start())
            place.setPosition(block.position() + match.end(), QTextCursor.MoveMode.KeepAnchor)
            place.insertText(new)
    cursor.endEditBlock()
