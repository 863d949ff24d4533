"""`corewin` with no command: open the window."""

import argparse
import gc
from pathlib import Path

from corewin_py.cli import COMMANDS, command_named
from corewin_py.cli.options import Parser, add_shared_options, rules_from


def run(argv: list[str]) -> int:
    parser = Parser(
        prog="corewin",
        usage="%(prog)s [options] [WARRIOR... | WORKSPACE]\n       %(prog)s COMMAND ...",
        description="A Core War debugger and simulator. Opens the window, paused at cycle 0.",
        epilog="commands, each with its own --help:\n"
        + "".join(f"  corewin {name:12}{summary}\n" for name, summary in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "files",
        nargs="*",
        metavar="WARRIOR",
        help="a Redcode file, a bundled warrior such as dwarf, or one workspace (default: the last used)",
    )
    parser.add_argument("--version", action="store_true", help="show the version number and exit")
    add_shared_options(parser, letters=True)
    options = parser.parse_intermixed_args(argv)
    if options.version:
        from importlib.metadata import version  # slow to import

        print(f"CoreWin-py {version('corewin-py')}")
        parser.exit()
    if options.files and command_named(options.files[0]) and not Path(options.files[0]).is_file():
        parser.error(f"the command '{options.files[0]}' must come before the options")
    rules = rules_from(parser, options)

    # For a quicker start. The window collects garbage from a timer.
    gc.disable()
    from corewin_py.qt.shell import app

    return app.run(options.files, rules, options.threads)
