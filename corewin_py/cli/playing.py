"""What the commands that play many rounds share: their options, opponents, executor, progress and output."""

import logging
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from tqdm import tqdm

from corewin_py.base.refusal import Refusal
from corewin_py.base.tables import FORMATS, Column, Row, csv_lines, json_pieces, table_lines
from corewin_py.base.wording import counted, terminal_text
from corewin_py.cli.compiling import compile_first
from corewin_py.cli.interrupts import ctrl_c_calls, termination_calls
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
from corewin_py.mars.cancel import Cancelled
from corewin_py.matches.cluster import Cluster
from corewin_py.matches.control import Control, Progress
from corewin_py.matches.executor import ClusterError, Executor, Threads, match_jobs
from corewin_py.redcode.assembler.assemble import assemble_file
from corewin_py.redcode.collection import container_of, only_warrior
from corewin_py.redcode.diagnostics import AssemblyError
from corewin_py.redcode.library import find_warrior
from corewin_py.redcode.rules import Rules
from corewin_py.store.store import Store
from corewin_py.tournament.entrants import Skipped, bundled_folder
from corewin_py.tournament.journal import JournalError
from corewin_py.tournament.plan import (
    DEFAULT_ROUNDS,
    HILL_SEED,
    NoneAssembleError,
    Plan,
    TooFewError,
    make_tournament,
)
from corewin_py.tournament.schedule import Kind, Tournament

_AGAINST = "opponents: files, folders or archives (the bundled warriors)"


def add_playing_options(parser: Parser, *, rounds: bool = True, against: str = _AGAINST) -> None:
    """Add --against, --seed, --format, --cluster, --threads and the rules; with `rounds`, also -r and -P."""
    add = parser.add_argument
    add("--against", action="append", type=Path, metavar="WARRIOR", help=against)
    if rounds:
        add(
            "-r",
            "--rounds",
            type=whole_number(1),
            metavar="N",
            help=f"rounds in each match ({DEFAULT_ROUNDS})",
        )
        add("-P", "--every-placement", action="store_true", help="meet at every distance, each moving first")
    else:
        parser.set_defaults(rounds=None, every_placement=False)
    add("--seed", type=int, metavar="N", help="the same seed gives the same results (drawn at random)")
    add("--format", type=str.lower, choices=FORMATS, default="table", help="how to print the results (table)")
    add("--cluster", metavar="ADDRESS", help="play on the Dask cluster whose scheduler is there")
    add_shared_options(parser, letters=True)


class PlayingCommand:
    """One run of a command whose parser has `add_playing_options`."""

    def __init__(self, parser: Parser, argv: Sequence[str]) -> None:
        self.parser = parser
        self.options, extra = parser.parse_known_intermixed_args(argv)
        # Names left over are more opponents. So --against may take several, and may also come first.
        if extra and (not self.options.against or any(word.startswith("-") for word in extra)):
            parser.error(f"unrecognized arguments: {' '.join(extra)}")
        if extra:
            self.options.against += map(Path, extra)
        self.rules = rules_from(parser, self.options) or Rules()
        self.skipped: list[Skipped] = []
        self._terminated_by = 0  # a signal
        # Cached, so that the same trouble is reported once.
        self.store = Store(cache(lambda message: self.say(f"warning: {message}")))

    def run(self, body: Callable[["PlayingCommand"], int]) -> int:
        """Call `body` and return its exit status. A user's errors become a message and a status."""
        try:
            with termination_calls(self._terminate):
                return body(self)
        except (Cancelled, KeyboardInterrupt):
            if self._terminated_by:
                return 128 + self._terminated_by
            raise KeyboardInterrupt from None
        except AssemblyError as error:
            print_failure(error, self.parser.prog)
            return EXIT_BAD_WARRIOR
        except OSError as error:
            if error.filename is None:  # Not an input file but, say, a closed pipe.
                raise
            print_failure(error, error.filename)
            return EXIT_BAD_WARRIOR
        except (ClusterError, JournalError) as error:
            return self.fail(error)
        except MemoryError:
            return self.fail("there is not enough memory for these matches", EXIT_USAGE)
        except NoneAssembleError as error:
            hint = f" (--preset {error.preset})" if error.preset else ""
            return self.fail(f"{error}{hint}", EXIT_BAD_WARRIOR)
        except Refusal as error:
            if self.skipped and isinstance(error, TooFewError):
                skipped = counted(len(self.skipped), "warrior")
                return self.fail(f"with {skipped} skipped, {error}", EXIT_BAD_WARRIOR)
            return self.fail(f"{explain(error)}\nTry '{self.parser.prog} --help'.", EXIT_USAGE)

    def plan(self, kind: Kind, warriors: Sequence[Path], opponents: Sequence[Path]) -> Plan:
        """A plan with the rules, rounds and seed of the command line."""
        for source in (*warriors, *opponents):
            if not container_of(source):
                find_warrior(source).stat()  # A mistyped name is an error, not a warrior to skip.
        options = self.options
        plan = Plan(
            kind, tuple(warriors), tuple(opponents), self.rules, options.rounds, options.every_placement
        )
        seed = HILL_SEED if options.seed is None and kind is Kind.HILL else options.seed
        return plan if seed is None else replace(plan, seed=seed)

    def make_tournament(self, plan: Plan) -> Tournament:
        """Assemble the plan's warriors. Those that fail are reported, and listed in `skipped`."""
        return make_tournament(plan, self._skip, on_note=self.say)

    def against_opponents(self, *warriors: Path) -> Tournament:
        """A challenge by one warrior, or a benchmark of several, against the opponents of --against."""
        kind = Kind.CHALLENGE if len(warriors) == 1 else Kind.BENCHMARK
        plan = self.plan(kind, warriors, self.options.against or [bundled_folder()])
        for warrior in warriors:  # Unlike an opponent, it cannot be skipped.
            assemble_file(only_warrior(warrior), self.rules, 2, plan.match_rounds)
        return self.make_tournament(plan)

    @contextmanager
    def executor(
        self,
        warriors: int = 2,
        on_ctrl_c: Callable[[], None] | None = None,
        statistics: bool = False,
        played: int = 0,
    ) -> Iterator[Executor]:
        """The threads or the cluster, for matches of so many warriors. By default Ctrl-C cancels it.

        If stderr is a terminal it shows a progress bar, which starts from `played` rounds.
        """
        control, had_workers = Control(), True
        executor: Executor
        if self.options.cluster is None:
            compile_first(self.rules, *match_jobs(warriors, statistics))
            executor = Threads(control, self.rules, self.options.threads, warriors, statistics)
        else:
            # Dask logs a traceback for a lost scheduler, which ClusterError reports in one line.
            logging.getLogger("distributed.client").disabled = True
            executor = Cluster(control, self.options.cluster)

        def show(progress: Progress) -> None:
            nonlocal had_workers
            if had_workers and not executor.slots():
                bar.write(f"{self.parser.prog}: waiting for a worker to join the cluster", sys.stderr)
            had_workers = bool(executor.slots())
            if progress.played < bar.n:  # The next stage has begun.
                bar.initial = 0
                bar.reset()
            bar.total = progress.total or None
            bar.update(progress.played - bar.n)

        control.on_progress = show
        bar = tqdm(
            initial=played,
            unit=" rounds",
            unit_scale=True,
            smoothing=0,
            miniters=0,
            leave=False,
            disable=None,
        )
        with ctrl_c_calls(on_ctrl_c or control.cancel), executor, bar:
            yield executor

    def say(self, text: str) -> None:
        """Print a remark on stderr, after the command's name."""
        print(terminal_text(f"{self.parser.prog}: {text}"), file=sys.stderr)

    def fail(self, error: Exception | str, status: int = 1) -> int:
        self.say(f"error: {error}")
        return status

    def _terminate(self, number: int) -> None:
        """Stop as Ctrl-C would, but only once: a terminal that closes sends SIGHUP twice."""
        if not self._terminated_by:
            self._terminated_by = number
            handler = signal.getsignal(signal.SIGINT)
            (handler if callable(handler) else signal.default_int_handler)(number, None)

    def _skip(self, file: Skipped) -> None:
        self.skipped.append(file)
        print(file.message, terminal_text(f"{file.path}: skipped"), sep="\n", file=sys.stderr)


def print_report(
    style: str,
    sentences: Iterable[str],
    columns: Sequence[Column[Row]],
    rows: Iterable[Row],
    json_fields: Mapping[str, object],
) -> None:
    """Print as --format asks: `sentences` above a table of `rows`, the rows as CSV, or `json_fields`."""
    if style == "json":
        sys.stdout.writelines(json_pieces(json_fields))
    elif style == "csv":
        sys.stdout.writelines(csv_lines(columns, rows))
    else:
        print(*map(terminal_text, sentences), "", sep="\n")
        sys.stdout.writelines(table_lines(columns, rows))
