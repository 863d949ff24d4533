"""`corewin tournament`."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from corewin_py.base.wording import counted
from corewin_py.cli.families import finding_families
from corewin_py.cli.options import Parser
from corewin_py.cli.playing import PlayingCommand, add_playing_options
from corewin_py.tournament.export import describe_extent, export
from corewin_py.tournament.journal import Journal, journal_seed
from corewin_py.tournament.plan import Plan
from corewin_py.tournament.results import Results
from corewin_py.tournament.runner import play_tournament
from corewin_py.tournament.schedule import Kind

_KINDS = """kinds:
  melee        all the warriors in one core
  challenge    the first warrior against each of the others
  round-robin  each warrior against each other
  benchmark    each warrior against each one in the folder named last, or after --against
  hill         where the first warrior would rank in a round robin with the others"""


def run(argv: Sequence[str]) -> int:
    parser = _parser()
    argv = parser.expand_option_files(list(argv))
    command = PlayingCommand(parser, argv)
    options = command.options
    # Once a warrior has been named, --against takes every name after it.
    if options.against and (named := _warriors_before_against(argv)):
        options.against += options.warriors[named:]
        del options.warriors[named:]
    return command.run(_tournament)


def _warriors_before_against(argv: Sequence[str]) -> int:
    before = takewhile(
        lambda word: not (word.startswith("--a") and "--against".startswith(word.split("=")[0])), argv
    )
    parser = Parser()
    parser.add_argument("kind_and_warriors", nargs="*")
    _add_options(parser)
    return max(0, len(parser.parse_known_intermixed_args(list(before))[0].kind_and_warriors) - 1)


def _parser() -> Parser:
    parser = Parser(
        prog="corewin tournament",
        usage=f"%(prog)s {{{','.join(Kind)}}} [options] WARRIOR...",
        description="Play many matches, and rank the warriors.",
        epilog=_KINDS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("kind", type=str.lower, choices=[kind.value for kind in Kind], help=argparse.SUPPRESS)
    add("warriors", nargs="+", type=Path, metavar="WARRIOR", help="a file, a folder or a bundled warrior")
    _add_options(parser)
    return parser


def _add_options(parser: Parser) -> None:
    add = parser.add_argument
    add("--details", action="store_true", help="give the result of each pairing")
    add("--percent", action="store_true", help="give wins, losses and ties as percentages")
    add("--journal", type=Path, metavar="FILE", help="keep finished matches here, and resume from them")
    add_playing_options(parser, against="opponents; every name after it, once a warrior has been named")


def _tournament(command: PlayingCommand) -> int:
    options = command.options
    results = Results(command.make_tournament(_plan(command)))
    journal = options.journal and Journal(options.journal, results)
    command.store.reuse_matches(results)
    with finding_families(results.tournament.lineup) as (families, wait_for_families):
        # Whatever stops the play, the results so far are printed.
        status = 0 if results.complete else command.run(lambda _: _play(command, results, journal))
        if status and not results.rounds_played:
            return status
        standings, skipped = command.store.finish(results), command.skipped
        if results.complete:
            wait_for_families()
    sys.stdout.writelines(
        export(
            standings,
            options.format,
            families,
            details=options.details,
            percent=options.percent,
            skipped=skipped,
        )
    )
    sys.stdout.flush()
    if results.matches_reused:
        command.say(
            f"{results.matches_reused:,} of {results.tournament.matches:,} matches came from the store"
        )
    if skipped:
        command.say(f"{counted(len(skipped), 'warrior')} skipped")
    if not results.complete:
        advice = "; the same command resumes it" if journal else ""
        command.say(f"stopped after {describe_extent(results)}{advice}")
        if not status:
            raise KeyboardInterrupt
    return status


def _plan(command: PlayingCommand) -> Plan:
    options = command.options
    kind, warriors, opponents = Kind(options.kind), options.warriors, options.against or []
    if opponents and not kind.has_opponents:
        command.parser.error("--against is for a challenge, a benchmark or a hill")
    if kind.has_challenger:
        warriors, opponents = warriors[:1], warriors[1:] + opponents
    elif kind is Kind.BENCHMARK and not opponents:
        warriors, opponents = warriors[:-1], warriors[-1:]
    plan = command.plan(kind, warriors, opponents)
    seed = journal_seed(options.journal) if options.seed is None and options.journal else None
    return plan if seed is None else replace(plan, seed=seed)


def _play(command: PlayingCommand, results: Results, journal: Journal | None) -> int:
    with command.executor(results.tournament.match_size, played=results.rounds_played) as executor:
        play_tournament(results, executor, journal, command.store.keep_matches)
    return 0
