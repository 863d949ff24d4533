"""`corewin mars`: pMARS's command line, output and exit codes. `corewin debug` takes the same options."""

import argparse
import os
import re
import sys
from itertools import takewhile
from typing import TYPE_CHECKING

from corewin_py.base.wording import terminal_text
from corewin_py.cli import piped
from corewin_py.cli.interrupts import ctrl_c_kills
from corewin_py.cli.options import (
    EXIT_BAD_WARRIOR,
    Parser,
    add_shared_options,
    explain,
    print_diagnostics,
    print_failure,
    rules_from,
    whole_number,
)
from corewin_py.cli.pmars_errors import print_pmars_errors
from corewin_py.cli.pmars_syntax import STDIN, plain_arguments
from corewin_py.cli.scores import koth_lines, query_status, ranking, score_lines
from corewin_py.redcode.assembler.assemble import assembly_error, read_warrior
from corewin_py.redcode.assembler.portability import encoding_warnings
from corewin_py.redcode.diagnostics import AssemblyError
from corewin_py.redcode.dialect import targets_pmars
from corewin_py.redcode.editing.analysis import analyse
from corewin_py.redcode.files import SourceFile
from corewin_py.redcode.listing import listing, load_file
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior

if TYPE_CHECKING:
    from corewin_py.mars.match import Match
    from corewin_py.mars.results import MatchResult


def run(argv: list[str], *, debug: bool = False) -> int:
    parser = _parser(debug)
    try:
        options = parser.parse_intermixed_args(plain_arguments(argv))
        return _run(options, rules_from(parser, options) or Rules())
    except ValueError as error:
        parser.error(explain(error))
    except MemoryError:
        parser.error("there is not enough memory for this match")


def _parser(debug: bool) -> Parser:
    parser = Parser(
        prog="corewin debug" if debug else "corewin mars",
        usage="%(prog)s [options] " + ("[WARRIOR...]" if debug else "WARRIOR..."),
        description="Debug a battle in the terminal." if debug else "Play a match, as pMARS does.",
        epilog="Letters may be grouped, as in -bkF 4000, and $ ends the options. pMARS's display options "
        "are ignored. Exit status: 0, 2 for a bad command line, 3 for a warrior that does not load.",
    )
    add = parser.add_argument
    add(
        "warriors",
        nargs="*",
        metavar="WARRIOR",
        help="a Redcode file, a bundled warrior such as dwarf, - for one on standard input, or 2- for two",
    )
    add("-r", "--rounds", type=whole_number(0), metavar="N", help="rounds to play (1); 0 only assembles")
    add("-e", dest="debug", action="store_true", default=debug, help="enter the debugging console")
    parser.set_defaults(as_pmars=not debug)
    add("-V", action="store_true", help=argparse.SUPPRESS)
    add_shared_options(parser, letters=True)

    placement = parser.add_argument_group("placement (random by default)")
    add = placement.add_mutually_exclusive_group().add_argument
    add(
        "-F",
        dest="first_position",
        type=_position_or_text,
        metavar="N",
        help="repeatable, with the second warrior first at N; text is a seed",
    )
    add("-f", dest="checksum", action="store_true", help="repeatable, seeded by the warriors' code")
    add("--seed", type=int, metavar="N", help="repeatable, seeded by any number")
    placement.add_argument(
        "-P", dest="permute", action="store_true", help="never repeat a placement; without -r, play them all"
    )

    add = parser.add_argument_group("output").add_argument
    add("-b", dest="brief", action="store_true", help="brief: do not list the warriors")
    add("-k", dest="koth", action="store_true", help="scores as bare numbers, for King of the Hill scripts")
    add("-o", dest="by_score", action="store_true", help="sort by score")
    add("-A", dest="load_files", action="store_true", help="print each warrior's load file and do not play")
    add(
        "-Q", dest="query", type=whole_number(0), metavar="N", help="exit with the Nth listed warrior's score"
    )
    return parser


def _position_or_text(text: str) -> int | str:
    is_number = re.fullmatch(r"\s*[-+]?[0-9]*\s*", text)
    return whole_number(0)(text) if is_number else text


def _run(options: argparse.Namespace, rules: Rules) -> int:
    if not options.warriors and not options.debug:
        if options.query is None:
            raise ValueError("name at least one warrior")
        return query_status(options.query, [], [])
    if not options.load_files:
        rules.check_room(len(options.warriors))
    rounds = _rounds(options, rules)
    loaded = _assemble_all(options, rules, rounds)
    # pMARS stops at the first warrior that does not assemble, having listed those before it.
    warriors = [warrior for warrior in takewhile(bool, loaded) if warrior]
    if len(warriors) < len(loaded):
        _print_code(warriors, rules, options)
        return EXIT_BAD_WARRIOR
    # Even with -r 0, a placement that is impossible is an error in the command line.
    needs_match = rounds or options.permute or options.first_position is not None
    match = _match(options, warriors, rules, rounds) if needs_match and not options.load_files else None
    _print_code(warriors, rules, options)
    scores = [0] * len(warriors)
    if match is not None and rounds:
        status, result = _debug(match, options) if options.debug else (0, _play(match, options))
        if result is not None:
            scores = _print_scores(result, options)
        if status or result is None:
            return status
    if options.query is None:
        return 0
    return query_status(options.query, scores, ranking(scores, options.by_score))


def _print_code(warriors: list[Warrior], rules: Rules, options: argparse.Namespace) -> None:
    if options.load_files or not options.brief:
        write = load_file if options.load_files else listing
        print(terminal_text("".join(write(warrior, rules) for warrior in warriors)), end="", flush=True)


def _rounds(options: argparse.Namespace, rules: Rules) -> int:
    if options.rounds is None and options.permute:
        from corewin_py.mars.match import every_placement

        return every_placement(rules)
    return 1 if options.rounds is None else int(options.rounds)


def _assemble_all(options: argparse.Namespace, rules: Rules, rounds: int) -> list[Warrior | None]:
    """Each warrior, or None if it does not assemble. Every file's errors and warnings are printed."""
    warriors: list[Warrior | None] = []
    piped_left = options.warriors.count(STDIN)
    pipe = piped.PipedWarriors(commands_follow=options.debug)
    for word in options.warriors:
        name, path, file = piped.NAME if word == STDIN else word, None, SourceFile("")
        try:
            if word == STDIN:
                piped_left -= 1
                file = pipe.next() if piped_left or options.debug else pipe.rest()
            else:
                path, file = read_warrior(word)
            analysis = analyse(file.text, rules, len(options.warriors), rounds, path=path, symbols=False)
            if analysis.warrior is None:
                raise assembly_error(analysis.diagnostics, path)
        except (AssemblyError, OSError) as error:
            print_failure(error, name)
            if options.as_pmars:
                print_pmars_errors(error, name, file.text)
            warriors.append(None)
        else:
            saving = encoding_warnings(file) if targets_pmars(rules) else []
            print_diagnostics([*saving, *analysis.diagnostics], path or name)
            warriors.append(analysis.warrior)
    return warriors


def _match(options: argparse.Namespace, warriors: list[Warrior], rules: Rules, rounds: int) -> "Match":
    from corewin_py.mars.match import Match

    seed, first_position = options.seed, options.first_position
    if isinstance(first_position, str):
        seed, first_position = int.from_bytes(os.fsencode(first_position)), None
    return Match(
        tuple(warriors),
        rules,
        rounds,
        seed=seed,
        first_position=first_position,
        permute=options.permute,
        checksum=options.checksum,
    )


def _debug(match: "Match", options: argparse.Namespace) -> "tuple[int, MatchResult | None]":
    from corewin_py.cli import console

    return console.run(match, options.as_pmars, options.threads)


def _play(match: "Match", options: argparse.Namespace) -> "MatchResult":
    if sys.stderr.isatty():  # The check takes time, and only a person needs the notice.
        from corewin_py.cli.compiling import compile_first
        from corewin_py.mars.native.variants import match_job

        compile_first(match.rules, match_job(len(match.warriors)))
    with ctrl_c_kills():
        from corewin_py.mars.play import play_match

        return play_match(match, options.threads)


def _print_scores(result: "MatchResult", options: argparse.Namespace) -> list[int]:
    scores = list(result.scores)
    if options.koth:
        lines = koth_lines(scores, result.tally)
    else:
        lines = score_lines(result.match.warriors, scores, result.tally, ranking(scores, options.by_score))
    print(terminal_text("\n".join(lines)))
    return scores
