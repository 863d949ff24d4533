"""The assembler's errors and warnings."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import terminal_text

Severity = Literal["error", "warning"]


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """A message about `length` characters of the user's own text. Lines and columns count from 1."""

    line: int
    column: int
    message: str
    severity: Severity = "error"
    length: int = 1
    preset: str | None = None  # a preset under which the source assembles without this problem

    def text(self, path: Path | str | None = None) -> str:
        """`file:line:column: error: message`, safe to print."""
        place = f"{self.line}:{self.column}" if path is None else f"{path}:{self.line}:{self.column}"
        return terminal_text(f"{place}: {self.severity}: {self.message}")

    def __str__(self) -> str:
        return self.text()


class AssemblyError(Refusal):
    """A source did not assemble. `diagnostics` holds the errors, and `warnings` the warnings."""

    def __init__(
        self, diagnostics: Iterable[Diagnostic], path: Path | None = None, warnings: Iterable[Diagnostic] = ()
    ) -> None:
        self.diagnostics = tuple(diagnostics)
        self.path = path
        self.warnings = tuple(warnings)
        super().__init__(self.diagnostics, path, self.warnings)

    @property
    def preset(self) -> str | None:
        """A preset under which the source would assemble, if one is known."""
        return next((each.preset for each in self.diagnostics if each.preset), None)

    def __str__(self) -> str:
        return "\n".join(diagnostic.text(self.path) for diagnostic in self.diagnostics)
