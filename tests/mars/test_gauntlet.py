import numpy as np
import pytest

from corewin_py import Rules, assemble, assemble_file
from corewin_py.mars.cancel import Cancel, Cancelled
from corewin_py.mars.gauntlet import Gauntlet
from corewin_py.mars.match import Match
from corewin_py.mars.placement import schedule
from corewin_py.mars.play import play_match

RULES = Rules(max_cycles=3000)
# It dies if it finds P-space cell 1 set: by itself in an earlier round, or by a warrior with its PIN.
FORGETFUL = "pin 5\nldp #1, 1\njmn 3, #0\nstp #1, #1\njmp 0"


def gauntlet_for(matches, cancel=None):
    schedules = [schedule(match, match.rounds) for match in matches]
    return Gauntlet([match.warriors[1] for match in matches], RULES, schedules, cancel)


def test_each_warrior_gets_the_results_of_separate_matches():
    warriors = [assemble_file(name, RULES) for name in ("hybrid", "dwarf", "scanner")]
    warriors += [assemble(FORGETFUL, RULES), assemble(FORGETFUL.replace("pin 5", ""), RULES)]

    def matches(warrior):
        return [Match([warrior, other], RULES, 3 + seed, seed=seed) for seed, other in enumerate(warriors)]

    gauntlet = gauntlet_for(matches(warriors[0]))
    for warrior in warriors:
        expected = np.concatenate([play_match(match).alive for match in matches(warrior)])
        assert gauntlet.play(warrior).tolist() == expected.tolist()


def test_it_can_be_cancelled():
    imp, cancel = assemble_file("imp", RULES), Cancel()
    gauntlet = gauntlet_for([Match([imp, imp], RULES, 2)], cancel)
    cancel.set()
    with pytest.raises(Cancelled):
        gauntlet.play(imp)
