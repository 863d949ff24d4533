"""The checks of the battle's warriors, for the Check panel, the editor and Problems."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from corewin_py.redcode.diagnostics import Diagnostic
from corewin_py.redcode.editing.lines import follow_lines

if TYPE_CHECKING:
    from corewin_py.tuning.check.model import Check, Finding


class Checks(QObject):
    """Each source's check, of the text last loaded or scored, or why it could not be checked."""

    changed = Signal()
    scored = Signal(object, object, object)  # a source's path, its Warrior as it played, and the Rules
    case_wanted = Signal(object, object, int)  # a Check, the Case to open in the debugger, and its line

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.results: Mapping[Path, Check | str] = {}

    def set_results(self, results: Mapping[Path, Check | str]) -> None:
        self.results = results
        self.changed.emit()

    def check(self, path: Path) -> Check | None:
        result = self.results.get(path)
        return None if isinstance(result, str) else result

    def warnings(self, path: Path, text: str | None = None) -> dict[Diagnostic, Finding]:
        """A source's findings as warnings. In an edited `text`, each follows its line, if unchanged."""
        check = self.check(path)
        if check is None or not check.findings:
            return {}
        source = check.warrior.source
        text = source if text is None else text
        now, old, new = follow_lines(source, text), source.split("\n"), text.split("\n")
        return {
            replace(warning, line=now[warning.line]): finding
            for warning, finding in check.warnings().items()
            if warning.line in now and old[warning.line - 1] == new[now[warning.line] - 1]
        }

    def open(self, path: Path, finding: Finding) -> None:
        self.case_wanted.emit(self.check(path), finding.case, finding.line)
