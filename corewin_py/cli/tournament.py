"""`corewin tournament`."""

import argparse
import logging
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from corewin_py.cli.compiling import compile_first
from corewin_py.cli.interrupts import ctrl_c_calls
from corewin_py.cli.options import (
    EXIT_BAD_WARRIOR,
    EXIT_USAGE,
    Parser,
    add_shared_options,
    explain,
    print_failure,
    rules_from,
    whole_number,
)
from corewin_py.redcode import Rules, find_warrior, terminal_text
from corewin_py.redcode.text import counted
from corewin_py.tournament import history
from corewin_py.tournament.batch import Control
from corewin_py.tournament.cluster import Cluster, ClusterError
from corewin_py.tournament.entrants import Skipped
from corewin_py.tournament.export import FORMATS, describe_extent, export
from corewin_py.tournament.journal import Journal, JournalError, journal_seed
from corewin_py.tournament.plan import DEFAULT_ROUNDS, Plan, TooFewError, draw_up
from corewin_py.tournament.pool import Pool, Threads
from corewin_py.tournament.results import Results
from corewin_py.tournament.runner import Progress, play_tournament
from corewin_py.tournament.schedule import Kind, Tournament
from corewin_py.tournament.standings import Standings

_KINDS = """kinds:
  melee        all the warriors in one core
  challenge    the first warrior against each of the others
  round-robin  each warrior against each other
  benchmark    each warrior against each one in the folder named last, or after --against"""


def run(argv: Sequence[str]) -> int:
    parser = _parser()
    options = parser.parse_intermixed_args(argv)
    skipped: list[Skipped] = []

    def skip(file: Skipped) -> None:
        skipped.append(file)
        print(file.message, terminal_text(f"{file.path}: skipped"), sep="\n", file=sys.stderr)

    try:
        tournament = draw_up(_plan(parser, options), skip)
        results = Results(tournament)
        journal = options.journal and Journal(options.journal, results)
    except OSError as error:
        print_failure(error, error.filename)
        return EXIT_BAD_WARRIOR
    except JournalError as error:
        return _fail(error)
    except ValueError as error:
        if skipped and isinstance(error, TooFewError):
            return _fail(f"with {counted(len(skipped), 'warrior')} skipped, {error}", EXIT_BAD_WARRIOR)
        parser.error(explain(error))
    return _play_and_report(results, journal, skipped, options)


def _parser() -> Parser:
    parser = Parser(
        prog="corewin tournament",
        usage="%(prog)s {melee,challenge,round-robin,benchmark} [options] WARRIOR...",
        description="Play many matches, and rank the warriors.",
        epilog=_KINDS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("kind", type=str.lower, choices=[kind.value for kind in Kind], help=argparse.SUPPRESS)
    add("warriors", nargs="+", type=Path, metavar="WARRIOR", help="a file, a folder or a bundled warrior")
    add("--against", action="append", type=Path, metavar="WARRIOR", help="opponents; may be repeated")
    add("-r", "--rounds", type=whole_number(1), metavar="N", help=f"rounds in each match ({DEFAULT_ROUNDS})")
    add("-P", "--every-placement", action="store_true", help="meet at every distance, each moving first")
    add("--seed", type=int, metavar="N", help="the same seed gives the same results (drawn at random)")
    add("--format", type=str.lower, choices=FORMATS, default="table", help="how to print the results (table)")
    add("--details", action="store_true", help="give the result of each pairing")
    add("--percent", action="store_true", help="give wins, losses and ties as percentages")
    add("--journal", type=Path, metavar="FILE", help="keep finished matches here, and resume from them")
    add("--cluster", metavar="ADDRESS", help="play on the Dask cluster whose scheduler is there")
    add_shared_options(parser, letters=True)
    return parser


def _plan(parser: Parser, options: argparse.Namespace) -> Plan:
    kind, warriors, opponents = Kind(options.kind), options.warriors, options.against or []
    if opponents and not kind.has_opponents:
        parser.error("--against is for a challenge or a benchmark")
    if kind is Kind.CHALLENGE:
        warriors, opponents = warriors[:1], warriors[1:] + opponents
    elif kind is Kind.BENCHMARK and not opponents:
        warriors, opponents = warriors[:-1], warriors[-1:]
    for source in (*warriors, *opponents):
        find_warrior(source).stat()  # A mistyped name must not pass for a warrior to skip.
    rules = rules_from(parser, options) or Rules()
    plan = Plan(kind, tuple(warriors), tuple(opponents), rules, options.rounds, options.every_placement)
    seed = options.seed
    if seed is None and options.journal:
        seed = journal_seed(options.journal)
    return plan if seed is None else replace(plan, seed=seed)


def _play_and_report(
    results: Results, journal: Journal | None, skipped: list[Skipped], options: argparse.Namespace
) -> int:
    control, status = Control(), 0
    try:
        if not results.complete:
            pool = _pool(results.tournament, control, options)
            # Cancelling loses no batch between the pool and the journal.
            with ctrl_c_calls(control.cancel), _progress_bar(results) as show:
                play_tournament(results, pool, control, journal, show)
    except (ClusterError, JournalError) as error:
        status = _fail(error)
    except ValueError as error:
        status = _fail(explain(error), EXIT_USAGE)
    except MemoryError:
        status = _fail("there is not enough memory for these matches", EXIT_USAGE)
    if status and not results.rounds_played:
        return status
    standings = _standings(results)
    pieces = export(
        standings, options.format, details=options.details, percent=options.percent, skipped=skipped
    )
    sys.stdout.writelines(pieces)
    sys.stdout.flush()
    if skipped:
        _say(f"{counted(len(skipped), 'warrior')} skipped")
    if not results.complete:
        _say(f"stopped after {describe_extent(results)}" + "; the same command resumes it" * bool(journal))
        if not status:
            raise KeyboardInterrupt
    return status


def _pool(tournament: Tournament, control: Control, options: argparse.Namespace) -> Pool:
    if options.cluster is not None:
        # Dask logs a traceback for a lost scheduler, of which ClusterError tells in a line.
        logging.getLogger("distributed.client").disabled = True
        return Cluster(tournament, options.cluster)
    compile_first(tournament.rules, tournament.kernel)
    return Threads(tournament, control, options.threads)


def _standings(results: Results) -> Standings:
    standings = None
    try:
        standings = Standings(results, history.previous_scores(results.tournament))
        history.remember(standings)
    except history.HistoryError as error:
        _say(f"warning: {error}")
    return standings or Standings(results)


@contextmanager
def _progress_bar(results: Results) -> Iterator[Callable[[Progress], None]]:
    idle = False

    def show(progress: Progress) -> None:
        nonlocal idle
        if not progress.slots and not idle:
            bar.write("corewin tournament: waiting for a worker to join the cluster", sys.stderr)
        idle = not progress.slots
        bar.update(progress.played - bar.n)

    with tqdm(
        total=results.rounds_planned,
        initial=results.rounds_played,
        unit=" rounds",
        unit_scale=True,
        smoothing=0,
        miniters=0,
        leave=False,
        disable=None,
    ) as bar:
        yield show


def _say(text: str) -> None:
    print(terminal_text(f"corewin tournament: {text}"), file=sys.stderr)


def _fail(error: Exception | str, status: int = 1) -> int:
    _say(f"error: {error}")
    return status
