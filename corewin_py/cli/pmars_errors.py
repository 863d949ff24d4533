"""Errors in pMARS's words, which hill scripts look for to tell that a warrior is broken."""

import sys

from corewin_py.base.wording import terminal_text
from corewin_py.redcode.diagnostics import AssemblyError

_LONGEST_QUOTE = 255


def print_pmars_errors(error: AssemblyError | OSError, name: str, text: str) -> None:
    """Print to stderr a line that starts with `Error` for each error, then `Number of errors: N`."""
    if isinstance(error, AssemblyError):
        rows = text.split("\n")
        errors = [
            (f"Error in line {each.line}: '{rows[each.line - 1][:_LONGEST_QUOTE]}'", each.message)
            for each in error.diagnostics
        ]
    else:
        errors = [("Error:", f"Unable to open file '{name}'")]
    report = "".join(f"{heading}\n        {message}\n" for heading, message in errors)
    report += f"\nSource: filename '{name}'\nNumber of errors: {len(errors)}\n"
    print(terminal_text(report), file=sys.stderr)
