"""The columns of the results, shared by the window and every export."""

from collections.abc import Callable

from corewin_py.base.tables import Column
from corewin_py.tournament.families import Families, family_column
from corewin_py.tournament.schedule import Tournament
from corewin_py.tournament.standings import Record

RANK = Column[Record]("rank", "#", "Place by score", lambda record: record.rank, "{}")
CHANGE = Column[Record](
    "change",
    "Change",
    "Score less that of the last finished run against the same files under the same rules",
    lambda record: record.change,
    "{:+z.1f}",
)
ROUNDS = Column[Record]("rounds", "Rounds", "Rounds played", lambda record: record.rounds, "{:,}")
_SCORE = Column[Record]("score", "Score", "Mean points a round × 100", lambda record: record.score, "{:.1f}")
_MARGIN = Column[Record](
    "margin", "±95%", "The score's 95% interval reaches this far each way", lambda r: r.margin, "±{:.1f}"
)
_GIVEN = Column[Record](
    "given", "Given", "The opponents' mean points a round × 100", lambda r: r.given, "{:.1f}"
)
_LENGTH = Column[Record](
    "length_percent",
    "Length",
    "Mean length of a round, as a share of the cycle limit",
    lambda record: None if record.length is None else 100 * record.length,
    "{:.1f}%",
)


def name_column(tournament: Tournament) -> Column[Record]:
    return Column("name", "Warrior", "The warrior", lambda record: tournament.entrants[record.entrant].name)


def own_family_column(families: Families) -> Column[Record]:
    return family_column(lambda record: families.get(record.entrant))


def opponent_family_column(families: Families) -> Column[Record]:
    return family_column(
        lambda record: None if record.opponent is None else families.get(record.opponent), "opponent_family"
    )


def summary_columns(
    tournament: Tournament, percent: bool, change: bool, families: Families | None = None
) -> list[Column[Record]]:
    family = [] if families is None else [own_family_column(families)]
    counts = _counts(
        tournament.match_size, percent, "Rounds that it alone survived", "Rounds in which it died"
    )
    return [
        RANK,
        name_column(tournament),
        *family,
        _SCORE,
        _MARGIN,
        *[CHANGE] * change,
        _GIVEN,
        *counts,
        _LENGTH,
    ]


def detail_columns(
    tournament: Tournament, percent: bool, change: bool, families: Families | None = None
) -> list[Column[Record]]:
    def opponent(record: Record) -> str | None:
        return None if record.opponent is None else tournament.entrants[record.opponent].name

    family = [] if families is None else [opponent_family_column(families)]
    return [
        Column("opponent", "Opponent", "The opponent", opponent),
        *family,
        *_duel_columns(percent, change),
    ]


def family_columns(percent: bool) -> list[Column[Record]]:
    """The columns of an entrant's records against each family."""
    return [
        family_column(lambda record: record.family),
        Column("opponents", "Opponents", "How many are of this family", lambda r: r.opponents, "{:,}"),
        *_duel_columns(percent, change=False),
    ]


def _duel_columns(percent: bool, change: bool) -> list[Column[Record]]:
    counts = _counts(
        2,
        percent,
        "Rounds that it survived and the opponent did not",
        "Rounds that only the opponent survived",
    )
    return [_SCORE, _MARGIN, *[CHANGE] * change, _GIVEN, *counts, _LENGTH]


def _counts(match_size: int, percent: bool, win: str, loss: str) -> list[Column[Record]]:
    def column(key: str, title: str, meaning: str, count: Callable[[Record], int]) -> Column[Record]:
        if not percent:
            return Column(key, title, meaning, count, "{:,}")
        return Column(
            f"{key}_percent",
            title,
            meaning,
            lambda r: 100 * count(r) / r.rounds if r.rounds else None,
            "{:.1f}%",
        )

    def ties(survivors: int) -> Column[Record]:
        if match_size == 2:
            return column("ties", "Ties", "Rounds that both survived", lambda record: record.ties[0])
        meaning = f"Rounds in which it was one of {survivors} survivors"
        return column(f"ties_{survivors}", f"Ties {survivors}", meaning, lambda r: r.ties[survivors - 2])

    return [
        column("wins", "Wins", win, lambda record: record.wins),
        column("losses", "Losses", loss, lambda record: record.losses),
        *map(ties, range(2, match_size + 1)),
    ]
