"""Collects one assembly's diagnostics."""

import re
from dataclasses import replace

from corewin_py.redcode.diagnostics import Diagnostic, Severity
from corewin_py.redcode.expressions.tokens import Token
from corewin_py.redcode.limits import MAX_ERRORS, MAX_WARNINGS

_DIGITS = re.compile("[0-9]+")


class FatalError(Exception):
    """Assembly cannot go on. The reason is already in the report."""


class StatementError(Exception):
    """One statement cannot be assembled."""

    def __init__(self, token: Token, message: str) -> None:
        super().__init__(message)
        self.token = token
        self.message = message


class Report:
    """The diagnostics found so far, without duplicates: a loop or an EQU may repeat a mistake."""

    def __init__(self) -> None:
        self.rows: range | None = None  # the line numbers of the statement being assembled
        self.errors = self._warnings = 0
        self.depends_on_rules = False  # whether other rules might remove an error
        self._found: dict[tuple[int, int, str], Diagnostic] = {}
        self._remedies: dict[tuple[int, int], str] = {}

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return sorted(self._found.values(), key=lambda each: (each.line, each.column))

    def error(self, token: Token, message: str) -> None:
        self.errors += self._add(token, message, "error")
        if self.errors == MAX_ERRORS:
            raise self.fatal(token, f"stopped after {MAX_ERRORS:,} errors")

    def rules_error(self, token: Token, message: str, remedy: str = "") -> None:
        """An error that other rules might remove. `remedy` is shown if no preset removes it."""
        if remedy:
            self._remedies[token.line, token.column] = remedy
        self.depends_on_rules = True
        self.error(token, message)

    def with_remedy(self, diagnostic: Diagnostic) -> Diagnostic:
        remedy = self._remedies.get((diagnostic.line, diagnostic.column))
        if remedy is None or diagnostic.severity != "error":
            return diagnostic
        return replace(diagnostic, message=f"{diagnostic.message}; {remedy}")

    def warning(self, token: Token, message: str) -> None:
        if self._warnings < MAX_WARNINGS:
            self._warnings += self._add(token, message, "warning")
            if self._warnings == MAX_WARNINGS:
                self._add(token, f"only the first {MAX_WARNINGS:,} warnings are listed", "warning")

    def fatal(self, token: Token, message: str) -> FatalError:
        """Record an error, and return the exception that ends the assembly."""
        self.rows = None
        self.errors += self._add(token, message, "error")
        return FatalError()

    def warning_elsewhere(self, token: Token, message: str) -> None:
        """A warning about a place other than the line being assembled."""
        rows, self.rows = self.rows, None
        self.warning(token, message)
        self.rows = rows

    def _add(self, token: Token, message: str, severity: Severity) -> bool:
        # A FOR's counter changes the numbers in a warning on each pass.
        key = (token.line, token.column, message if severity == "error" else _DIGITS.sub("0", message))
        if key in self._found:
            return False
        if self.rows and token.line not in self.rows:
            message += f" (in an EQU used on line {self.rows.start})"
        self._found[key] = Diagnostic(token.line, token.column, message, severity, token.length)
        return True
