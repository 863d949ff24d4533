"""Which instruction raises which event on which cell."""

import pytest
from support.scenes import scene

ARITHMETIC = ["add", "sub", "mul", "div", "mod"]
# Cell 1 points at 5 through its A-field and at 7 through its B-field. No divisor is zero.
DATA = " | dat 4, 6" + " | dat 1, 1" * 7


def cells_raising(event, instruction, **rules):
    debugger = scene(instruction + DATA, **rules)
    breakpoint = debugger.add_breakpoint(0, events={event}, count=10)
    debugger.step()
    return {place.address: place.hits for place in breakpoint.places() if place.hits}


@pytest.mark.parametrize("opcode", ["mov", "ldp", *ARITHMETIC])
def test_write_is_raised_on_the_b_target_even_if_nothing_changes(opcode):
    assert cells_raising("write", f"{opcode} 2, 3") == {3: 1}
    assert cells_raising("write", f"{opcode} 2, #1") == {0: 1}


@pytest.mark.parametrize("opcode", ["jmp", "spl", "djn", "jmz", "seq", "slt", "stp", "nop", "dat"])
def test_other_opcodes_raise_no_write(opcode):
    assert cells_raising("write", f"{opcode} 2, >3") == {}


def test_xch_writes_its_a_target():
    assert cells_raising("write", "xch 2 3", dialect="x16") == {2: 1}


@pytest.mark.parametrize("mode", "<>{}")
def test_incdec_is_raised_on_the_pointer(mode):
    assert cells_raising("incdec", f"nop {mode}1, {mode}2") == {1: 1, 2: 1}
    assert cells_raising("incdec", f"dat {mode}1, @2") == {1: 1}


def test_djn_decrements_its_b_target():
    assert cells_raising("incdec", "djn 2, @1") == {7: 1}
    assert cells_raising("incdec", "djn 2, #5") == {0: 1}


@pytest.mark.parametrize("opcode", ["seq", "cmp", "sne", "slt"])
def test_comparisons_compare_both_targets_unless_immediate(opcode):
    assert cells_raising("compare", f"{opcode} *1, @1") == {5: 1, 7: 1}
    assert cells_raising("compare", f"{opcode} #2, 3") == {3: 1}
    assert cells_raising("compare", f"{opcode} 2, #3") == {2: 1}
    assert cells_raising("read", f"{opcode} 2, 3") == {}


@pytest.mark.parametrize("opcode", ["jmz", "jmn", "djn"])
def test_conditional_jumps_compare_only_the_b_target(opcode):
    assert cells_raising("compare", f"{opcode} 2, 3") == {3: 1}
    assert cells_raising("compare", f"{opcode} 2, #3") == {}


@pytest.mark.parametrize("mode", "@*<>{}")
def test_every_indirect_mode_reads_its_pointer(mode):
    assert cells_raising("read", f"jmp {mode}1, {mode}2") == {1: 1, 2: 1}


@pytest.mark.parametrize("opcode", ["mov", "ldp", "stp", *ARITHMETIC])
def test_a_source_is_read_unless_immediate(opcode):
    assert cells_raising("read", f"{opcode} 2, 3") == {2: 1}
    assert cells_raising("read", f"{opcode} #2, 3") == {}


def test_execute_halts_before_and_the_others_after():
    debugger = scene("nop 0 | mov 0, 5 | jmp 0")
    debugger.add_breakpoint(1)
    debugger.add_breakpoint(6, events={"write"})
    before, after = debugger.run(), debugger.run()
    assert (before.reason, before.address, before.steps) == ("breakpoint", 1, 1)
    assert (after.reason, after.address, after.steps) == ("breakpoint", 6, 2)


def test_execute_halts_for_any_warrior():
    debugger = scene("jmp 0", "jmp -3990")
    debugger.add_breakpoint(10)
    assert debugger.run().halts[0].warrior == 1


def test_one_instruction_makes_one_hit_on_a_cell():
    debugger = scene("mov <1, >1 | dat 0, 1")
    breakpoint = debugger.add_breakpoint(1, events={"read", "write", "incdec"}, test="1")
    debugger.step()
    assert breakpoint.hits == 1


def test_a_test_needs_the_cell_to_change():
    debugger = scene("mov 4, 4 | mov.ab #0, 3 | mov.ab #7, 2 | jmp 0 | dat 0, 0")
    debugger.add_breakpoint(4, events=(), test="A == 0")
    stop = debugger.run()
    assert (stop.steps, stop.halts[0].event) == (3, "test")


def test_a_test_is_an_event_and_not_a_filter():
    debugger = scene("add #1, 2 | jmp -1 | dat 0, 0")
    debugger.add_breakpoint(2, events={"write"}, test="B == 100")
    assert debugger.run().steps == 1


@pytest.mark.parametrize(
    ("test", "value"),
    [
        ("b == -3", 7997),
        ("B != -1", 7998),
        ("B < CORESIZE - 4", 7995),
        ("B <= 7990 && A == 0", 7990),
        ("!(B > 7980) || A", 7980),
        ("B % 1000 * 2 == 1900", 7950),
        ("-B / 1000 >= -6", 6999),
        ("1 / (B - 7999) == -1", 7998),
    ],
)
def test_a_test_sees_fields_as_unsigned_but_equality_wraps(test, value):
    debugger = scene("djn 0, 1 | dat 0, 0")
    debugger.add_breakpoint(1, events=(), test=test)
    assert debugger.run().reason == "breakpoint"
    assert debugger.cell(1).b == value
