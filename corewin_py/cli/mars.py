"""`corewin mars`: pMARS's command line, output and exit codes. `corewin debug` takes the same options."""

import argparse
import sys
from typing import TYPE_CHECKING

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
from corewin_py.cli.pmars_syntax import STDIN, plain_arguments
from corewin_py.cli.scores import koth_lines, query_status, ranking, score_lines
from corewin_py.redcode import (
    AssemblyError,
    Rules,
    Warrior,
    assemble,
    assemble_file,
    listing,
    load_file,
    terminal_text,
)

if TYPE_CHECKING:
    from corewin_py.mars.match import Match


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
    add("-e", dest="debug", action="store_true", default=debug, help="enter the console")
    add("-@", metavar="FILE", help="read more options from a file, or with - from standard input")
    add("-V", action="store_true", help=argparse.SUPPRESS)
    add_shared_options(parser, letters=True)

    placement = parser.add_argument_group("placement (random)")
    add = placement.add_mutually_exclusive_group().add_argument
    add("-F", dest="first_position", type=whole_number(0), metavar="N", help="a fixed series, starting at N")
    add(
        "-f", dest="checksum", action="store_true", help="a fixed series that follows from the warriors' code"
    )
    add("--seed", type=int, metavar="N", help="a fixed series that follows from any number")
    placement.add_argument(
        "-P", dest="permute", action="store_true", help="no placement twice; without -r, play them all"
    )

    add = parser.add_argument_group("output").add_argument
    add("-b", dest="brief", action="store_true", help="no listings")
    add("-k", dest="koth", action="store_true", help="scores as bare numbers, for King of the Hill scripts")
    add("-o", dest="by_score", action="store_true", help="sort by score")
    add("-A", dest="load_files", action="store_true", help="print each warrior's load file and do not play")
    add(
        "-Q", dest="query", type=whole_number(0), metavar="N", help="exit with the Nth listed warrior's score"
    )
    return parser


def _run(options: argparse.Namespace, rules: Rules) -> int:
    if not options.warriors and not options.debug:
        if options.query is None:
            raise ValueError("name at least one warrior")
        return query_status(options.query, [], [])
    if not options.load_files:
        rules.check_room(len(options.warriors))
    rounds = _rounds(options, rules)
    warriors = _assemble_all(options, rules, rounds)
    if len(warriors) < len(options.warriors):
        return EXIT_BAD_WARRIOR
    if options.load_files:
        print("".join(load_file(warrior, rules) for warrior in warriors), end="")
        return 0
    # Even when nothing is played, a placement that cannot be is a bad command line.
    needs_match = rounds or options.permute or options.first_position is not None
    match = _match(options, warriors, rules, rounds) if needs_match else None
    if not options.brief:
        print(terminal_text("".join(listing(warrior, rules) for warrior in warriors)), end="", flush=True)
    scores = [0] * len(warriors)
    if match is not None and rounds:
        if options.debug:
            from corewin_py.cli import console

            return console.run(match)
        scores = _play(match, options)
    return (
        0 if options.query is None else query_status(options.query, scores, ranking(scores, options.by_score))
    )


def _rounds(options: argparse.Namespace, rules: Rules) -> int:
    if options.rounds is None and options.permute:
        from corewin_py.mars.match import every_placement

        return every_placement(rules)
    return 1 if options.rounds is None else int(options.rounds)


def _assemble_all(options: argparse.Namespace, rules: Rules, rounds: int) -> list[Warrior]:
    """Those that assemble. Every diagnostic of every file is printed."""
    warriors = []
    count, piped_left = len(options.warriors), options.warriors.count(STDIN)
    pipe = piped.PipedWarriors(commands_follow=options.debug)
    for name in options.warriors:
        try:
            if name == STDIN:
                piped_left -= 1
                text = pipe.next() if piped_left or options.debug else pipe.rest()
                warrior = assemble(text, rules, count, rounds)
            else:
                warrior = assemble_file(name, rules, count, rounds)
        except (AssemblyError, OSError) as error:
            print_failure(error, piped.NAME if name == STDIN else name)
        else:
            print_diagnostics(warrior.warnings, warrior.path or piped.NAME)
            warriors.append(warrior)
    return warriors


def _match(options: argparse.Namespace, warriors: list[Warrior], rules: Rules, rounds: int) -> "Match":
    from corewin_py.mars.match import Match

    return Match(
        tuple(warriors),
        rules,
        rounds,
        seed=options.seed,
        first_position=options.first_position,
        permute=options.permute,
        checksum=options.checksum,
    )


def _play(match: "Match", options: argparse.Namespace) -> list[int]:
    if sys.stderr.isatty():  # A script is spared the time that it takes to look.
        from corewin_py.cli.compiling import compile_first

        compile_first(match.rules, "match" if len(match.warriors) == 2 else "melee")
    with ctrl_c_kills():
        from corewin_py.mars.play import play_match

        result = play_match(match, options.threads)
    scores = list(result.scores)
    if options.koth:
        lines = koth_lines(scores, result.tally)
    else:
        lines = score_lines(match.warriors, scores, result.tally, ranking(scores, options.by_score))
    print(terminal_text("\n".join(lines)))
    return scores
