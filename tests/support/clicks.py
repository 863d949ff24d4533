"""Using dialogs and tables as a person does."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialogButtonBox, QRadioButton

LEFT = Qt.MouseButton.LeftButton


def click(button):
    assert button.isVisible()
    on_its_box = isinstance(button, QCheckBox | QRadioButton)
    QTest.mouseClick(
        button, LEFT, pos=QPoint(7, button.height() // 2) if on_its_box else button.rect().center()
    )


def retype(field, text):
    assert field.isVisible()
    line = field.lineEdit() if isinstance(field, QComboBox) else field
    line.selectAll()
    QTest.keyClick(line, Qt.Key.Key_Backspace)
    QTest.keyClicks(line, text)


def pick(box, start):
    """Choose from a drop-down list the first item that starts so."""
    row = box.findText(start, Qt.MatchFlag.MatchStartsWith)
    assert row >= 0
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(row, 0))
    QTest.keyClick(box.view(), Qt.Key.Key_Return)


def ok_button(dialog):
    return dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)


def click_cell(table, row, column, double=False, inset=None, modifier=Qt.KeyboardModifier.NoModifier):
    box = table.visualRect(table.model().index(row, column))
    point = box.center() if inset is None else QPoint(box.left() + inset, box.center().y())
    assert table.viewport().rect().contains(point)
    QTest.mouseClick(table.viewport(), LEFT, modifier, point)
    if double:
        QTest.mouseDClick(table.viewport(), LEFT, pos=point)


def click_link(browser, text):
    cursor = browser.document().find(text)
    cursor.setPosition(cursor.selectionStart() + 1)
    browser.setTextCursor(cursor)
    QTest.mouseClick(browser.viewport(), LEFT, pos=browser.cursorRect(cursor).center())
