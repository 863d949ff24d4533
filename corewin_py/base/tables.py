"""Rows of results as a text table, CSV or JSON. Each comes in pieces, so it need not fit in memory."""

import csv
import io
import json
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from corewin_py.base.wording import terminal_text

FORMATS = ("table", "csv", "json")
# What a spreadsheet takes for the start of a formula.
_FORMULA_STARTS = ("=", "+", "-", "@")

Row = TypeVar("Row")
Value = str | int | float | None


@dataclass(frozen=True)
class Column(Generic[Row]):
    """A column of a table. `key` names it in CSV and JSON, and `title` and `meaning` on the screen.

    `style` is the format of its numbers, such as `{:.1f}`, and is empty for text.
    """

    key: str
    title: str
    meaning: str
    value: Callable[[Row], Value]
    style: str = ""

    def text(self, row: Row) -> str:
        value = self.value(row)
        return "" if value is None else (self.style or "{}").format(value)


def table_lines(columns: Sequence[Column[Row]], rows: Iterable[Row]) -> Iterator[str]:
    """An aligned table that is safe to print in a terminal."""
    lines = [[column.title for column in columns]]
    lines += [[_one_line(column.text(row)) for column in columns] for row in rows]
    widths = [max(map(_display_width, cells)) for cells in zip(*lines, strict=True)]
    for line in lines:
        cells = []
        for cell, width, column in zip(line, widths, columns, strict=True):
            padding = " " * (width - _display_width(cell))
            cells.append(padding + cell if column.style else cell + padding)
        yield "  ".join(cells).rstrip() + "\n"


def csv_lines(columns: Sequence[Column[Row]], rows: Iterable[Row]) -> Iterator[str]:
    """A header of the columns' keys, and a line for each row."""
    yield _csv_line(column.key for column in columns)
    for row in rows:
        yield _csv_line(column.value(row) for column in columns)


def json_object(columns: Sequence[Column[Row]], row: Row) -> dict[str, Value]:
    return {column.key: rounded(column.value(row)) for column in columns}


def json_pieces(fields: Mapping[str, object]) -> Iterator[str]:
    """A JSON object with a line for each field. A field that is an iterator gets a line for each item."""
    yield "{"
    for number, (key, value) in enumerate(fields.items()):
        yield f"{',' if number else ''}\n  {json.dumps(key)}: "
        if isinstance(value, Iterator):
            yield "["
            yield from (f"{',' if index else ''}\n    {json.dumps(item)}" for index, item in enumerate(value))
            yield "\n  ]"
        else:
            yield json.dumps(rounded(value) if isinstance(value, float) else value)
    yield "\n}\n"


def rounded(value: Value) -> Value:
    """A float without its last digits, which may differ from one machine to another."""
    return round(value, 4) if isinstance(value, float) else value


def spreadsheet_text(text: str) -> str:
    """Users' text as a cell that will not be taken for a formula."""
    text = _one_line(text)
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def _csv_line(values: Iterable[Value]) -> str:
    line = io.StringIO()
    cells = (spreadsheet_text(value) if isinstance(value, str) else rounded(value) for value in values)
    csv.writer(line, lineterminator="\n").writerow(cells)
    return line.getvalue()


def _display_width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text)


def _one_line(text: str) -> str:
    return " ".join(terminal_text(text).split())
