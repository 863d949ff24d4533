"""Explains the `!`, `!%100` and `!(4..100)` with which other optimisers mark a constant."""

import re
from collections.abc import Mapping

from corewin_py.redcode.assembler.report import StatementError
from corewin_py.redcode.expressions.tokens import Tokens

# In Redcode `!` means "not", so these are the forms in which no value follows it. `!=` is a comparison.
_MARKER = re.compile(r"!(?:\((?P<low>[^.()]+)\.\.(?P<high>[^.()]+)\)|%(?P<modulus>\w+)|(?=[*/%)\],]|$))")
_LONGEST_MARKER = 20  # in tokens
_MAX_CHECKED = 100  # of the `!` in one expression


def refuse_optimiser_marker(tokens: Tokens, equs: Mapping[int, tuple[str, str]]) -> None:
    """Raise StatementError if an expression holds a marker. The message shows the `;tune` form.

    `equs` has, by line number, the name and text of each EQU that starts with `!`.
    """
    for at in [at for at, text in enumerate(tokens.texts) if text == "!"][:_MAX_CHECKED]:
        token, text = tokens[at], "".join(tokens.texts[at : at + _LONGEST_MARKER])
        name, equ_text = equs.get(token.line, ("STEP", ""))
        if equ_text == "!" and text.startswith(("!+", "!-")):
            text = "!"  # `step+1` with `step equ !` is not meant as "not +1".
        if marker := _MARKER.match(text):
            raise StatementError(
                token,
                f"'{marker[0]}' marks a constant for another optimiser; "
                f"write '{name} equ {_tuned_value(marker)}' instead",
            )


def _tuned_value(marker: re.Match[str]) -> str:
    if marker["low"]:
        return f"{marker['low']} ;tune {marker['low']}..{marker['high']}"
    if modulus := marker["modulus"]:
        return f"1 ;tune 0..{int(modulus) - 1 if modulus.isdigit() and len(modulus) < 10 else modulus + '-1'}"
    return "1 ;tune"
