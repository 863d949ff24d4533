"""Rewrites a template for another optimiser so that it uses `;tune`."""

from corewin_py.redcode.assembler.stages import run_stages
from corewin_py.redcode.files import split_lines
from corewin_py.redcode.rules import Rules


def convert_markers(text: str, rules: Rules) -> str:
    """The text with each marker replaced as its error advises. Everything else is kept."""
    # A marker in a FOR's count hides those in its body, so this repeats until there are none.
    while markers := (assembly := run_stages(text, rules, 2, 1)).names.markers.found:
        rows = split_lines(text.replace("\0", ""))  # The assembler's columns leave out NULs.
        new_equs: list[str] = []
        for _, marker in sorted(markers.items(), reverse=True):
            row = rows[marker.line - 1]
            new = marker.name if marker.is_new else marker.tuned_value
            before, after = row[: marker.start], row[marker.end :]
            rows[marker.line - 1] = before + " " * before[-1:].isalpha() + new + after
            if marker.is_new:
                new_equs.insert(0, f"{marker.name:7} equ     {marker.tuned_value}\n")
        # Above all the code, a new EQU cannot capture a label or land in a FOR.
        first = next((line.rows.start for line in assembly.source.lines() if not line.directive), 1)
        rows[first - 1 : first - 1] = new_equs
        text = "".join(rows)
    return text
