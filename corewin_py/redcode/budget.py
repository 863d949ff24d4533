"""Keeps macro expansion within its limits, and foresees an overrun so that the refusal is quick."""

from dataclasses import dataclass

from corewin_py.redcode.limits import MAX_EXPANSION, MAX_TEXT
from corewin_py.redcode.report import Report
from corewin_py.redcode.tokens import Token


@dataclass(slots=True)
class _Cost:
    text: int = 0
    lines: int = 0
    passes: int = 0


class Budget:
    """`share` scales the limits down, for a trial that is not worth the whole of them."""

    def __init__(self, report: Report, share: float = 1.0) -> None:
        self._report = report
        self._most_text, self._most_lines = int(MAX_TEXT * share), int(MAX_EXPANSION * share)
        self._spent = _Cost()
        self._foreseen = _Cost()
        # How often the open loops are sure to repeat what is spent now; 0 if a first pass has counted it.
        self.repeats = 1

    @property
    def used(self) -> float:
        """The share of the nearest limit that is spent or foreseen."""
        return max(
            max(cost.text / self._most_text, max(cost.lines, cost.passes) / self._most_lines)
            for cost in (self._spent, self._foreseen)
        )

    def spend(self, place: Token, text: int = 0, lines: int = 0) -> None:
        spent = self._spent
        spent.text += text
        spent.lines += lines
        if self.repeats:
            self._foreseen.text += text * self.repeats
            self._foreseen.lines += lines * self.repeats
        if spent.lines > self._most_lines or spent.text > self._most_text:
            self._check(place, spent)

    def open_loop(self, place: Token, count: int) -> None:
        """`repeats` must already be that of the loop's body."""
        self._spent.passes += count
        self._foreseen.passes += self.repeats
        self._check(place, self._spent)

    def foresee(self, place: Token, text: int) -> None:
        """Refuse now if so much more text will not fit."""
        self._check(place, _Cost(text=self._spent.text + text))

    def foresee_loops(self, place: Token) -> None:
        """Refuse now if the passes still to come will not fit."""
        self._check(place, self._foreseen)

    def _check(self, place: Token, cost: _Cost) -> None:
        if cost.lines > self._most_lines or cost.passes > self._most_lines:
            limit = f"{MAX_EXPANSION:,} {'lines' if cost.lines > self._most_lines else 'loop passes'}"
        elif cost.text > self._most_text:
            limit = f"{MAX_TEXT // 2**20} MB of text"
        else:
            return
        raise self._report.refusal(place, f"macros expand to more than the limit of {limit}")
