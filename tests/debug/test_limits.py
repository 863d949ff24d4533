"""Read and write limits."""

import pytest
from support.scenes import scene


def targets(source, **rules):
    preview = scene(source, **rules).preview()
    return [(address + 4000) % 8000 - 4000 for address in (preview.a_target, preview.b_target)]


@pytest.mark.parametrize(
    ("offset", "folded"), [(400, 400), (401, -399), (403, -397), (-399, -399), (-400, 400)]
)
def test_an_offset_is_folded_into_the_limits_range(offset, folded):
    assert targets(f"mov {offset}, {offset}", read_limit=800) == [folded, offset]
    assert targets(f"mov {offset}, {offset}", write_limit=800) == [offset, folded]


@pytest.mark.parametrize("opcode", ["mov", "add", "sub", "mul", "div", "mod", "ldp", "djn"])
def test_b_targets_that_are_changed_take_the_write_limit(opcode):
    assert targets(f"{opcode} 130, 130", read_limit=100, write_limit=80) == [30, -30]


@pytest.mark.parametrize("opcode", ["jmp", "jmz", "jmn", "spl", "seq", "sne", "slt", "stp"])
def test_every_other_target_takes_the_read_limit(opcode):
    assert targets(f"{opcode} 130, 130", read_limit=100, write_limit=80) == [30, 30]


@pytest.mark.parametrize(("mode", "pointer"), [("@", 30), ("*", 30), *((mode, 7970) for mode in "<>{}")])
def test_a_pointer_takes_the_write_limit_only_if_it_is_changed(mode, pointer):
    assert scene(f"jmp {mode}130", read_limit=100, write_limit=80).preview().a_pointer == pointer


@pytest.mark.parametrize("style", ["corewin", "pmars"])
def test_an_indirect_offset_is_folded_twice(style):
    debugger = scene("mov @500, -1", read_limit=800, limit_style=style)
    debugger.set_cell(-300, "dat 0, -150")
    assert (debugger.preview().a_pointer, debugger.preview().a_target) == (7700, 350)


def test_a_limit_need_not_divide_the_core():
    assert targets("mov -100, 0", read_limit=300)[0] == -100
    assert targets("mov 160, 0", read_limit=300)[0] == -140
    assert targets("mov -160, 0", read_limit=300)[0] == 7840 % 300


def test_moving_on_and_skipping_are_never_folded():
    debugger = scene("seq 0, 0", read_limit=1, write_limit=1)
    debugger.step()
    assert debugger.processes(0) == [2]


@pytest.mark.parametrize(("style", "result"), [("corewin", 11), ("pmars", 21)])
def test_the_styles_differ_in_where_a_written_cells_old_value_comes_from(style, result):
    debugger = scene("add #1, 130", read_limit=100, write_limit=80, limit_style=style)
    debugger.set_cell(-30, "dat 0, 10")
    debugger.set_cell(30, "dat 0, 20")
    debugger.step()
    assert debugger.cell(-30).b == result
