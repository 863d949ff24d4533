"""What must never change a result: early draw, and the number of threads."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import reference_battles as generated

from corewin_py import Debugger, Rules, assemble, play

pytestmark = pytest.mark.slow

IMPS = ["MOV.I $0, $1", "MOV.I #0, $1", "MOV.I #5, $1"]
NEARLY_IMPS = [
    "MOV.AB #0, $1",
    "MOV.F $0, $1",
    "MOV.I $0, $2",
    "MOV.I $1, $1",
    "MOV.I #0, }1",
    "MOV.I #1, @1",
]


@st.composite
def imp_battles(draw):
    """Rounds long enough for early draw to be looked for, under rules that can spoil an imp."""
    size = 60
    field = draw(
        st.sampled_from(
            [
                {},
                {"write_limit": 1},
                {"write_limit": 2},
                {"read_limit": 1},
                {"read_limit": 1, "write_limit": 10, "limit_style": "pmars"},
                {"shape": (15, 2, 2)},
            ]
        )
    )
    turns = ["TRN -1", "TRN [0,1]"] if "shape" in field else []
    imp = st.sampled_from(IMPS)
    line = st.one_of(imp, imp, st.sampled_from(NEARLY_IMPS + turns), generated.lines(size))
    warriors = draw(st.integers(2, 3))
    battle = draw(generated.battles(size, line, warriors, max_cycles=5000, **field))
    # A motor never stands on an imp, so take most of them away.
    bare = [source.split("\n", draw(st.sampled_from([2, 2, 0])))[-1] for source in battle.sources]
    return battle._replace(sources=bare)


def outcome(battle, rounds, threads=1, **changes):
    result = play(*battle.load(**changes), rounds, first_position=battle.first_position, threads=threads)
    return list(result.scores), list(result.rounds)


@settings(max_examples=300)
@given(imp_battles())
def test_early_draw_changes_no_round(battle):
    assert outcome(battle, 10, early_draw=True) == outcome(battle, 10, early_draw=False)


@given(imp_battles())
def test_nobody_dies_in_running_on_from_an_early_draw(battle):
    warriors, rules = battle.load(early_draw=True)
    debugger = Debugger(warriors, rules, first_position=battle.first_position)
    stop = debugger.run()
    processes = [len(debugger.processes(index)) for index in range(len(warriors))]
    debugger.step(len(warriors) * rules.max_cycles)
    assert [len(debugger.processes(index)) for index in range(len(warriors))] == processes
    assert debugger.outcome == ("draw" if stop.reason == "early_draw" else stop.reason)


def test_those_rounds_are_long_enough_to_end_in_an_early_draw():
    rules = Rules(core_size=60, max_cycles=5000, max_length=8)
    assert Debugger([assemble(imp, rules) for imp in IMPS], rules, seed=1).run().reason == "early_draw"


@settings(max_examples=40)
@given(st.one_of(generated.rings(), generated.melees(), generated.pspace_battles(), generated.volumes()))
def test_threads_change_no_round(battle):
    alone = outcome(battle, 301)
    assert outcome(battle, 301, threads=2) == alone
    assert outcome(battle, 301, threads=5) == alone
