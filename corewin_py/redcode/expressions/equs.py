"""Replaces EQU names in an expression that the user typed, as the assembler would."""

import re
from collections.abc import Mapping

from corewin_py.base.wording import quoted
from corewin_py.redcode.expressions.postfix import ExpressionError
from corewin_py.redcode.expressions.tokens import START
from corewin_py.redcode.limits import MAX_NESTING

# `$ff` is a hexadecimal number, not the name `ff`.
_NAME = re.compile(r"(?<![\w$])[A-Za-z_]\w*", re.ASCII)
_MAX_EXPANDED_LENGTH = 100_000


def expand_equs(text: str, equs: Mapping[str, str]) -> str:
    """`text` with each name in `equs` replaced by its text, repeatedly. Raises ExpressionError.

    As in a source, no brackets are added: with `k equ 1+2`, `k*3` becomes `1+2*3`.
    """
    room = _MAX_EXPANDED_LENGTH

    def expand(text: str, inside: tuple[str, ...]) -> str:
        def replace(match: re.Match[str]) -> str:
            nonlocal room
            if (name := match[0]) not in equs:
                return name
            if name in inside:
                raise ExpressionError(f"the EQU {quoted(name)} refers to itself", START)
            room -= len(equs[name]) + 1
            if room < 0 or len(inside) == MAX_NESTING:
                raise ExpressionError(f"the EQU {quoted((*inside, name)[0])} is too large to expand", START)
            return expand(equs[name], (*inside, name))

        return _NAME.sub(replace, text)

    return expand(text, ())
