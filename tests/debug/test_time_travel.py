import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.scenes import battle, everything, halting_steps, scene

from corewin_py import Rules, assemble, play
from corewin_py.debug.timeline import checkpoints, timeline
from corewin_py.mars.cancel import Cancelled

LOOP = "nop 0 | nop 0 | jmp -2"
PAPER = "spl 1 | spl 1 | spl @0, 23 | mov }-1, >-1 | mov 2, >17 | jmp -3, <31"
STONE = "spl 0 | stp.b 2, #1 | add #7, 1 | mov 2, <5 | jmp -3"
SIZE = 120

addresses = st.integers(0, SIZE - 1)
moves = st.one_of(
    st.tuples(st.sampled_from(["step", "back", "seek", "seek_cycle", "run"]), st.integers(0, 700)),
    st.tuples(st.sampled_from(["run_back", "step_cycle", "back_cycle", "step_process", "preview"])),
    st.tuples(st.just("cell_history"), addresses),
)
edits = st.one_of(
    st.tuples(st.just("set_cell"), addresses, st.sampled_from(["mov 0, 1", "spl 0, <3", "dat >1, 2"])),
    st.tuples(st.just("set_pspace"), st.integers(0, 1), st.integers(0, 3), addresses),
    st.tuples(st.just("add_process"), st.integers(0, 1), addresses),
    st.tuples(st.just("kill_process"), st.integers(0, 1), st.just(0)),
)
removals = st.tuples(st.just("remove_breakpoint"), st.integers(0, 1))
breakpoints = st.tuples(
    st.just("add_breakpoint"),
    st.integers(0, 5) | addresses,
    st.sets(st.sampled_from(["execute", "write", "incdec", "read"]), min_size=1),
    st.integers(0, 3),
    st.booleans(),
)


@pytest.fixture
def close_checkpoints(monkeypatch):
    """So that a short round has many checkpoints, and has to thin them out."""
    monkeypatch.setattr(timeline, "_MIN_SPACING", 32)
    monkeypatch.setattr(timeline, "_STEPS_PER_CELL", 0)
    monkeypatch.setattr(checkpoints, "BUDGET", 100_000)


def duel():
    return scene(PAPER, STONE, core_size=SIZE, max_length=10, max_processes=40, max_cycles=600)


def attempt(debugger, name, *arguments):
    try:
        getattr(debugger, name)(*arguments)
    except ValueError:
        return False
    return True


@pytest.mark.usefixtures("close_checkpoints")
@settings(max_examples=150)
@given(st.lists(st.one_of(moves, moves, edits, breakpoints, removals), max_size=25))
def test_any_way_of_getting_to_a_step_gives_the_state_of_running_straight_there(actions):
    debugger, events = duel(), []
    for action in actions:
        steps, name = debugger.steps, action[0]
        if name == "remove_breakpoint":  # Then it is as if it had never been set.
            settings_made = [index for index, (_, each) in enumerate(events) if each[0] == "add_breakpoint"]
            if action[1] < len(settings_made):
                debugger.remove_breakpoint(debugger.breakpoints[action[1]])
                del events[settings_made[action[1]]]
        elif attempt(debugger, *action) and name.startswith(("set_", "add_", "kill_")):
            if name != "add_breakpoint":  # An edit discards the edits of the old future.
                events = [(at, each) for at, each in events if at <= steps or each[0] == "add_breakpoint"]
            events.append((steps, action))
    straight, expected = duel(), everything(debugger)
    made = {}
    for index, (steps, (name, *arguments)) in sorted(enumerate(events), key=lambda event: event[1][0]):
        if steps <= debugger.steps:
            straight.step(steps - straight.steps)
            made[index] = getattr(straight, name)(*arguments)
    straight.step(debugger.steps - straight.steps)
    # One that is set later is at its address, uncounted.
    expected["breakpoints"], found = [], []
    set_ones = [(index, action) for index, (_, action) in enumerate(events) if action[0] == "add_breakpoint"]
    for breakpoint, (index, action) in zip(debugger.breakpoints, set_ones, strict=True):
        twin = made.get(index) or straight.add_breakpoint(*action[1:])
        expected["breakpoints"].append((breakpoint.hits, breakpoint.copies, breakpoint.places()))
        found.append((twin.hits, twin.copies, twin.places()))
    actual = everything(straight) | {"breakpoints": found}
    for state in (expected, actual):
        state["cells"] = [(*cell[:3], len(cell[3])) for cell in state["cells"]]
    assert actual == expected


@pytest.mark.usefixtures("close_checkpoints")
@settings(max_examples=40)
@given(st.lists(breakpoints, min_size=1, max_size=3))
def test_running_backwards_finds_the_halts_of_running_forwards(actions):
    debugger, forwards, backwards = duel(), [], []
    for _, *arguments in actions:
        debugger.add_breakpoint(*arguments)
    while len(forwards) < 30 and (stop := debugger.run()).reason == "breakpoint":
        forwards.append(stop)
    end = debugger.steps
    while (stop := debugger.run_back()).reason == "breakpoint":
        backwards.append(stop)
    assert backwards[::-1] == [stop for stop in forwards if stop.steps < end]
    assert (stop.reason, debugger.steps) == ("start", 0)


@pytest.mark.usefixtures("close_checkpoints")
def test_history_stays_within_its_budget():
    debugger = duel()
    debugger.step(1200)
    assert 20_000 < debugger._state.timeline.checkpoints.size <= 100_000


def test_seeking_in_a_standard_round():
    debugger, straight = battle("paper", "paper"), battle("paper", "paper")
    for each in (debugger, straight):
        each.track(4)
    debugger.run()
    debugger.back(10_001)
    straight.step(149_999)
    assert everything(debugger) == everything(straight)


def test_before_it_was_set_a_breakpoint_is_fixed_uncounted_and_halts_every_time():
    debugger = scene("nop 0 | mov -1, 9 | jmp -2")
    debugger.step(10)
    breakpoint = debugger.add_breakpoint(0, frequency=2, movable=True)
    assert (debugger.run_back().steps, breakpoint.hits, breakpoint.addresses) == (9, 0, (0,))
    debugger.seek(1)
    assert halting_steps(debugger, 4) == [3, 6, 9, 15]
    assert breakpoint.addresses == (0, 10)


def test_an_edit_replays_and_discards_the_old_future():
    debugger = scene(LOOP)
    debugger.step(20)
    debugger.set_cell(100, "dat 1, 1")
    debugger.seek(10)
    assert debugger.cell(100).a == 0
    debugger.seek(25)
    assert debugger.cell(100).a == 1
    debugger.seek(10)
    debugger.set_cell(101, "dat 2, 2")
    assert debugger.status().furthest == 10
    debugger.seek(25)
    assert (debugger.cell(100).a, debugger.cell(101).a) == (0, 2)


def test_cycles_forwards_and_backwards():
    debugger, steps = scene(LOOP, LOOP, LOOP), []
    debugger.step()
    for move in ("step_cycle", "step_cycle", "back_cycle", "step", "back_cycle", "back_cycle", "back_cycle"):
        getattr(debugger, move)()
        steps.append(debugger.steps)
    assert steps == [3, 6, 3, 4, 3, 0, 0]


def test_stepping_one_process_among_many():
    debugger = scene("jmp 0", "spl 1 | spl 1 | spl 1 | jmp 0")
    debugger.step(15)
    debugger.move_process(1, 0, 100)
    debugger.fill(100, 3, "nop 0")
    for address in (101, 102, 103):
        debugger.step_process()
        assert (debugger.turn, debugger.processes(1)[0]) == (1, address)
    steps = debugger.steps
    debugger.step_process()
    assert debugger.steps == steps + 1


def test_a_long_seek_reports_progress_and_can_be_cancelled():
    debugger, shares = scene(LOOP, max_cycles=10**7), []

    def report(share):
        shares.append(share)
        if share > 0.25:
            raise Cancelled

    debugger.on_progress = report
    with pytest.raises(Cancelled):
        debugger.seek(4_000_000)
    assert shares == sorted(shares)
    assert 1_000_000 < debugger.steps < 1_500_000
    assert debugger.processes(0) == [debugger.steps % 3]


def cancel(_):
    raise Cancelled


@pytest.mark.parametrize("question", ["cell_history", "post_mortem", "story"])
def test_a_cancelled_question_leaves_the_round_as_it_was(question):
    debugger = scene("jmp 0", "djn 0, #0 | djn -1, #50", max_cycles=10**6)
    debugger.track(4000)
    debugger.step(10)
    debugger.set_cell(1, "dat 1, 1")
    assert debugger.run().reason == "win"
    before, debugger.on_progress = everything(debugger), cancel
    with pytest.raises(Cancelled):
        getattr(debugger, question)(1)
    assert everything(debugger) == before


def test_the_chart_can_be_read_after_making_a_warrior_was_cancelled():
    debugger = scene(LOOP, max_cycles=10**6)
    debugger.step(600_000)
    debugger.chart()
    debugger.on_progress = cancel
    with pytest.raises(Cancelled):
        debugger.add_process(1, 0)
    assert debugger.chart().processes[-1].tolist() == [1, 0]


@pytest.mark.usefixtures("close_checkpoints")
def test_a_breakpoint_inherits_nothing_from_the_one_whose_row_it_takes():
    debugger = scene("mov 0, 1", core_size=SIZE)
    old = debugger.track(0)
    debugger.step(100)
    debugger.remove_breakpoint(old)
    new = debugger.track(100)
    assert (new.hits, new.copies, new.addresses) == (0, 0, (100,))
    debugger.seek(70)
    assert (new.hits, new.copies, new.addresses) == (0, 0, (100,))
    debugger.seek(102)
    assert (new.hits, new.copies, new.addresses, old.addresses) == (2, 2, (100, 101, 102), ())


def counting_match():
    """The first warrior counts the rounds in P-space, and dies in the fourth."""
    rules = Rules(max_cycles=50)
    counter = assemble("ldp.ab #1, #0\nadd #1, -1\nstp.b -2, #1\nsne.ab #4, -3\ndat 0\njmp 0", rules)
    return play([counter, assemble("jmp 0", rules)], rules, rounds=6, seed=3)


def test_any_round_can_be_entered_with_the_pspace_that_the_earlier_left():
    result = counting_match()
    for index in (4, 0, 3, 5):
        debugger = result.debug(index)
        assert debugger.pspace(0)[:2] == [{0: 7999, 4: 0}.get(index, 2), index]
        assert (debugger.positions, debugger.turn) == (result.rounds[index].positions, index % 2)
        assert debugger.run().reason == ("win" if index == 3 else "draw")


def test_the_next_round_that_a_warrior_loses():
    debugger = counting_match().debug(0)
    assert (debugger.next_lost_round(0), debugger.round, debugger.pspace(0)[1]) == (3, 3, 3)
    assert (debugger.next_lost_round(0), debugger.round) == (None, 3)


def test_an_edit_to_pspace_is_inherited_by_the_next_round():
    debugger = counting_match().debug(0)
    debugger.set_pspace(0, 1, 40)
    debugger.next_round()
    assert debugger.pspace(0)[1] == 41


def test_a_sampler_and_the_hit_log_are_restored_by_seeking():
    debugger = battle("paper", "stone")
    debugger.log_attacks(True)
    debugger.sample_every(100, lambda seen, each: (*(seen or ()), len(each.processes(0))))
    debugger.step(9050)
    sampled, hits = debugger.sampled, debugger.attacks()
    debugger.step(5000)
    debugger.seek(9050)
    assert (len(sampled), debugger.sampled) == (46, sampled)
    assert (debugger.attacks().recent, debugger.attacks().counts.tolist()) == (
        hits.recent,
        hits.counts.tolist(),
    )
    assert hits.counts[0, 1] and hits.counts[1, 0]
