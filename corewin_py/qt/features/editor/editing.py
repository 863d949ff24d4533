"""Edits to whole lines. Each is one undo step."""

import re
from collections.abc import Container

from PySide6.QtGui import QTextBlock, QTextCursor

from corewin_py.redcode.editing.spans import spans
from corewin_py.redcode.rules import Rules

_STATEMENTS = ("opcode", "pseudo_op")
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


def new_line(cursor: QTextCursor, rules: Rules) -> None:
    """Start a line with the caret under this line's opcode, or else indented as this line is."""
    before = cursor.block().text()[: cursor.positionInBlock()]
    opcode = next((span for span in spans(before, rules) if span.kind in _STATEMENTS), None)
    margin = before[: opcode.start] if opcode else before[: len(before) - len(before.lstrip(" \t"))]
    if re.fullmatch(r"\w+:?\s+", before) and not (opcode or cursor.hasSelection()):
        # A label on a line of its own, and the blanks that `outdent_label` put after it.
        margin = before
        cursor.setPosition(cursor.block().position() + len(before.rstrip()), QTextCursor.MoveMode.KeepAnchor)
    width = len(margin.expandtabs(TAB))
    cursor.insertText("\n" + ("\t" * (width // TAB) + " " * (width % TAB) if "\t" in margin else " " * width))


def outdent_label(cursor: QTextCursor, rules: Rules, macros: Container[str]) -> bool:
    """If the line so far is an indented label, move it to column 1 and the caret back to the indentation.

    Returns whether it did. An EQU's name is among `macros`, and may stand for an instruction.
    """
    text, typed = cursor.block().text(), cursor.positionInBlock()
    match = re.fullmatch(r"([ \t]+)(\w+)(:?)", text[:typed])
    if cursor.hasSelection() or not match or match[2] in macros:
        return False
    if next(spans(match[2], rules)).kind != "label":
        return False
    label, width = match[2] + match[3], len(match[1].expandtabs(TAB))
    gap = (
        "\t" * max(1, width // TAB - len(label) // TAB)
        if "\t" in match[1]
        else " " * max(1, width - len(label))
    )
    cursor.setPosition(cursor.block().position(), QTextCursor.MoveMode.KeepAnchor)
    cursor.insertText(label + gap)
    return True


def replace_lines(cursor: QTextCursor, text: str) -> None:
    """Change the document to a text with as many lines. Going line by line keeps the caret on its line."""
    cursor.beginEditBlock()
    for number, line in enumerate(text.split("\n")):
        block = cursor.document().findBlockByNumber(number)
        if block.text() != line:
            place = QTextCursor(block)
            place.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
            place.insertText(line)
    cursor.endEditBlock()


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
