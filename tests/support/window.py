"""Using the window as a person does."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QListView, QPushButton

LEFT = Qt.MouseButton.LeftButton
# Lives for ever, and is no imp.
SITTER = ";name Sitter\njmp 0\n"
# Dies on its third instruction.
DOOMED = ";name Doomed\nnop 0\nnop 0\ndat 0\n"


def press(window, keys):
    """Type a shortcut, such as "Shift+F11", wherever the focus is."""
    if not window.isActiveWindow():
        window.activateWindow()
        assert QTest.qWaitForWindowActive(window)
    QTest.keySequence(QApplication.focusWidget() or window, keys)


def click(widget):
    assert widget.isVisible() and widget.isEnabled()
    QTest.mouseClick(widget, LEFT)


def banner_button(window, label):
    (button,) = (b for b in window.banner.findChildren(QPushButton) if b.text() == label and b.isVisible())
    return button


def on_dialog(respond):
    """Have `respond(dialog)` deal with the next modal dialog. Returns a list that then holds its result."""
    results = []
    timer = QTimer(QApplication.instance(), interval=5)

    def look():
        if dialog := QApplication.activeModalWidget():
            timer.stop()
            timer.deleteLater()
            try:
                results.append(respond(dialog))
            except BaseException:
                QDialog.reject(dialog)
                raise

    timer.timeout.connect(look)
    timer.start()
    return results


def answer_with(button):
    """Click a standard button in the next message box. The list that is returned gets the box's text."""

    def respond(box):
        text = box.text()
        box.button(button).click()
        return text

    return on_dialog(respond)


def type_file_name(dialog, name):
    """Replace the name that a file dialog offers."""
    # Until the field has the focus, Qt leaves the offered file selected, and prefers it to the text.
    dialog.findChild(QListView, "listView").clearSelection()
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(name))


def accept_file_dialog(dialog):
    """Accept the name. If it is refused, cancel, so that the test fails instead of waiting for ever."""
    dialog.accept()
    if dialog.isVisible():
        dialog.reject()


def choose_files(*paths):
    """Type these names into the next file dialog."""

    def respond(dialog):
        dialog.setDirectory(str(paths[0].parent))
        type_file_name(dialog, paths[0].name if len(paths) == 1 else " ".join(f'"{p.name}"' for p in paths))
        accept_file_dialog(dialog)

    return on_dialog(respond)
