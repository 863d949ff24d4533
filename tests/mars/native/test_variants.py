"""A result never depends on whether a fast variant ran, or the general one that stands in for it."""

import pytest
from support.variants import only_variants

from corewin_py import Rules, assemble_file, play
from corewin_py.mars.gauntlet import Gauntlet
from corewin_py.mars.match import Match
from corewin_py.mars.placement import schedule

pytestmark = pytest.mark.slow

PLAIN = Rules(max_cycles=4000)
LIMITED = PLAIN.replace(read_limit=4000, write_limit=1000)


def on_both(work):
    for general in (False, True):
        with only_variants(general=general):
            yield work()


@pytest.mark.parametrize(
    ("names", "rules", "statistics"),
    [
        (("paper", "switcher"), PLAIN, False),
        (("paper", "switcher"), PLAIN, True),
        (("vampire", "paper"), LIMITED, False),
        (("vampire", "paper"), LIMITED, True),
        (("vampire", "paper"), PLAIN.replace(min_core_size=7000), False),
        (("stone", "paper", "scanner", "switcher"), PLAIN, False),
        (("stone", "paper", "scanner", "switcher"), PLAIN, True),
        (("nano", "mite"), Rules.preset("nano"), False),
        (("stone", "paper", "scanner"), LIMITED, False),
    ],
)
def test_a_match_has_the_same_rounds(names, rules, statistics):
    warriors = [assemble_file(name, rules) for name in names]
    fast, general = on_both(lambda: play(warriors, rules, 12, seed=1, statistics=statistics).rounds)
    assert [(each.survivors, each.length, each.statistics) for each in fast] == [
        (each.survivors, each.length, each.statistics) for each in general
    ]


def test_a_gauntlet_has_the_same_survivors():
    mine, *opponents = (assemble_file(name, PLAIN) for name in ("hybrid", "dwarf", "scanner"))
    schedules = [schedule(Match([mine, each], PLAIN, 20, seed=1), 20) for each in opponents]
    fast, general = on_both(lambda: Gauntlet(opponents, PLAIN, schedules).play(mine).tolist())
    assert fast == general
