"""`corewin analyse`."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from corewin_py.base.refusal import Refusal
from corewin_py.base.tables import Value, csv_lines, json_object, json_pieces, rounded, table_lines
from corewin_py.base.wording import counted, did_you_mean, quoted, terminal_text
from corewin_py.cli.options import Parser, whole_number
from corewin_py.cli.playing import PlayingCommand, add_playing_options, print_report
from corewin_py.matches.counts import Outcome
from corewin_py.matches.intervals import reads_pspace
from corewin_py.tournament.export import describe_settings, settings_fields
from corewin_py.tournament.schedule import Tournament
from corewin_py.tuning.losses import splits
from corewin_py.tuning.losses.analysis import Analysis, analyse
from corewin_py.tuning.losses.causes import PLURALS, RECORD_COLUMNS, cause_columns, causes
from corewin_py.tuning.losses.sentences import findings, headline, percent

JSON_VERSION = 1
_PLAIN_SPLITS = {
    "lines": splits.by_lines,
    "first": splits.by_first_mover,
    "distance": splits.by_distance,
    "opponent": splits.by_opponent,
}
_SPLITS = "line:NUMBER, line:LABEL, lines, pspace:CELL, first, distance or opponent"


def run(argv: Sequence[str]) -> int:
    parser = Parser(
        prog="corewin analyse",
        usage="%(prog)s [options] WARRIOR",
        description="Play a warrior against its opponents, and group its losses, ties and wins by the wound "
        "that decided them.",
    )
    parser.add_argument("warrior", type=Path, metavar="WARRIOR", help="a file or a bundled warrior")
    parser.add_argument("--split", metavar="BY", help=f"split the rounds by {_SPLITS}")
    parser.add_argument(
        "--top", type=whole_number(1), default=10, metavar="N", help="the most causes in each table (10)"
    )
    add_playing_options(parser)
    return PlayingCommand(parser, argv).run(_analyse)


def _analyse(command: PlayingCommand) -> int:
    challenge, wanted = command.against_opponents(command.options.warrior), command.options.split
    splitter = None if wanted is None else _splitter(wanted, challenge)
    with command.executor(statistics=True) as executor:
        analysis = analyse(challenge, executor)
        executor.control.check()
    split, style = splitter(analysis) if splitter else None, command.options.format
    if style == "json":
        sys.stdout.writelines(json_pieces(_json_fields(command, analysis, split)))
    elif split:
        print_report(style, [*_heading(analysis), split.summary], split.columns, split.parts, {})
    elif style == "csv":
        rows = (cause for outcome in PLURALS for cause in causes(analysis, outcome))
        sys.stdout.writelines(csv_lines(RECORD_COLUMNS, rows))
    else:
        _print_causes(analysis, command.options.top)
    return 0


def _splitter(text: str, challenge: Tournament) -> Callable[[Analysis], splits.Split]:
    """The split that --split names. It is checked now, so that a mistake costs no rounds."""
    warrior, (name, _, argument) = challenge.entrants[0].warrior, text.partition(":")
    name, number = name.lower(), int(argument) if re.fullmatch("[0-9]{1,9}", argument) else None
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
        return partial(splits.by_line, line=number)
    if name == "line" and argument:
        lines = {
            label: line for line, each in zip(warrior.lines, warrior.labels, strict=True) for label in each
        }
        if argument not in lines:
            raise Refusal(
                f"{quoted(warrior.name)} has no label {quoted(argument)}{did_you_mean(argument, lines)}"
            )
        return partial(splits.by_line, line=lines[argument])
    raise Refusal(f"--split takes {_SPLITS}, not {quoted(text)}")


def _heading(analysis: Analysis) -> list[str]:
    opponents = counted(len(analysis.tallies), "opponent") if len(analysis.tallies) > 1 else analysis.name(1)
    return [
        f"{analysis.name(0)} against {opponents}, {describe_settings(analysis.tournament)}",
        headline(analysis),
    ]


def _print_causes(analysis: Analysis, most: int) -> None:
    lines = [*_heading(analysis), "", *(sentence.text for sentence in findings(analysis))]
    print(*map(terminal_text, lines), sep="\n")
    for outcome, plural in PLURALS.items():
        if rows := causes(analysis, outcome):
            print()
            sys.stdout.writelines(table_lines(cause_columns(outcome, len(analysis.tallies) > 1), rows[:most]))
            if rest := rows[most:]:
                share = percent(sum(row.group.rounds for row in rest), analysis.total.counts[outcome])
                print(f"and {counted(len(rest), 'rarer cause')}, with {share} of the {plural}")


def _json_fields(
    command: PlayingCommand, analysis: Analysis, split: splits.Split | None
) -> dict[str, object]:
    def parts(split: splits.Split) -> Iterator[dict[str, Value]]:
        return (json_object(split.columns, part) for part in split.parts)

    def records(outcome: Outcome) -> Iterator[dict[str, Value]]:
        return (json_object(RECORD_COLUMNS, cause) for cause in causes(analysis, outcome))

    tournament = analysis.tournament
    return {
        "version": JSON_VERSION,
        **settings_fields(tournament, command.skipped),
        "warrior": analysis.name(0),
        "file": str(tournament.entrants[0].path),
        "score": analysis.score(analysis.total.counts),
        "sentences": (sentence.text for sentence in findings(analysis)),
        "opponents": (_opponent_fields(analysis.against(each), each) for each in analysis.tallies),
        **{plural: records(outcome) for outcome, plural in PLURALS.items()},
        **({"split": parts(split)} if split else {}),
    }


def _opponent_fields(analysis: Analysis, opponent: int) -> dict[str, Value]:
    return {
        "opponent": analysis.name(opponent),
        "file": str(analysis.tournament.entrants[opponent].path),
        "seed": analysis.match(opponent).seed,
        **{plural: analysis.total.counts[outcome] for outcome, plural in PLURALS.items()},
        "score": rounded(analysis.score(analysis.total.counts)),
    }
