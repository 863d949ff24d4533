import pytest

from corewin_py import AssemblyError, Rules, assemble
from corewin_py.redcode.editing.conversion import convert_markers
from corewin_py.redcode.tunable.tune import tuned_ranges

RULES = Rules()


@pytest.mark.parametrize(
    ("marker", "advice", "step", "values"),
    [
        ("![4,8,12]", "'step equ 4 ;tune 4, 8, 12' instead", 4, (4, 8, 12)),
        ("![4, 8]:8", "'step equ 8 ;tune 4, 8' instead", 8, (4, 8)),
        ("!(100..7900):2365", "'step equ 2365 ;tune 100..7900' instead", 2365, range(100, 7901)),
        ("!(4..400, 4)", "'step equ 4 ;tune 4..400 by 4' instead", 4, range(4, 401, 4)),
        ("!(-3..(CORESIZE/2))", "'step equ -3 ;tune -3..(CORESIZE/2)' instead", 7997, range(-3, 4001)),
        ("!:2365", "'step equ 2365 ;tune' instead", 2365, range(8000)),
        ("4*!+2", "'CONST1 equ 1 ;tune' above, and CONST1 in its place", 6, range(8000)),
        ("4*!-2", "'CONST1 equ 1 ;tune' above, and CONST1 in its place", 2, range(8000)),
        ("4*!%3", "'CONST1 equ 1 ;tune' above, and CONST1 in its place", 1, range(8000)),
        ("7+!%3", "'CONST1 equ 1 ;tune 0..2' above, and CONST1 in its place", 8, range(3)),
    ],
)
def test_a_marker_gets_one_error_whose_advice_can_be_applied(marker, advice, step, values):
    text = f";redcode\nstep equ {marker} ; the step\nadd #step, 1\ndat step\n"
    with pytest.raises(AssemblyError) as raised:
        assemble(text, RULES)
    [error] = raised.value.diagnostics
    assert (error.line, error.column) == (2, 10 + marker.index("!")) and advice in error.message
    converted = convert_markers(text, RULES)
    assert assemble(converted, RULES).instructions[0].a == step and "; the step" in converted
    assert list(tuned_ranges(converted, RULES).values()) == [values]


def test_markers_in_operands_each_get_an_equ_and_prose_is_left_alone():
    text = "; Wow!\nCONST1\ni for 2\nmov !+1, !(5..9):7+!:2\nrof\nfor 0\nit works!\nrof\njmp CONST1\n"
    converted = convert_markers(text, RULES)
    code = [each.text(8000) for each in assemble(converted, RULES).instructions]
    assert code == ["MOV.I $2, $9", "MOV.I $2, $9", "JMP.B $-2, $0"]
    assert len(tuned_ranges(converted, RULES)) == 3 and converted.count("!") == 2


def test_not_is_left_alone():
    text = "less equ -1\nboth equ !less+!0\n;assert !(CORESIZE%10)\ndat both, !less+(1!=2)\n"
    warrior = assemble(text, RULES)
    assert (warrior.instructions[0].text(8000), warrior.warnings) == ("DAT.F $1, $1", ())
    assert convert_markers(text, RULES) == text
    assert assemble("dat ![0,0,0]", Rules.preset("volume")).instructions[0].b == 1


def test_not_before_a_minus_in_an_operand_is_not_silent():
    assert '"not"' in assemble("dat 4*!-2", RULES).warnings[0].message
