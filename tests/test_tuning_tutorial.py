"""The claims of docs/tutorial-tuning.md, checked with the sources on that page.

Its search is too long for a test, so the values that it found are checked instead.
"""

import json
import re
from pathlib import Path

import pytest

from corewin_py import Rules
from corewin_py.cli import main
from corewin_py.redcode.tunable.tune import find_constants, set_values

PAGE = (Path(__file__).parents[1] / "docs" / "tutorial-tuning.md").read_text(encoding="utf-8")
WEAK, FIXED, BEST_VALUES = re.findall(r"```redcode\n(.*?)```", PAGE, re.DOTALL)
OPPONENTS = re.search(r'OPPONENTS="(.*)"', PAGE)[1].split()


@pytest.fixture
def corewin(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    values = {each.name: each.value for each in find_constants(BEST_VALUES, Rules())}
    for name, text in (("flint", WEAK), ("fixed", FIXED), ("tuned", set_values(FIXED, Rules(), values))):
        Path(f"{name}.red").write_text(text)

    def run(words):
        assert main([*words.split(), "--against", *OPPONENTS, "--seed", "1"]) == 0
        return capsys.readouterr().out

    return run


def test_flint_loses_late_and_wins_early(corewin):
    report = corewin("analyse flint.red")
    assert "Score 57.6" in report
    assert re.search(r"34% of your losses.*killed by a clear around cycle 8,300", report)
    assert re.search(r"98% of your wins.*killed by your stone around cycle 910", report)


def test_the_fix_helps(corewin):
    assert re.search(r"Better: .* from 57\.6 to 145\.0", corewin("compare flint.red fixed.red"))


def test_the_tuned_values_help_most_against_scanner_and_not_against_dwarf(corewin):
    assert re.search(r"Better: .* from 145\.0 to 177\.2", corewin("compare fixed.red tuned.red"))
    rows = json.loads(corewin("compare fixed.red tuned.red --format json"))["opponents"]
    changes = {row["opponent"]: row["difference"] for row in rows}
    assert max(changes, key=changes.get) == "Scanner" and changes["Dwarf"] < 0
