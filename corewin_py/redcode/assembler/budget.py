"""Keeps macro expansion within its limits."""

from dataclasses import dataclass

from corewin_py.redcode.assembler.report import Report
from corewin_py.redcode.expressions.tokens import Token
from corewin_py.redcode.limits import MAX_EXPANSION, MAX_TEXT


@dataclass(slots=True)
class _Cost:
    text: int = 0
    lines: int = 0
    passes: int = 0


class Budget:
    """Counts the text, lines and loop passes that macros produce, and raises FatalError past a limit.

    It also projects the cost of a loop from its first pass, so that a huge loop is refused without being run.
    `share` scales the limits down, for a trial assembly that must be quick.
    """

    def __init__(self, report: Report, share: float = 1.0) -> None:
        self._report = report
        self._max_text, self._max_lines = int(MAX_TEXT * share), int(MAX_EXPANSION * share)
        self._spent = _Cost()
        self._projected = _Cost()
        # How many times the open loops will repeat the current line; 0 after the first pass has projected it.
        self.repeats = 1

    @property
    def used(self) -> float:
        """The share of the nearest limit that is spent or projected."""
        return max(
            max(cost.text / self._max_text, max(cost.lines, cost.passes) / self._max_lines)
            for cost in (self._spent, self._projected)
        )

    def spend(self, place: Token, text: int = 0, lines: int = 0) -> None:
        """Count characters and lines that a macro produced. An error points at `place`."""
        spent = self._spent
        spent.text += text
        spent.lines += lines
        if self.repeats:
            self._projected.text += text * self.repeats
            self._projected.lines += lines * self.repeats
        if spent.lines > self._max_lines or spent.text > self._max_text:
            self._check(place, spent)

    def open_loop(self, place: Token, count: int) -> None:
        """Count a loop's passes. `repeats` must already be set for the loop's body."""
        self._spent.passes += count
        self._projected.passes += self.repeats
        self._check(place, self._spent)

    def check_room_for(self, place: Token, text: int) -> None:
        """Raise FatalError if this many more characters would pass the limit."""
        self._check(place, _Cost(text=self._spent.text + text))

    def check_remaining_passes(self, place: Token) -> None:
        """Raise FatalError if the open loops are projected to pass a limit."""
        self._check(place, self._projected)

    def _check(self, place: Token, cost: _Cost) -> None:
        if cost.lines > self._max_lines or cost.passes > self._max_lines:
            limit = f"{MAX_EXPANSION:,} {'lines' if cost.lines > self._max_lines else 'loop passes'}"
        elif cost.text > self._max_text:
            limit = f"{MAX_TEXT // 2**20} MB of text"
        else:
            return
        raise self._report.fatal(place, f"macros expand to more than the limit of {limit}")
