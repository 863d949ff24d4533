"""What is not worth playing: lines that cannot matter or that the player left out, and broken variants."""

import re
from collections.abc import Iterable

from corewin_py.anatomy.find import anatomy_of
from corewin_py.anatomy.model import Part, PartKind
from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import quoted
from corewin_py.mars.cancel import Cancel
from corewin_py.mars.match import Match
from corewin_py.mars.native.variants import Job, match_job
from corewin_py.mars.play import play_match
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.tunable.editable import EditableSource
from corewin_py.redcode.warrior import Warrior
from corewin_py.tuning.optimiser.space import Values

# What runs here even if a cluster plays the heats: finding the parts, and running a warrior alone.
SCREENING_JOBS = Job.TRACE, match_job(1)
_LINES = re.compile(r"(?P<first>[0-9]{1,9})(?:\s*(?:-|\.\.)\s*(?P<last>[0-9]{1,9}))?")


def editable_parts(warrior: Warrior, rules: Rules) -> list[Part]:
    """The warrior's parts, but for decoys, which it neither runs nor uses."""
    return [part for part in anatomy_of(warrior, rules).parts if part.kind is not PartKind.DECOY]


def editable_instructions(warrior: Warrior, rules: Rules, left_out: Iterable[str] = ()) -> list[int]:
    """The indexes of the instructions to edit. `left_out` has lists such as `quickscan, 12, 20-25`.

    Raises Refusal for an item that is not a part of this warrior, nor lines with any of its instructions.
    """
    wanted = {index for part in editable_parts(warrior, rules) for index in part.instructions}
    items = filter(None, (item.strip() for text in left_out for item in text.split(",")))
    lines = {line for item in items for line in _lines_named(item, warrior, rules)}
    return sorted(index for index in wanted if warrior.lines[index] not in lines)


def _lines_named(item: str, warrior: Warrior, rules: Rules) -> list[int]:
    if match := _LINES.fullmatch(item):
        first, last = int(match["first"]), int(match["last"] or match["first"])
        if lines := [line for line in warrior.lines if first <= line <= last]:
            return lines
        raise Refusal(f"{quoted(item)} cannot be left out: there is no instruction there")
    parts = anatomy_of(warrior, rules).parts
    if lines := [line for part in parts if item.lower() in (part.kind, part.name) for line in part.lines]:
        return lines
    names = ", ".join(dict.fromkeys(part.name for part in parts))
    raise Refusal(f"{quoted(item)} cannot be left out: name lines, as in 12 or 20-25, or parts ({names})")


class Screen:
    """Tells the variants that do not assemble, or that kill themselves, without playing an opponent."""

    def __init__(self, source: EditableSource, rules: Rules) -> None:
        self._source, self._rules = source, rules
        self._best: tuple[Values, int] = (), 0

    def is_viable(self, values: Values, best: Values, cancel: Cancel) -> bool:
        """Whether a variant lives, when it runs alone, at least half as long as the best one does."""
        if self._best[0] != best:
            self._best = best, self._lifetime(best, cancel)
        return 2 * self._lifetime(values, cancel) >= max(1, self._best[1])

    def _lifetime(self, values: Values, cancel: Cancel) -> int:
        warrior = self._source.warrior(values)
        return int(play_match(Match([warrior], self._rules, 1, 1), 1, cancel).lengths[0]) if warrior else 0
