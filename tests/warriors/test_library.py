"""What all the bundled warriors have in common, and how they fare against each other."""

import re

import pytest

from corewin_py import AssemblyError, Rules, assemble_file, play
from corewin_py.redcode.library import bundled_paths

NAMES = list(bundled_paths())


def home_rules(name):
    preset = re.match(r";redcode-(\w+)\n", bundled_paths()[name].read_text())[1]
    return Rules.preset(preset)


def test_the_library_is_found():
    assert {"imp", "dwarf", "paper", "nano", "x16-swapper", "volume-turner"} <= set(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_assembles_cleanly_and_introduces_itself(name):
    warrior = assemble_file(name, home_rules(name))
    assert not warrior.warnings
    assert warrior.name != "Unknown"
    assert warrior.author == ("A. K. Dewdney" if name in ("imp", "dwarf") else "CoreWin-py")
    assert re.search(r"^;strategy [A-Z].*\.$", warrior.source, re.MULTILINE)


@pytest.mark.parametrize("name", [name for name in NAMES if name != "imp"])
def test_refuses_a_core_that_it_was_not_written_for(name):
    home = home_rules(name)
    wrong = Rules(shape=(11, 3, 3)) if home.shape else home.replace(core_size=79, max_length=39)
    with pytest.raises(AssemblyError, match=r"(?i)assert"):
        assemble_file(name, wrong)


@pytest.mark.parametrize("name", NAMES)
def test_does_not_kill_itself(name):
    rules = home_rules(name)
    assert play([assemble_file(name, rules)], rules).rounds[0].survivors == (0,)


@pytest.mark.parametrize(
    ("winner", "loser"),
    [
        ("paper", "stone"),
        ("stone", "scanner"),
        ("scanner", "paper"),
        ("stone", "dwarf"),
        ("impring", "dwarf"),
        ("vampire", "impring"),
        ("hybrid", "vampire"),
        ("volume-paper", "volume-turner"),
    ],
)
def test_who_beats_whom(winner, loser):
    rules = home_rules(winner)
    scores = play([assemble_file(name, rules) for name in (winner, loser)], rules, 300, seed=1).scores
    assert scores[0] > 1.1 * scores[1]
