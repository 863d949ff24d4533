import io
import sys
from typing import NamedTuple

import pytest

from corewin_py.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def corewin(capsys, monkeypatch, tmp_path):
    """Runs the command in this process, in an empty folder. Words are split at blanks."""
    monkeypatch.chdir(tmp_path)

    def run(words, *more, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"))
        try:
            status = main([*words.split(), *more])
        except SystemExit as exit_:
            status = exit_.code
        return Outcome(status, *capsys.readouterr())

    return run
