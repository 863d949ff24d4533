"""Standings as text, CSV or JSON, in pieces, so that a million pairings need not fit in memory.

CSV and JSON are the same for the same seed, so they leave out the change since an earlier run.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from corewin_py.base.tables import Column, Value, csv_lines, json_object, json_pieces, table_lines
from corewin_py.base.wording import counted, terminal_text
from corewin_py.tournament.columns import (
    ROUNDS,
    detail_columns,
    family_columns,
    name_column,
    opponent_family_column,
    own_family_column,
    summary_columns,
)
from corewin_py.tournament.entrants import Skipped
from corewin_py.tournament.families import Families
from corewin_py.tournament.results import Results
from corewin_py.tournament.schedule import Kind, Tournament
from corewin_py.tournament.standings import Record, Standings

JSON_VERSION = 1


def export(
    standings: Standings,
    style: str,
    families: Families,
    *,
    details: bool = False,
    percent: bool = False,
    skipped: Sequence[Skipped] = (),
) -> Iterator[str]:
    """The standings in one of `formats.FORMATS`. With `details`, CSV has pairings, not the summary."""
    if style == "json":
        return _json(standings, families, details, percent, skipped)
    return (_csv if style == "csv" else _text)(standings, families, details, percent)


def describe(tournament: Tournament) -> str:
    """A title, such as `Round-robin of 30 warriors, 200 rounds a match, 94nop rules, seed 1`."""
    entrants, candidates = tournament.entrants, tournament.candidates
    if tournament.challenger is not None:
        field = f"by {entrants[tournament.challenger].name} against {counted(len(entrants) - 1, 'opponent')}"
    else:
        field = f"of {counted(candidates, 'warrior')}"
        if tournament.kind.two_sided:
            field += f" against {counted(len(entrants) - candidates, 'opponent')}"
    kind = "Hill challenge" if tournament.kind is Kind.HILL else tournament.kind.capitalize()
    return f"{kind} {field}, {describe_settings(tournament)}"


def describe_conditions(tournament: Tournament) -> str:
    """What a warrior's score was earned against: `12 opponents, 200 rounds a match, 94 rules, seed 1`."""
    opponents = counted(len(tournament.opponents(0)), "opponent")
    return (
        f"{opponents}{' in one core' if tournament.match_size > 2 else ''}, {describe_settings(tournament)}"
    )


def describe_rank(standings: Standings) -> str | None:
    """`Latch would rank 3 of 13 with 151.2 points`, if the tournament is a finished hill."""
    tournament = standings.tournament
    if tournament.kind is not Kind.HILL or not standings.results.complete:
        return None
    record = standings.challenger_record
    assert record
    name = tournament.entrants[record.entrant].name
    return f"{name} would rank {record.rank:,} of {len(standings.summary):,} with {record.score:.1f} points"


def describe_settings(tournament: Tournament) -> str:
    """`200 rounds a match, 94nop rules, seed 1`"""
    rounds = counted(tournament.rounds, "round") + " a match" * (tournament.matches > 1)
    return f"{rounds}, {tournament.rules.preset_name or 'custom'} rules, seed {tournament.seed}"


def describe_extent(results: Results) -> str:
    """`1,200 of 2,400 rounds`"""
    return f"{results.rounds_played:,} of {counted(results.rounds_planned, 'round')}"


def settings_fields(tournament: Tournament, skipped: Sequence[Skipped]) -> dict[str, object]:
    """The JSON fields that say how a tournament was played."""
    return {
        "rounds": tournament.rounds,
        "permute": tournament.permute,
        "seed": tournament.seed,
        "rules": asdict(tournament.rules),
        "skipped": [{"file": str(each.path), "message": each.message} for each in skipped],
    }


def _text(standings: Standings, families: Families, details: bool, percent: bool) -> Iterator[str]:
    tournament, summary = standings.tournament, standings.summary
    yield terminal_text(describe(tournament)) + "\n"
    if not standings.results.complete:
        yield f"Unfinished: {describe_extent(standings.results)} played\n"
    if rank := describe_rank(standings):
        yield terminal_text(rank) + "\n"
    changed = any(record.change is not None for record in summary)
    yield "\n"
    yield from table_lines(summary_columns(tournament, percent, changed, families), summary)
    for entrant in _candidates(tournament):
        if len(records := standings.against_families(entrant, families)) > 1:
            yield f"\n{terminal_text(tournament.entrants[entrant].name)} against each family\n"
            yield from table_lines(family_columns(percent), records)
    for record in summary if details else ():
        yield f"\n{terminal_text(tournament.entrants[record.entrant].name)}\n"
        yield from table_lines(
            detail_columns(tournament, percent, changed, families), standings.details(record.entrant)
        )


def _candidates(tournament: Tournament) -> Sequence[int]:
    """The entrants that the tournament is played for: the challenger, or a benchmark's candidates."""
    if tournament.challenger is not None:
        return [tournament.challenger]
    return range(tournament.candidates if tournament.kind.two_sided else 0)


def _csv(standings: Standings, families: Families, details: bool, percent: bool) -> Iterator[str]:
    if not details:
        return csv_lines(
            _exported_summary_columns(standings.tournament, families, percent), standings.summary
        )
    records = (record for each in standings.summary for record in standings.details(each.entrant))
    return csv_lines(_exported_detail_columns(standings.tournament, families, percent), records)


def _json(
    standings: Standings, families: Families, details: bool, percent: bool, skipped: Sequence[Skipped]
) -> Iterator[str]:
    tournament = standings.tournament
    columns = _exported_summary_columns(tournament, families, percent)
    fields = {
        "version": JSON_VERSION,
        "kind": tournament.kind,
        "complete": standings.results.complete,
        **settings_fields(tournament, skipped),
        "standings": (json_object(columns, record) for record in standings.summary),
        "families": (
            json_object([name_column(tournament), *family_columns(percent), ROUNDS], record)
            for each in standings.summary
            for record in standings.against_families(each.entrant, families)
        ),
    }
    if tournament.kind is Kind.HILL and standings.challenger_record:
        fields["challenger"] = json_object(columns, standings.challenger_record)
    if details:
        fields["pairings"] = _json_pairings(standings, families, percent)
    return json_pieces(fields)


def _json_pairings(standings: Standings, families: Families, percent: bool) -> Iterator[dict[str, Value]]:
    tournament = standings.tournament
    columns = _exported_detail_columns(tournament, families, percent)
    for entrant in (record.entrant for record in standings.summary):
        numbers = tournament.numbers(entrant, tournament.opponents(entrant)).tolist()
        for record, number in zip(standings.details(entrant), numbers, strict=True):
            spec = tournament.spec(number)
            yield json_object(columns, record) | {"seat": spec.warriors.index(entrant) + 1, "seed": spec.seed}


def _exported_summary_columns(
    tournament: Tournament, families: Families, percent: bool
) -> list[Column[Record]]:
    entrants = tournament.entrants
    return [
        *summary_columns(tournament, percent, change=False),
        ROUNDS,
        Column("author", "Author", "Its author", lambda record: entrants[record.entrant].warrior.author),
        Column("file", "File", "Its source", lambda record: str(entrants[record.entrant].path)),
        own_family_column(families),
    ]


def _exported_detail_columns(
    tournament: Tournament, families: Families, percent: bool
) -> list[Column[Record]]:
    return [
        name_column(tournament),
        *detail_columns(tournament, percent, change=False),
        ROUNDS,
        opponent_family_column(families),
    ]
