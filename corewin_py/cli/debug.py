"""`corewin debug`: the console, with the options of `corewin mars`."""

from corewin_py.cli import mars


def run(argv: list[str]) -> int:
    return mars.run(argv, debug=True)
