"""Looking at a round. Every answer is immutable or a copy, and asking changes nothing."""

import re
from collections.abc import Sequence

from corewin_py.debug import history, looks, preview, search, survey
from corewin_py.debug.navigator import Navigator
from corewin_py.debug.provenance import HistoryEntry, Origin, PostMortem, SourceLine, Write
from corewin_py.debug.stop import Stop
from corewin_py.debug.views import (
    Attacks,
    BodyCell,
    CellView,
    Census,
    Chart,
    LineActivity,
    Preview,
    Status,
    Survey,
)
from corewin_py.debug.wording import Wording
from corewin_py.mars.layout import Array
from corewin_py.redcode import Instruction, Refusal, evaluate_text

# Stands for "." in an expression. It is one character long too, so errors keep their columns.
_CURSOR = "_"
_DOT = re.compile(r"(?<![\w.])\.(?![\w.])")


class Inspector(Navigator):
    def status(self) -> Status:
        return looks.status(self._played, max(self.steps, self._timeline.story.furthest))

    @property
    def status_byte(self) -> int | None:
        """X16's counter, or None in another dialect."""
        return looks.status_byte(self._played)

    def describe(self, stop: Stop) -> str:
        """Why it stopped, as the status line says it."""
        return Wording(self._played).stop(stop)

    # Core, queues and P-space

    def cell(self, address: int) -> Instruction:
        return self._played.cell(address % self.core_size)

    def cells(self, first: int, count: int) -> tuple[CellView, ...]:
        return looks.cells(self._table, first % self.core_size, count)

    def processes(self, warrior: int, first: int = 0, count: int | None = None) -> list[int]:
        """Addresses, next to run first."""
        addresses: list[int] = looks.processes(self._played, self._warrior(warrior), first, count).tolist()
        return addresses

    def headings(self, warrior: int, first: int = 0, count: int | None = None) -> tuple[str, ...]:
        """Each process's heading in a volume, such as "+x"."""
        return looks.headings(self._played, self._warrior(warrior), first, count)

    def pspace(self, warrior: int, first: int = 0, count: int | None = None) -> list[int]:
        """Values, cell 0 first."""
        return looks.pspace(self._played, self._warrior(warrior), first, count)

    def search(self, pattern: str, start: int = 0, backwards: bool = False) -> int | None:
        """The first cell from `start` on that fits Redcode with parts left out, such as `dat ?, #5`."""
        parts = search.parse_pattern(pattern, self.address_of)
        return search.search(self._played.machine.core, parts, start % self.core_size, backwards)

    # Expressions

    def labels(self, near: int | None = None) -> dict[str, int]:
        """Where each label was loaded. The warrior whose code is at `near` has the first say."""
        origin = None if near is None else self._origin(near)
        return self._sources.label_addresses(origin.warrior if origin else None)

    def evaluate(self, text: str, cursor: int = 0) -> int:
        """A Redcode expression, which may use labels, `pc`, `$hex`, and `.` for the cursor."""
        names = self._played.constants()
        if self.turn is not None:
            names["pc"] = names["PC"] = looks.next_address(self._played, self.turn) or 0
        elif "pc" not in self.labels() and re.search(r"\bpc\b", text, re.IGNORECASE):
            raise Refusal("pc has no value, since the round is over")
        names |= self.labels(cursor) | {_CURSOR: cursor}
        return evaluate_text(_DOT.sub(_CURSOR, text), names, self.rules.shape)

    def address_of(self, text: str, cursor: int = 0) -> int:
        return self.evaluate(text, cursor) % self.core_size

    # Provenance

    def last_write(self, address: int) -> Write | None:
        return looks.last_write(self._played, self._sources, address % self.core_size)

    def source_line(self, address: int) -> SourceLine | None:
        """The line from which the cell's instruction descends, through any number of copies."""
        return self._sources.line(self._origin(address))

    def line_activity(self, warrior: int) -> LineActivity:
        return self.line_activities([warrior])[0]

    def line_activities(self, warriors: Sequence[int]) -> list[LineActivity]:
        """For the editor, whose file may be loaded many times over."""
        return looks.line_activities(self._played, self._sources, [self._warrior(each) for each in warriors])

    def preview(self) -> Preview | None:
        """What the next instruction will do."""
        return preview.preview(self._played)

    def explain(self) -> tuple[str, ...]:
        """The preview in plain sentences."""
        effect = self.preview()
        return () if effect is None else tuple(Wording(self._played).preview(effect))

    def cell_history(self, address: int) -> Sequence[HistoryEntry]:
        """Every change to a cell so far, oldest first. This replays the round."""
        return history.cell_history(self._timeline, address % self.core_size)

    def post_mortem(self, warrior: int) -> PostMortem | None:
        """How a dead warrior died. This replays the round."""
        return history.post_mortem(self._timeline, Wording(self._played), self._warrior(warrior))

    def _origin(self, address: int) -> Origin | None:
        return self._sources.origin(self._played.origin(address % self.core_size))

    # For pictures

    def chart(self) -> Chart:
        """Processes by cycle, as far as the round has been run."""
        return self._timeline.story.chart(self._played)

    def survey(self, first: int, span: int, tiles: int, opcodes: bool = False) -> Survey:
        """Tiles of `span` cells each, a power of two. The cost follows the tiles, not the cells."""
        return survey.survey(self._table, first, span, tiles, opcodes)

    def survey_cells(self, addresses: Array, opcodes: bool = False) -> Survey:
        return survey.survey_cells(self._table, addresses, opcodes)

    def attacks(self) -> Attacks:
        """Empty unless `log_attacks` is on."""
        return looks.hits(self._played, self._sources)

    def body(self, warrior: int) -> tuple[BodyCell, ...]:
        return looks.body(self._played, self._sources, self._warrior(warrior))

    def census(self, warrior: int) -> Census:
        return looks.census(self._played, self._warrior(warrior))
