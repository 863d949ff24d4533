"""Explains the `!`, `!%100` and `!(4..100)` with which other optimisers mark a constant."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from corewin_py.redcode.report import Fault
from corewin_py.redcode.tokens import Tokens

if TYPE_CHECKING:
    from corewin_py.redcode.names import Equ

# In Redcode `!` means "not", so these are the forms in which no value follows it. `!=` is a comparison.
_MARKER = re.compile(r"!(?:\((?P<low>[^.()]+)\.\.(?P<high>[^.()]+)\)|%(?P<modulus>\w+)|(?=[*/%)\],]|$))")
_LONGEST_MARKER = 20  # in tokens
_MOST_CHECKED = 100  # of the `!` in one expression


def refuse_optimiser_marker(tokens: Tokens, equs: Mapping[str, "Equ"]) -> None:
    """Raise Fault if an expression holds a marker. The message shows the same constant with `;tune`."""
    for at in [at for at, text in enumerate(tokens.texts) if text == "!"][:_MOST_CHECKED]:
        token, text = tokens[at], "".join(tokens.texts[at : at + _LONGEST_MARKER])
        name = next((name for name, equ in equs.items() if equ.token.line == token.line), None)
        if name and equs[name].lines[0].text == "!" and text.startswith(("!+", "!-")):
            text = "!"  # `step+1` with `step equ !` is not meant as "not +1".
        if marker := _MARKER.match(text):
            raise Fault(
                token,
                f"'{marker[0]}' marks a constant for another optimiser; "
                f"write '{name or 'STEP'} equ {_tuned_value(marker)}' instead",
            )


def _tuned_value(marker: re.Match[str]) -> str:
    if marker["low"]:
        return f"{marker['low']} ;tune {marker['low']}..{marker['high']}"
    if modulus := marker["modulus"]:
        return f"1 ;tune 0..{int(modulus) - 1 if modulus.isdigit() and len(modulus) < 10 else modulus + '-1'}"
    return "1 ;tune"
