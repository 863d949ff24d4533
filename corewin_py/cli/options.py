"""The options that the commands share, and the printing of errors."""

import argparse
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NoReturn

from corewin_py.base.wording import quoted, terminal_text
from corewin_py.cli.pmars_syntax import RULE_LETTERS, with_option_files
from corewin_py.redcode.diagnostics import AssemblyError, Diagnostic
from corewin_py.redcode.rules import DIALECTS, PRESETS, Rules, RulesError
from corewin_py.redcode.shape import Shape, parse_shape

EXIT_USAGE = 2
EXIT_BAD_WARRIOR = 3

_OPTIONS = {field: letter for field, (letter, _) in RULE_LETTERS.items()} | {
    "score_formula": "-=",
    "shape": "--shape",
}


class Parser(argparse.ArgumentParser):
    """An argument parser whose errors take two lines, without the usage, and exit with status 2."""

    takes_option_files = False

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        return super().parse_known_args(self.expand_option_files(args), namespace)

    def parse_known_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        return super().parse_known_intermixed_args(self.expand_option_files(args), namespace)

    def expand_option_files(self, args: list[str]) -> list[str]:
        try:
            return with_option_files(args, self._option_string_actions) if self.takes_option_files else args
        except ValueError as error:
            self.error(str(error))

    def error(self, message: str) -> NoReturn:
        self.exit(EXIT_USAGE, terminal_text(f"{self.prog}: error: {message}\nTry '{self.prog} --help'.\n"))


def whole_number(low: int) -> Callable[[str], int]:
    """An argparse type for numbers from `low` up."""

    def convert(text: str) -> int:
        try:
            if int(text) >= low:
                return int(text)
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not a whole number of {low} or more")

    return convert


def add_shared_options(parser: Parser, *, letters: bool = False) -> None:
    """The long options of every command; with `letters`, also pMARS's options for the rules."""
    parser.add_argument(
        "--threads", type=whole_number(1), metavar="N", help="threads to use (one per processor core)"
    )
    group = parser.add_argument_group("rules")
    group.add_argument(
        "--preset",
        type=str.lower,
        choices=list(PRESETS),
        metavar="NAME",
        help=f"start from a hill's rules: {', '.join(PRESETS)} (94)",
    )
    group.add_argument("--dialect", type=str.lower, choices=DIALECTS, help="the dialect of Redcode (94)")
    group.add_argument("--shape", type=_shape, metavar="XxYxZ", help="fight in a volume, such as 40x20x10")
    group.add_argument(
        "--no-early-draw",
        dest="early_draw",
        action="store_const",
        const=False,
        help="do not end a round early when only imps are left",
    )
    if letters:
        parser.takes_option_files = True
        group.add_argument(
            "-@", metavar="FILE", help="read more options from a file, or with - from standard input"
        )
        for field, (letter, meaning) in RULE_LETTERS.items():
            group.add_argument(letter, dest=field, type=whole_number(0), metavar="N", help=meaning)
        group.add_argument("-8", dest="dialect", action="store_const", const="88", help="accept ICWS'88 only")
        group.add_argument(
            "--score", "-=", dest="score_formula", metavar="FORMULA", help="a survivor's points ((W*W-1)/S)"
        )


def rules_from(parser: argparse.ArgumentParser, options: argparse.Namespace) -> Rules | None:
    """The rules that the options ask for, or None if they name none. Impossible rules exit with status 2."""
    fields = (*_OPTIONS, "dialect", "early_draw")
    changes: dict[str, Any] = {field: getattr(options, field, None) for field in fields}
    changes = {field: value for field, value in changes.items() if value is not None}
    if not changes and options.preset is None:
        return None
    for field in changes.keys() & {"read_limit", "write_limit"}:
        changes.update({field: changes[field] or None, "limit_style": "pmars"})
    try:
        return Rules.preset(options.preset or "94", **changes)
    except RulesError as error:
        parser.error(explain(error))


def explain(error: ValueError) -> str:
    """The error's message, with the option that sets the field it names."""
    options = _OPTIONS | {"first_position": "-F", "permute": "-P"}
    if isinstance(error, RulesError) and error.field in options:
        return f"{error.field} ({options[error.field]}) {error.reason}"
    return str(error)


def print_diagnostics(diagnostics: Iterable[Diagnostic], path: Path | str | None) -> None:
    """To stderr, as `file:line:column: error: ...`, in the order of the text."""
    for diagnostic in sorted(diagnostics, key=lambda each: (each.line, each.column)):
        print(diagnostic.text(path), file=sys.stderr)


def print_failure(error: AssemblyError | OSError, name: Path | str) -> None:
    """Say on stderr why the warrior called `name` could not be loaded."""
    if isinstance(error, AssemblyError):
        print_diagnostics([*error.diagnostics, *error.warnings], error.path or name)
    else:
        print(terminal_text(f"{name}: error: {error.strerror or error}"), file=sys.stderr)


def _shape(text: str) -> Shape:
    try:
        return parse_shape(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
