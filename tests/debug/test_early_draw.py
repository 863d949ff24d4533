import pytest
from support.scenes import scene

from corewin_py import Rules, assemble, play

IMP = "mov 0, 1"


@pytest.mark.parametrize("other", [IMP, "mov.i #123, 1", "spl 1 | spl 1 | mov 0, 1"])
def test_imps_alone_draw_early(other):
    stop = scene(IMP, other).run()
    assert stop.reason == "early_draw"
    assert stop.steps <= 256


@pytest.mark.parametrize(
    ("sources", "rules"),
    [
        ([IMP, IMP], {"early_draw": False}),
        ([IMP], {}),
        ([IMP, "jmp 0"], {}),
        ([IMP, "spl 2 | jmp 0 | mov 0, 1"], {}),
        ([IMP, "mov.ab #0, 1 | jmp -1"], {}),
    ],
)
def test_anything_else_plays_on(sources, rules):
    assert scene(*sources, max_cycles=500, **rules).run().reason == "draw"


@pytest.mark.parametrize(("fake", "rules"), [("mov.ab #0, 1", {}), (IMP, {"write_limit": 1})])
def test_what_only_looks_like_an_imp_still_dies(fake, rules):
    # It is on copies of itself at the first checks for an early draw, and then runs off their end.
    debugger = scene(fake, fake, **rules)
    debugger.fill(0, 600, fake)
    debugger.fill(4000, 300, fake)
    assert debugger.run().reason == "win"


def test_an_imp_that_faces_the_wrong_way_in_a_volume_is_no_imp():
    debugger = scene(IMP, "trn [0,1,0]", shape=(8, 200, 1), positions=[0, 4], max_cycles=150)
    for row in range(1, 100):
        debugger.set_cell(4 + 8 * row, IMP)
    assert debugger.run().reason != "early_draw"


def test_one_can_step_and_run_on_past_it():
    debugger = scene(IMP, IMP, max_cycles=1000)
    drawn = debugger.run().steps
    debugger.step(3)
    assert (debugger.steps, debugger.outcome) == (drawn + 3, None)
    assert (debugger.run().reason, debugger.steps) == ("draw", 2000)
    debugger.seek(0)
    assert debugger.run().steps == drawn


def test_it_counts_as_a_round_of_full_length():
    imp = assemble(IMP, Rules())
    (played,) = play([imp, imp], Rules(), seed=1).rounds
    assert (played.length, played.survivors) == (80_000, (0, 1))
