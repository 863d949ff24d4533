"""Reading a table as the user sees it."""

from PySide6.QtCore import Qt


def column(table, title):
    """The text of each cell under a title, from top to bottom."""
    model = table.model()
    titles = [model.headerData(each, Qt.Orientation.Horizontal) for each in range(model.columnCount())]
    return [model.index(row, titles.index(title)).data() for row in range(model.rowCount())]
