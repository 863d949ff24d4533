"""`corewin steps`."""

from collections.abc import Sequence
from typing import TypeVar

from corewin_py.base.refusal import Refusal
from corewin_py.base.tables import FORMATS, Column, json_object
from corewin_py.cli.options import Parser, add_shared_options, rules_from, whole_number
from corewin_py.cli.playing import print_report
from corewin_py.redcode.rules import Rules
from corewin_py.tuning.steps import IMP_COLUMNS, best_steps, imp_steps, score_steps, step_columns

JSON_VERSION = 1
_ROWS = 20

Row = TypeVar("Row")


def run(argv: Sequence[str]) -> int:
    parser = _parser()
    # Since -8 is an option, argparse would take a negative step for one too.
    words = iter(argv)
    options = parser.parse_args([f"{word}={next(words, '')}" if word == "--step" else word for word in words])
    size = (rules_from(parser, options) or Rules()).core_size
    if options.imp:
        if options.mod or options.find or options.step:
            parser.error("--imp cannot be combined with --mod, --find or --step")
        _print(options.format, "Imp steps", size, IMP_COLUMNS, imp_steps(size, options.top))
        return 0
    if options.step:
        if options.mod:
            parser.error("--step cannot be combined with --mod: a step has its own")
        title, rows = "Steps", score_steps(size, options.step, options.find)
    else:
        title = "The best steps" + f" of mod {options.mod}" * bool(options.mod)
        title += f" by find-{options.find}" if options.find else " by optima score"
        try:
            rows = best_steps(size, options.top, options.mod, options.find)
        except Refusal as error:
            parser.error(str(error))
    _print(options.format, title, size, step_columns(options.find), rows)
    return 0


def _parser() -> Parser:
    parser = Parser(
        prog="corewin steps",
        usage="%(prog)s [options]",
        description="List the best bombing or scanning steps for a core size, or the steps of imp rings. "
        "A step and its negative are equally good.",
    )
    add = parser.add_argument
    add("--mod", type=whole_number(1), metavar="N", help="only steps that end up hitting every Nth cell")
    add(
        "--find",
        type=whole_number(1),
        metavar="X",
        help="rank by the hits needed until no X cells in a row are untouched (default: by optima score)",
    )
    add("--step", type=int, action="append", metavar="N", help="score this step; may be repeated")
    add("--imp", action="store_true", help="list imp rings: their points and steps")
    add("--top", type=whole_number(1), default=_ROWS, metavar="N", help=f"rows to list ({_ROWS})")
    add("--format", type=str.lower, choices=FORMATS, default="table", help="how to print the results (table)")
    add_shared_options(parser, letters=True)
    return parser


def _print(style: str, title: str, size: int, columns: Sequence[Column[Row]], rows: Sequence[Row]) -> None:
    fields = {
        "version": JSON_VERSION,
        "core_size": size,
        "steps": (json_object(columns, row) for row in rows),
    }
    print_report(style, [f"{title} in a core of {size:,}"], columns, rows, fields)
