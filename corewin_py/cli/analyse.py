"""`corewin analyse`."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from corewin_py.anatomy.endings import How
from corewin_py.anatomy.model import Family
from corewin_py.base.refusal import Refusal
from corewin_py.base.tables import Value, csv_lines, json_object, json_pieces, rounded, table_lines
from corewin_py.base.wording import counted, did_you_mean, percent, quoted, terminal_text
from corewin_py.cli.options import Parser, whole_number
from corewin_py.cli.playing import PlayingCommand, add_playing_options, print_report
from corewin_py.matches.counts import Outcome
from corewin_py.matches.intervals import reads_pspace
from corewin_py.tournament.export import describe_settings, settings_fields
from corewin_py.tournament.schedule import Tournament
from corewin_py.tuning.losses import splits
from corewin_py.tuning.losses.analysis import Analysis, analyse
from corewin_py.tuning.losses.causes import CAUSE_RECORD, PLURALS, Cause, cause_columns, causes
from corewin_py.tuning.losses.sentences import findings, headline
from corewin_py.tuning.losses.wounds import WOUND_RECORD, WoundRow, wound_rows

JSON_VERSION = 1
# Unless more are asked for, a wound is listed if it has this percentage of its cause, and this many rounds.
_COMMON_SHARE, _COMMON_ROUNDS = 20, 5
_PLAIN_SPLITS = {
    "part": splits.by_part,
    "family": splits.by_family,
    "first": splits.by_first_mover,
    "distance": splits.by_distance,
    "opponent": splits.by_opponent,
}
_SPLITS = "part, family, line:NUMBER, line:LABEL, lines, pspace:CELL, first, distance or opponent"


def run(argv: Sequence[str]) -> int:
    parser = Parser(
        prog="corewin analyse",
        usage="%(prog)s [options] WARRIOR",
        description="Play a warrior against its opponents, and group its losses, ties and wins by how they "
        "ended and by the part that ended them.",
    )
    parser.add_argument("warrior", type=Path, metavar="WARRIOR", help="a file or a bundled warrior")
    parser.add_argument("--split", metavar="BY", help=f"split the rounds by {_SPLITS}")
    parser.add_argument(
        "--before",
        type=whole_number(1),
        metavar="CYCLE",
        help="count a line only if it ran before this cycle",
    )
    parser.add_argument(
        "--details",
        type=whole_number(0),
        metavar="N",
        help="the wounds to list under each cause (the common ones)",
    )
    parser.add_argument(
        "--top", type=whole_number(1), default=10, metavar="N", help="the most causes in each table (10)"
    )
    add_playing_options(parser)
    return PlayingCommand(parser, argv).run(_analyse)


def _analyse(command: PlayingCommand) -> int:
    challenge, wanted = command.against_opponents(command.options.warrior), command.options.split
    before = command.options.before
    if before and wanted is None:
        wanted = "lines"
    splitter = None if wanted is None else _splitter(wanted, challenge, before)
    with command.executor(statistics=True) as executor:
        analysis = analyse(challenge, executor, before)
        executor.control.check()
    split, style = splitter(analysis) if splitter else None, command.options.format
    if style == "json":
        sys.stdout.writelines(json_pieces(_json_fields(command, analysis, split)))
    elif split:
        print_report(style, [*_heading(analysis), split.summary], split.columns, split.rows, {})
    elif style == "csv":
        rows = (row for outcome in PLURALS for row in wound_rows(analysis, outcome, analysis.ended(outcome)))
        sys.stdout.writelines(csv_lines(WOUND_RECORD, rows))
    else:
        _print_causes(analysis, command.options.top, command.options.details)
    return 0


def _splitter(text: str, challenge: Tournament, before: int | None) -> Callable[[Analysis], splits.Split]:
    """The split that --split names. It is checked now, so that a mistake costs no rounds."""
    warrior, (name, _, argument) = challenge.entrants[0].warrior, text.partition(":")
    name, number = name.lower(), int(argument) if re.fullmatch("[0-9]{1,9}", argument) else None
    if name == "lines" and not argument:
        return partial(splits.by_lines, before=before)
    if before and name != "line":
        raise Refusal("--before goes with --split lines, line:NUMBER or line:LABEL")
    if name in _PLAIN_SPLITS and not argument:
        return _PLAIN_SPLITS[name]
    if name == "pspace" and number is not None:
        if not reads_pspace([warrior]):
            raise Refusal(f"{quoted(warrior.name)} does not read P-space")
        if number >= challenge.rules.pspace_size:
            raise Refusal(f"P-space has the cells 0 to {challenge.rules.pspace_size - 1:,}")
        return partial(splits.by_pspace, cell=number)
    if name == "line" and number is not None:
        if number not in warrior.lines:
            raise Refusal(f"line {number} of {quoted(warrior.name)} has no instruction")
        return partial(splits.by_line, line=number, before=before)
    if name == "line" and argument:
        lines = {
            label: line for line, each in zip(warrior.lines, warrior.labels, strict=True) for label in each
        }
        if argument not in lines:
            raise Refusal(
                f"{quoted(warrior.name)} has no label {quoted(argument)}{did_you_mean(argument, lines)}"
            )
        return partial(splits.by_line, line=lines[argument], before=before)
    raise Refusal(f"--split takes {_SPLITS}, not {quoted(text)}")


def _heading(analysis: Analysis) -> list[str]:
    opponents = counted(len(analysis.tallies), "opponent") if len(analysis.tallies) > 1 else analysis.name(1)
    return [
        f"{analysis.name(0)} against {opponents}, {describe_settings(analysis.tournament)}",
        headline(analysis),
    ]


def _print_causes(analysis: Analysis, most: int, details: int | None) -> None:
    lines = [*_heading(analysis), "", *(sentence.text for sentence in findings(analysis))]
    print(*map(terminal_text, lines), sep="\n")
    for outcome, plural in PLURALS.items():
        if rows := causes(analysis, outcome):
            print()
            titles, *texts = table_lines(cause_columns(outcome, len(analysis.tallies) > 1), rows[:most])
            sys.stdout.write(titles)
            for cause, text in zip(rows, texts, strict=False):
                sys.stdout.write(text)
                _print_wounds(cause, details)
            if rest := rows[most:]:
                share = percent(sum(row.group.rounds for row in rest), analysis.total.counts[outcome])
                print(f"and {counted(len(rest), 'rarer cause')}, with {share} of the {plural}")
    if analysis.anatomy.family is Family.SWITCHER:
        split = splits.by_part(analysis)
        sys.stdout.writelines(["\n", *table_lines(split.columns, split.rows)])


def _print_wounds(cause: Cause, most: int | None) -> None:
    rows = wound_rows(cause.analysis, cause.outcome, cause.group)
    if most is None:
        if cause.how in (None, How.STUNNED):  # A carpet leads to its last line, whichever was found.
            return
        rows = [row for row in rows if row.share >= _COMMON_SHARE and row.group.rounds >= _COMMON_ROUNDS]
    for row in [row for row in rows if row.group.kinds][:most]:
        print(terminal_text(f"{'':16}{_wound_text(row)}"))


def _wound_text(row: WoundRow) -> str:
    mine = f"your {row.line_text(True)}"
    theirs = f"{row.analysis.name(row.example.opponent)}'s {row.line_text(False)}"
    hit, hitter = (theirs, mine) if row.outcome is Outcome.WIN else (mine, theirs)
    return f"{row.group.rounds:,} × {row.kind_text} on {hit} ← {hitter}"


def _json_fields(
    command: PlayingCommand, analysis: Analysis, split: splits.Split | None
) -> dict[str, object]:
    def groups(split: splits.Split) -> Iterator[dict[str, Value]]:
        return (json_object(split.columns, row) for row in split.rows)

    def records(outcome: Outcome) -> Iterator[dict[str, Value]]:
        return (
            json_object(WOUND_RECORD, row) for row in wound_rows(analysis, outcome, analysis.ended(outcome))
        )

    tournament = analysis.tournament
    return {
        "version": JSON_VERSION,
        **settings_fields(tournament, command.skipped),
        "warrior": analysis.name(0),
        "file": str(tournament.entrants[0].path),
        "score": analysis.score(analysis.total.counts),
        "sentences": (sentence.text for sentence in findings(analysis)),
        "causes": (json_object(CAUSE_RECORD, cause) for each in PLURALS for cause in causes(analysis, each)),
        "families": ({"family": row.pop("group"), **row} for row in groups(splits.by_family(analysis))),
        "opponents": (_opponent_fields(analysis.against(each), each) for each in analysis.tallies),
        **{plural: records(outcome) for outcome, plural in PLURALS.items()},
        **({"split": groups(split)} if split else {}),
    }


def _opponent_fields(analysis: Analysis, opponent: int) -> dict[str, Value]:
    return {
        "opponent": analysis.name(opponent),
        "file": str(analysis.tournament.entrants[opponent].path),
        "family": analysis.family(opponent),
        "seed": analysis.match(opponent).seed,
        **{plural: analysis.total.counts[outcome] for outcome, plural in PLURALS.items()},
        "score": rounded(analysis.score(analysis.total.counts)),
    }
