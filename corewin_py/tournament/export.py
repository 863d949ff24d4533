"""Standings as text, CSV or JSON, a piece at a time: a million pairings need not fit in memory.

CSV and JSON are the same for the same seed, so they leave out the change since an earlier run.
"""

import csv
import io
import json
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict

from corewin_py.redcode import terminal_text
from corewin_py.redcode.text import counted
from corewin_py.tournament.columns import ROUNDS, Column, Value, detail_columns, name_column, summary_columns
from corewin_py.tournament.entrants import Skipped
from corewin_py.tournament.results import Results
from corewin_py.tournament.schedule import Kind, Tournament
from corewin_py.tournament.standings import Record, Standings

FORMATS = ("table", "csv", "json")
JSON_VERSION = 1
# What a spreadsheet takes for the start of a formula.
_FORMULA_STARTS = ("=", "+", "-", "@")


def export(
    standings: Standings,
    style: str,
    *,
    details: bool = False,
    percent: bool = False,
    skipped: Sequence[Skipped] = (),
) -> Iterator[str]:
    """`style` is one of FORMATS. With `details`, CSV has the pairings in place of the summary."""
    if style == "json":
        return _json(standings, details, percent, skipped)
    return (_csv if style == "csv" else _text)(standings, details, percent)


def spreadsheet_text(text: str) -> str:
    """Users' text as a cell that will not be taken for a formula."""
    text = _one_line(text)
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def describe(tournament: Tournament) -> str:
    """`Round-robin of 30 warriors, 200 rounds a match, 94nop rules, seed 1`"""
    entrants, candidates = tournament.entrants, tournament.candidates
    field = f"of {counted(candidates, 'warrior')}"
    if tournament.kind.has_opponents:
        field = f"by {entrants[0].name}" if tournament.kind is Kind.CHALLENGE else field
        field += f" against {counted(len(entrants) - candidates, 'opponent')}"
    rounds = counted(tournament.rounds, "round") + " a match" * (tournament.matches > 1)
    rules = f"{tournament.rules.preset_name or 'custom'} rules"
    return f"{tournament.kind.capitalize()} {field}, {rounds}, {rules}, seed {tournament.seed}"


def describe_extent(results: Results) -> str:
    return f"{results.rounds_played:,} of {counted(results.rounds_planned, 'round')}"


def _text(standings: Standings, details: bool, percent: bool) -> Iterator[str]:
    tournament, summary = standings.tournament, standings.summary
    yield terminal_text(describe(tournament)) + "\n"
    if not standings.results.complete:
        yield f"Unfinished: {describe_extent(standings.results)} played\n"
    changed = any(record.change is not None for record in summary)
    yield "\n"
    yield from _table(summary_columns(tournament, percent, changed), summary)
    for record in summary if details else ():
        yield f"\n{terminal_text(tournament.entrants[record.entrant].name)}\n"
        yield from _table(detail_columns(tournament, percent), standings.details(record.entrant))


def _table(columns: list[Column], records: list[Record]) -> Iterator[str]:
    rows = [[column.title for column in columns]]
    rows += [[_one_line(column.text(record)) for column in columns] for record in records]
    widths = [max(map(_width, cells)) for cells in zip(*rows, strict=True)]
    for row in rows:
        cells = []
        for cell, width, column in zip(row, widths, columns, strict=True):
            padding = " " * (width - _width(cell))
            cells.append(padding + cell if column.style else cell + padding)
        yield "  ".join(cells).rstrip() + "\n"


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text)


def _one_line(text: str) -> str:
    return " ".join(terminal_text(text).split())


def _csv(standings: Standings, details: bool, percent: bool) -> Iterator[str]:
    tournament = standings.tournament
    if details:
        columns = _stored_details(tournament, percent)
        groups: Iterable[list[Record]] = (standings.details(each.entrant) for each in standings.summary)
    else:
        columns, groups = _stored_summary(tournament, percent), [standings.summary]
    yield _csv_rows([[column.key for column in columns]])
    for records in groups:
        yield _csv_rows([[_csv_cell(column.value(record)) for column in columns] for record in records])


def _csv_rows(rows: Iterable[Iterable[Value]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _csv_cell(value: Value) -> Value:
    return spreadsheet_text(value) if isinstance(value, str) else _rounded(value)


def _rounded(value: Value) -> Value:
    """Short of the last digits, in which one machine's sums may differ from another's."""
    return round(value, 4) if isinstance(value, float) else value


def _stored_summary(tournament: Tournament, percent: bool) -> list[Column]:
    entrants = tournament.entrants
    return [
        *summary_columns(tournament, percent, change=False),
        ROUNDS,
        Column("author", "Author", "Its author", lambda record: entrants[record.entrant].warrior.author),
        Column("file", "File", "Its source", lambda record: str(entrants[record.entrant].path)),
    ]


def _stored_details(tournament: Tournament, percent: bool) -> list[Column]:
    return [name_column(tournament), *detail_columns(tournament, percent), ROUNDS]


def _json(standings: Standings, details: bool, percent: bool, skipped: Sequence[Skipped]) -> Iterator[str]:
    tournament = standings.tournament
    heading = {
        "version": JSON_VERSION,
        "kind": tournament.kind,
        "complete": standings.results.complete,
        "rounds": tournament.rounds,
        "permute": tournament.permute,
        "seed": tournament.seed,
        "rules": asdict(tournament.rules),
        "skipped": [{"file": str(each.path), "message": each.message} for each in skipped],
    }
    yield "{\n"
    yield from (f'  "{key}": {json.dumps(value)},\n' for key, value in heading.items())
    summary = _stored_summary(tournament, percent)
    yield from _json_list("standings", (_object(summary, record) for record in standings.summary))
    if details:
        yield ",\n"
        yield from _json_list("pairings", _pairings(standings, percent))
    yield "\n}\n"


def _pairings(standings: Standings, percent: bool) -> Iterator[dict[str, Value]]:
    tournament = standings.tournament
    columns = _stored_details(tournament, percent)
    for entrant in (record.entrant for record in standings.summary):
        numbers = tournament.numbers(entrant, tournament.opponents(entrant)).tolist()
        for record, number in zip(standings.details(entrant), numbers, strict=True):
            seat = tournament.seated(number).index(entrant) + 1
            yield _object(columns, record) | {"seat": seat, "seed": tournament.match_seed(number)}


def _object(columns: list[Column], record: Record) -> dict[str, Value]:
    return {column.key: _rounded(column.value(record)) for column in columns}


def _json_list(key: str, items: Iterable[dict[str, Value]]) -> Iterator[str]:
    yield f'  "{key}": ['
    for index, item in enumerate(items):
        yield f"{',' if index else ''}\n    {json.dumps(item)}"
    yield "\n  ]"
