"""The ranges of values that `;tune` and `--tune` take."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain
from types import MappingProxyType

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import quoted
from corewin_py.redcode.expressions.evaluation import evaluate_text
from corewin_py.redcode.expressions.postfix import ExpressionError
from corewin_py.redcode.limits import MAX_CORE_SIZE
from corewin_py.redcode.rules import Rules

_EXAMPLES = "a range is written 4..100, 4..100 by 2, or 2667, 1143, 889"
_COMMA = re.compile(r",(?![^[]*\])")  # not one inside a vector
_BY = re.compile(r"(?<![A-Za-z_])by(?![A-Za-z_])", re.IGNORECASE)
_MAX_LISTED = 1_000_000


class TuneError(Refusal):
    """A range or the name of a constant is not valid. The message says why."""


def parse_range(text: str, rules: Rules, names: Mapping[str, int] = MappingProxyType({})) -> Sequence[int]:
    """The distinct values of `LOW..HIGH [by STEP]`, or of a list of values and ranges; no text means any.

    A single range gives a `range`, and a list a tuple. Each number may be an expression of the predefined
    constants and `names`. Raises TuneError.
    """
    if not text.strip():
        return range(rules.core_size)
    parts = [_part(part, rules, {**rules.constants(), **names}) for part in _COMMA.split(text)]
    if len(parts) == 1:
        return parts[0]
    if sum(map(len, parts)) > _MAX_LISTED:
        raise TuneError(f"a list may hold at most {_MAX_LISTED:,} values; use a single range")
    return tuple(dict.fromkeys(chain(*parts)))


def _part(text: str, rules: Rules, names: Mapping[str, int]) -> range:
    def number(expression: str) -> int:
        if not expression.strip():
            raise TuneError(f"a number is missing; {_EXAMPLES}")
        try:
            value = evaluate_text(expression, names, rules.shape)
        except ExpressionError as error:
            raise TuneError(f"cannot read {quoted(expression.strip())}: {error}; {_EXAMPLES}") from None
        if abs(value) > MAX_CORE_SIZE:
            raise TuneError(f"{value:,} is too large: the limit is {MAX_CORE_SIZE:,}")
        return value

    bounds, *by = _BY.split(text, maxsplit=1)
    first, dots, last = bounds.partition("..")
    if by and not dots:
        raise TuneError(f"'by' must follow LOW..HIGH; {_EXAMPLES}")
    low, high, step = number(first), number(last if dots else first), number(by[0]) if by else 1
    if low > high:
        raise TuneError(f"the range {low}..{high} is empty: put the smaller number first")
    if step < 1:
        raise TuneError(f"the number after 'by' must be 1 or more, not {step}")
    return range(low, high + 1, step)
