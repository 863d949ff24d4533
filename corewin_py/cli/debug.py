"""`corewin debug`, which is `corewin mars -e` with a help text of its own."""

from corewin_py.cli import mars


def run(argv: list[str]) -> int:
    return mars.run(argv, debug=True)
