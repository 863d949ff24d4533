"""The debugger's fast loops must record, count and halt as its general loop does."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support.scenes import battle, everything, scene
from support.variants import only_variants

PAPER = "spl 1 | spl 1 | spl @0, 23 | mov }-1, >-1 | mov 2, >17 | jmp -3, <31"
STONE = "spl 0 | add #7, 1 | mov 2, <5 | seq -1, @-1 | djn -3, {9 | jmp -5"
SIZE = 300


@pytest.fixture(autouse=True, scope="module")
def fast_variants():
    with only_variants(general=False):
        yield


def fast_share(debugger):
    return debugger._state.recorded.control["fast_steps"] / max(debugger.steps, 1)


def fast_and_general(make):
    fast, general = make(), make()
    general.log_attacks(True)  # Only the general loop can log.
    return fast, general


@pytest.mark.parametrize(
    ("names", "rules"),
    [
        (("paper", "stone"), {}),
        (("scanner", "impring"), {}),
        (("vampire", "paper"), {}),
        (("paper", "stone"), {"read_limit": 4000, "write_limit": 7000}),
        (("paper", "stone"), {"read_limit": 4000, "limit_style": "pmars"}),
        (("paper", "stone", "scanner", "impring"), {}),
    ],
)
def test_it_tracks_as_the_general_loop_does(names, rules):
    fast, general = fast_and_general(lambda: battle(*names, max_cycles=6000, **rules))
    for debugger in (fast, general):
        debugger.track(0, count=12)
        debugger.track(5)
        debugger.add_breakpoint(2000, frequency=0, count=2000)
        debugger.step(3001)
        debugger.fill(0, 2, "spl 2")
        debugger.run()
    assert everything(fast) == everything(general)
    assert fast.chart().marks == general.chart().marks
    assert fast_share(fast) > 0.3 and fast_share(general) == 0


BREAKPOINT = st.fixed_dictionaries(
    {
        "address": st.one_of(st.integers(0, 5), st.integers(150, 155), st.integers(0, SIZE - 1)),
        "events": st.sets(st.sampled_from(["execute", "write", "incdec", "compare", "read"]), min_size=1),
        "frequency": st.sampled_from([0, 1, 7, 60]),
        "movable": st.booleans(),
        "count": st.sampled_from([1, 1, 9]),
        "condition": st.sampled_from([None, None, "CYCLE % 3 == 0", "PROCESSES > 20", "B > A"]),
        "warrior": st.sampled_from([None, None, 0, 1]),
    }
)
HALTS = st.sets(st.sampled_from(["process_death", "warrior_death"]))
LIMITS = st.sampled_from([None, None, SIZE - 20])


@settings(max_examples=60)
@given(st.sampled_from([[PAPER], [STONE], [STONE, PAPER]]), st.lists(BREAKPOINT, max_size=4), HALTS, LIMITS)
@example(
    [PAPER], [{"address": 3, "events": {"execute", "write"}, "frequency": 60, "movable": True}], set(), None
)
def test_it_halts_where_the_general_loop_does(others, breakpoints, halt_on, limit):
    rules = {
        "core_size": SIZE,
        "max_length": 10,
        "max_cycles": 2500,
        "max_processes": 40,
        "read_limit": limit,
    }
    fast, general = fast_and_general(lambda: scene(PAPER, *others, **rules))
    stops = []
    for debugger in (fast, general):
        for each in breakpoints:
            debugger.add_breakpoint(**each)
        debugger.halt_on = halt_on
        debugger.step(400)  # past the first contact, before which only the general loop runs
        stops.append([debugger.run() for _ in range(25)] + [debugger.run_back() for _ in range(3)])
    assert stops[0] == stops[1]
    assert everything(fast) == everything(general)
    assert fast_share(fast) > 0
