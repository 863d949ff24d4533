"""`corewin check`."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from corewin_py.base.refusal import Refusal
from corewin_py.base.tables import json_pieces, table_lines
from corewin_py.base.wording import counted, terminal_text
from corewin_py.cli.compiling import compile_first
from corewin_py.cli.options import (
    EXIT_BAD_WARRIOR,
    Parser,
    add_shared_options,
    explain,
    print_diagnostics,
    print_failure,
    rules_from,
)
from corewin_py.mars.native.variants import Job
from corewin_py.redcode.assembler.assemble import assemble
from corewin_py.redcode.collection import collect
from corewin_py.redcode.diagnostics import AssemblyError
from corewin_py.redcode.rules import Rules
from corewin_py.tuning.check import report
from corewin_py.tuning.check.model import Check
from corewin_py.tuning.check.run import check_warrior

# Later damage mostly follows from the first, as ruined copies run on.
_DAMAGE_ROWS = 6


def run(argv: Sequence[str]) -> int:
    parser = _parser()
    options = parser.parse_intermixed_args(argv)
    rules = rules_from(parser, options) or Rules()
    try:
        collection = collect(options.warriors)
    except OSError as error:
        print_failure(error, error.filename or parser.prog)
        return EXIT_BAD_WARRIOR
    for note in collection.notes:
        print(terminal_text(f"{parser.prog}: {note}"), file=sys.stderr)
    if not collection.sources:
        parser.error("there is no warrior to check")

    checks: list[Check] = []
    for source in collection.sources:
        try:
            warrior = assemble(source.read().text, rules, path=source.path)
        except (AssemblyError, OSError) as error:
            print_failure(error, source.path)
            continue
        compile_first(rules, Job.TRACE)
        try:
            check = check_warrior(warrior, rules)
        except Refusal as error:
            parser.error(explain(error))
        if options.format == "table":
            print("\n" * bool(checks), *_table(check), sep="", end="", flush=True)
        print_diagnostics([*warrior.warnings, *check.warnings()], source.path)
        checks.append(check)
    if options.format == "json":
        sys.stdout.writelines(
            json_pieces({"version": report.JSON_VERSION, "warriors": map(report.check_json, checks)})
        )
    return 0 if len(checks) == len(collection.sources) else EXIT_BAD_WARRIOR


def _parser() -> Parser:
    parser = Parser(
        prog="corewin check",
        usage="%(prog)s [options] WARRIOR...",
        description="Run each warrior alone, and list its parts, its quickscan's probes, its self-damage "
        "and its imp rings. Whatever is really wrong is printed as a warning, with its line.",
    )
    add = parser.add_argument
    add("warriors", nargs="+", type=Path, metavar="WARRIOR", help="files, folders or archives")
    add(
        "--format",
        type=str.lower,
        choices=("table", "json"),
        default="table",
        help="how to print the results (table)",
    )
    add_shared_options(parser, letters=True)
    return parser


def _table(check: Check) -> Iterator[str]:
    yield terminal_text(f"{report.headline(check)}\n{report.fate(check)}\n\n")
    yield from table_lines(report.PART_COLUMNS, check.anatomy.parts)
    if check.probes:
        yield f"\n{report.coverage(check)}\n"
        yield from table_lines(report.probe_columns(check), check.probes)
    if check.self_damage:
        yield "\nSelf-damage, much of which is usually by design:\n"
        rows = sorted(check.self_damage, key=lambda row: row.first_cycle)
        yield from table_lines(report.DAMAGE_COLUMNS, rows[:_DAMAGE_ROWS])
        if later := rows[_DAMAGE_ROWS:]:
            yield f"--format json has {len(later):,} more, from cycle {later[0].first_cycle:,} on.\n"
    if check.rings:
        yield "\n"
        yield from table_lines(report.RING_COLUMNS, check.rings)
    yield f"\n{counted(len(check.findings), 'finding') if check.findings else 'No findings'}.\n"
