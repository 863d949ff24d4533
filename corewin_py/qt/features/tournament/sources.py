"""A list of warriors' files, folders and archives, for the set-up dialog."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import (
    QFileDialog,
    QGroupBox,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QVBoxLayout,
)

from corewin_py.qt.runtime.jobs import Job, Jobs
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.opponents_menu import COLLECTION_FILTER, source_label
from corewin_py.qt.widgets.plain import menu_text, tooltip
from corewin_py.redcode.collection import collect
from corewin_py.redcode.library import bundled_paths
from corewin_py.tournament.entrants import bundled_folder


class SourceList(QGroupBox):
    """A titled list of `paths`, with buttons to add and remove them."""

    changed = Signal()

    def __init__(self, theme: Theme, jobs: Jobs, in_battle: Sequence[Path]) -> None:
        super().__init__()
        self.paths: tuple[Path, ...] = ()
        self._theme, self._jobs = theme, jobs
        self.list = QListWidget()
        self.list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAcceptDrops(True)
        files, folder, known, self.remove = buttons = [
            _button(text, tip)
            for text, tip in (
                ("Files…", "Add warriors' files or archives; they can also be dropped here"),
                ("Folder…", "Add every warrior in a folder"),
                ("More", "Add a warrior from the battle, or a bundled one"),
                ("Remove", "Take the selected ones off the list (Del)"),
            )
        ]
        known.setMenu(self._known_menu(in_battle))
        files.clicked.connect(self._add_files)
        folder.clicked.connect(self._add_folder)
        self.remove.clicked.connect(self._remove)
        delete = QAction(self.list, shortcut=QKeySequence(QKeySequence.StandardKey.Delete))
        delete.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        delete.triggered.connect(self._remove)
        self.list.addAction(delete)
        self.list.itemSelectionChanged.connect(
            lambda: self.remove.setEnabled(bool(self.list.selectedItems()))
        )
        row = QHBoxLayout()
        layout = QVBoxLayout(self)
        layout.addWidget(self.list)
        layout.addLayout(row)
        for button in buttons:
            row.addWidget(button)

    def rename(self, title: str) -> None:
        self.setTitle(title)
        self.list.setAccessibleName(title)

    def set_paths(self, paths: Iterable[Path]) -> None:
        self.paths = tuple(paths)
        self.list.clear()
        for path in self.paths:
            icon = self._theme.icon("mdi6.folder-outline" if path.is_dir() else "mdi6.file-outline")
            item = QListWidgetItem(icon, source_label([path]), self.list)
            item.setToolTip(tooltip(str(path)))
        self.remove.setEnabled(False)
        self._jobs.start(partial(_labels, self.paths), self._relabel, key=self)
        self.changed.emit()

    def add(self, paths: Iterable[Path]) -> None:
        """Add files or folders. They replace the bundled warriors, if the list has nothing else."""
        if paths := list(paths):
            self.set_paths([*(() if self.paths == (bundled_folder(),) else self.paths), *paths])

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.add(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())

    def _relabel(self, labels: list[str]) -> None:
        for row, label in enumerate(labels):
            self.list.item(row).setText(label)

    def _known_menu(self, in_battle: Sequence[Path]) -> QMenu:
        menu = QMenu(self)
        for path in in_battle:
            menu.addAction(menu_text(path.name), partial(self.add, [path]))
        menu.addSeparator()
        menu.addAction("All the Bundled Warriors", lambda: self.add([bundled_folder()]))
        bundled = menu.addMenu("Bundled")
        for name, path in bundled_paths().items():
            bundled.addAction(name, partial(self.add, [path]))
        return menu

    def _folder(self) -> str:
        return next((str(path.parent) for path in reversed(self.paths) if path != bundled_folder()), "")

    def _add_files(self) -> None:
        self.add(
            map(
                Path, QFileDialog.getOpenFileNames(self, "Add Warriors", self._folder(), COLLECTION_FILTER)[0]
            )
        )

    def _add_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Add a Folder of Warriors", self._folder()):
            self.add([Path(folder)])

    def _remove(self) -> None:
        gone = {index.row() for index in self.list.selectedIndexes()}
        self.set_paths(path for row, path in enumerate(self.paths) if row not in gone)


def _labels(paths: Sequence[Path], job: Job) -> list[str]:
    """Each one's label with its number of warriors. This is a job, since an archive takes time to read."""
    labels = []
    for path in paths:
        job.check()
        try:
            labels.append(source_label([path], len(collect([path]).sources)))
        except OSError:  # The dialog says why.
            labels.append(source_label([path]))
    return labels


def _button(text: str, tip: str) -> QPushButton:
    button = QPushButton(text, autoDefault=False)
    button.setToolTip(tip)
    return button
