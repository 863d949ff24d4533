"""The text of a core view's rows, and the positions of its columns."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from corewin_py.debug.views import CellView, Preview
from corewin_py.qt.features.coreview.page import Page
from corewin_py.qt.widgets.raster import Raster
from corewin_py.redcode.instruction import Mode
from corewin_py.redcode.shape import format_number

# In characters.
OPCODE_WIDTH = len("MOV.AB ")
MIN_LABEL, MAX_LABEL = 4, 12
USUAL_FIELD = len("$-3999")
MIN_COUNT = 3
TAGS_WIDTH = 3
LINE_NUMBER_WIDTH = 3
MARKER_WIDTH = 2.6
STRIPE_WIDTH = 1.5
MIN_SOURCE_TEXT, WHOLE_SOURCE_TEXT = 6, 32


class Line(NamedTuple):
    address: str
    label: str
    opcode: str
    a: str
    b: str
    processes: str
    source: str


class Widths(NamedTuple):
    """The widest text seen so far in each column. They only grow, so that columns stay still during a run."""

    address: int
    label: int
    a: int
    b: int
    processes: int

    @classmethod
    def minimum(cls, raster: Raster, signed: bool) -> "Widths":
        address = len(raster.text(raster.address(raster.size - 1)))
        field = 1 + (len(str(-raster.size // 2)) if signed else address) if raster.shape is None else 0
        field = min(field, USUAL_FIELD)
        return cls(address, MIN_LABEL, field + 1, field, MIN_COUNT)

    def grown_for(self, lines: list[Line]) -> "Widths":
        grown = {
            name: max(width, *(len(getattr(line, name)) for line in lines))
            for name, width in zip(self._fields, self, strict=True)
        }
        return Widths(**{**grown, "label": min(grown["label"], MAX_LABEL)})


@dataclass(frozen=True)
class Columns:
    """The left edge of each column, in pixels. The process count is right-aligned against `source`."""

    character: float
    address: float
    stripe: float
    label: float
    opcode: float
    a: float
    b: float
    tags: float
    source: float
    end: float

    @classmethod
    def fitted(cls, widths: Widths, character: float, width: int) -> "Columns":
        """Fit the columns to a width, dropping the source text, then the label, then the line number."""
        code = OPCODE_WIDTH + widths.a + 1 + widths.b + 0.5
        needed = MARKER_WIDTH + widths.address + STRIPE_WIDTH + code + TAGS_WIDTH + widths.processes + 1
        spare = int(width / character - needed) - LINE_NUMBER_WIDTH - 1
        label = min(widths.label, max(spare, MIN_LABEL)) + 1 if spare + LINE_NUMBER_WIDTH >= MIN_LABEL else 0
        steps = (
            MARKER_WIDTH,
            widths.address,
            STRIPE_WIDTH,
            label,
            OPCODE_WIDTH,
            widths.a + 1,
            widths.b + 0.5,
            TAGS_WIDTH + widths.processes + 1,
        )
        *edges, tags, source = (character * sum(steps[: count + 1]) for count in range(len(steps)))
        # Tags and processes stay in sight, over the end of the instruction if they must.
        overflow = max(0, source - width)
        address, stripe, label_edge, opcode, a, b = edges
        return cls(
            character, address, stripe, label_edge, opcode, a, b, tags - overflow, source - overflow, width
        )

    def characters(self, left: float, right: float) -> int:
        return int((right - left) / self.character + 0.01)


def lines_of(page: Page, signed: bool) -> list[Line]:
    return [_line(cell, page.raster, signed) for cell in page.cells]


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…" if length > 1 else ""


def origin_text(number: int, line: Line, room: int) -> str:
    """As much of a row's source line as is worth showing in `room` characters."""
    text = f"{number:>{LINE_NUMBER_WIDTH}}"
    if room <= len(text) + MIN_SOURCE_TEXT:
        return text if room >= len(text) else ""
    source = line.source if room >= WHOLE_SOURCE_TEXT else _operands(line)
    # Bare numbers only repeat the instruction, and "17: 1" reads as a line and a column.
    return shorten(f"{text}: {source}", room) if any(map(str.isalpha, source)) else text


def _operands(line: Line) -> str:
    """The source without its label and opcode, which the row shows already, or its comment."""
    opcode = re.search(rf"\b{line.opcode[:3]}\b(\.\w+)? ", line.source, re.IGNORECASE)
    return line.source[opcode.end() if opcode else 0 :].partition(";")[0].rstrip()


def operand_tags(preview: Preview | None) -> dict[int, list[tuple[str, bool]]]:
    """The tags to draw, by address: the operand's letter, and True for its target, False for its pointer."""
    tags: dict[int, list[tuple[str, bool]]] = {}
    if preview is None:
        return tags
    changed = {change.address for change in preview.changes}
    for name, mode, pointer, target in (
        ("A", preview.instruction.a_mode, preview.a_pointer, preview.a_target),
        ("B", preview.instruction.b_mode, preview.b_pointer, preview.b_target),
    ):
        if mode != Mode.IMMEDIATE or (name == "B" and target in changed):
            tags.setdefault(target, []).append((name, True))
        if pointer is not None and pointer != target:
            tags.setdefault(pointer, []).append((name, False))
    return tags


def _line(cell: CellView, raster: Raster, signed: bool) -> Line:
    code = cell.instruction
    a, b = (format_number(field, raster.size, raster.shape, signed) for field in (code.a, code.b))
    return Line(
        raster.text(cell.address),
        cell.labels[0] if cell.labels else "",
        f"{code.opcode.name}.{code.modifier.name}",
        f"{code.a_mode.symbol}{a},",
        f"{code.b_mode.symbol}{b}",
        _processes(cell),
        " ".join(cell.source.text.split()) if cell.source else "",
    )


def _processes(cell: CellView) -> str:
    if not cell.processes:
        return ""
    count = f"{cell.processes // 1000}k" if cell.processes >= 10_000 else str(cell.processes)
    return f"{count} {''.join(cell.headings)}" if cell.headings else f"×{count}"
