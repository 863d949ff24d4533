"""The Check panel: my warrior's findings, parts, probes, self-damage and imps."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QListWidget, QListWidgetItem, QTabWidget, QVBoxLayout, QWidget

from corewin_py.qt.features.check.picture import CoveragePicture
from corewin_py.qt.session import Session
from corewin_py.qt.widgets.controls import stack
from corewin_py.qt.widgets.plain import ElidedLabel
from corewin_py.qt.widgets.tables import ColumnTable
from corewin_py.tuning.check import report
from corewin_py.tuning.check.model import Case, Check

_TITLES = "Findings", "Parts", "Probes", "Self-damage", "Imps"


class CheckPanel(QWidget):
    """Every row opens its case in the debugger. `show_empty` is that of the dock."""

    def __init__(self, session: Session, show_empty: Callable[[str | None], None]) -> None:
        super().__init__()
        self._session, self._show_empty = session, show_empty
        self.check: Check | None = None
        self.headline, self.fate, self.coverage = _label(2), _label(1, "muted"), _label(2)
        self.note = _label(1, "error")
        self.findings = QListWidget()
        self.findings.setWordWrap(True)
        self.findings.setSpacing(2)
        self.findings.setAccessibleName("Findings")
        self.findings.setFrameShape(QFrame.Shape.NoFrame)
        self.findings.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.parts, self.probes, self.damage, self.rings = (
            ColumnTable[Any](title, session.theme, lambda row: row) for title in _TITLES[1:]
        )
        self.picture = CoveragePicture(session.theme)
        probes = stack(self.coverage, self.picture, self.probes, main=self.probes)
        self.tabs = QTabWidget(documentMode=True)
        for page, title in zip(
            (self.findings, self.parts, probes, self.damage, self.rings), _TITLES, strict=True
        ):
            self.tabs.addTab(page, title)
        hint = _label(1, "muted")
        hint.setText("Double-click a row to see it in the debugger.")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(stack(self.note, self.headline, self.fate, self.tabs, hint, main=self.tabs))
        self.setFocusProxy(self.tabs)

        self.findings.itemActivated.connect(lambda item: self._open_finding(self.findings.row(item)))
        self.parts.opened.connect(self._open_part)
        self.probes.opened.connect(self._open_probe)
        self.damage.opened.connect(
            lambda item: self._open(self.damage.rows[item].case, self.damage.rows[item].by_line)
        )
        self.rings.opened.connect(lambda item: self._open(self.rings.rows[item].case, 0))
        self.probes.picked.connect(self._draw)
        self.picture.picked.connect(self._pick_probe)
        self.picture.opened.connect(self._open_probe)
        for signal in (session.checks.changed, session.battle.changed, session.selection.warrior_changed):
            signal.connect(self._follow)
        session.documents.edited.connect(self._follow)
        session.documents.current_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        paths = self._session.battle.paths[self._session.selection.warrior :]
        result = self._session.checks.results.get(paths[0]) if paths else None
        if isinstance(result, Check):
            self._show_empty(None)
            if result is not self.check:
                self._show(result)
            self._note_other_text(paths[0], result)
        elif not paths:
            self._show_empty("Add a warrior. It is run alone, to find its parts and its own bugs.")
        else:
            self._show_empty(
                "Checking…" if result is None else f"This warrior could not be checked: {result}"
            )

    def _note_other_text(self, path: Path, check: Check) -> None:
        """Say so if the check could be taken for one of the text in the editor, but is not."""
        documents, battle, note = self._session.documents, self._session.battle, ""
        if (caret := documents.caret()) and caret.path not in (*battle.paths, *battle.own.paths):
            note = f"To check {caret.path.name}, add it to the battle."
        elif caret and caret.path == path:
            with suppress(OSError):
                note = "Edited since this check. Reload to check it." * (
                    documents.text(path) != check.warrior.source
                )
        self.note.setText(note)
        self.note.setVisible(bool(note))

    def _show(self, check: Check) -> None:
        self.check = check
        self.headline.setText(report.headline(check))
        self.fate.setText(report.fate(check) + " No findings." * (not check.findings))
        self.findings.clear()
        icon = self._session.theme.icon("mdi6.alert", "warning")
        for finding in check.findings:
            self.findings.addItem(QListWidgetItem(icon, f"Line {finding.line}: {finding.message}"))
        self.parts.show_rows(report.PART_COLUMNS, check.anatomy.parts)
        self.probes.show_rows(
            report.probe_columns(check), check.probes, lambda _, row: "error" if row.is_faulty else None
        )
        self.damage.show_rows(report.DAMAGE_COLUMNS, check.self_damage)
        self.rings.show_rows(report.RING_COLUMNS, check.rings)
        self.coverage.setText(report.coverage(check))
        self.picture.setVisible(bool(check.distances))
        self._draw()

        rows = check.findings, check.anatomy.parts, check.probes, check.self_damage, check.rings
        wanted = self.tabs.currentIndex()
        for index, each in enumerate(rows):
            self.tabs.setTabVisible(index, bool(each))
        self.tabs.setTabText(0, f"{_TITLES[0]} ({len(check.findings):,})")
        self.tabs.setCurrentIndex(wanted if rows[wanted] else 0 if check.findings else 1)

    def _draw(self) -> None:
        if self.check:
            self.picture.show_probes(self.check, self.probes.chosen)

    def _pick_probe(self, item: int) -> None:
        self.probes.selectRow(self.probes.order.tolist().index(item))

    def _open_finding(self, item: int) -> None:
        if self.check:
            self._open(self.check.findings[item].case, self.check.findings[item].line)

    def _open_probe(self, item: int) -> None:
        self._open(self.probes.rows[item].case, self.probes.rows[item].line)

    def _open_part(self, item: int) -> None:
        """At its first turn. One that never runs alone is only shown in the source."""
        if self.check and (start := self.check.starts[item]):
            self._open(start, 0)
        else:
            self._session.selection.show_source.emit(
                self._session.selection.warrior, self.parts.rows[item].lines[0]
            )

    def _open(self, case: Case, line: int) -> None:
        self._session.checks.case_wanted.emit(self.check, case, line)


def _label(lines: int, role: str | None = None) -> QLabel:
    label = ElidedLabel(lines=lines, role=role)
    label.setContentsMargins(8, 2, 8, 2)
    return label
