"""ICWS'88, X16 and the volume."""

import pytest

from corewin_py import AssemblyError, Rules, assemble
from corewin_py.redcode.assembler.assemble import assemble_line
from corewin_py.redcode.shape import format_address, parse_shape, to_number, to_point

OLD, X16, VOLUME = (Rules.preset(name) for name in ("88", "x16", "volume"))
SHAPE = (40, 20, 10)


def last(text, rules):
    return assemble(text, rules).instructions[-1].text(rules.core_size, shape=rules.shape)


@pytest.mark.parametrize(
    "text",
    [
        *(f"{opcode} 1, 2" for opcode in ("mul", "div", "mod", "seq", "sne", "nop", "ldp", "stp")),
        *(f"mov 1, {mode}2" for mode in "#>*{}"),
        *("mov.i 0, 1", "org 0", "pin 1", "dat 1", "dat @1, #1", "cmp 1, #2", "spl #0", "djn #1, 2"),
    ],
)
def test_88_refuses(text):
    with pytest.raises(AssemblyError, match="ICWS'88"):
        assemble(f"jmp 0\n{text}", OLD)


def test_88_keeps_the_machine_and_its_arithmetic():
    assert last("slt 2*3, #(2>1)", OLD) == "SLT.B $6, #1"
    assert last("dat <1", OLD) == "DAT.F #0, <1"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cmp -5341 -5353", "CMP.B $-5341, $-5353"),
        ("sne #1 2", "SNE.AB #1, $2"),
        ("mov 1 #2", "MOV.I $1, #2"),
        ("mov #1 <2", "MOV.AB #1, <2"),
        ("a: dat 0\nb add a, b", "ADD.F $-1, $0"),
        ("a dat 0\nmov a + 2 a-1", "MOV.I $1, $-2"),
        ("mov # 1 (2 -1)", "MOV.AB #1, $1"),
        ("k equ -4\nadd #k+1 k", "ADD.AB #-3, $-4"),
        ("dat 5", "DAT.F #0, $5"),
        ("hcf", "DAT.F #0, #0"),
        ("HCL #1 #2", "DAT.F #1, #2"),
        ("jmp #5", "JMP.B #5, #0"),
        ("mov 5", "MOV.I $5, #0"),
        ("xch @3", "XCH.B @3, #0"),
        ("flp 2 #128", "FLP.B $2, #128"),
    ],
)
def test_x16_instruction(text, expected):
    assert last(text, X16) == expected


def test_x16_headers_and_start():
    warrior = assemble("; name: one\n; author: two\ndat 0\nhcf 0\nstart dat 1\ninc 1\njmp 0", X16)
    assert (warrior.name, warrior.author, warrior.start) == ("one", "two", 3)
    assert [each.message for each in warrior.warnings] == ["INC has no effect, and is assembled as NOP"]
    assert assemble("dat 0\njmp 0\nend 0", X16).start == 0


@pytest.mark.parametrize(("text", "says"), [("jmp a", "not defined"), ("mov 1 2 3", "at most two")])
def test_x16_errors(text, says):
    with pytest.raises(AssemblyError, match=says):
        assemble(text, X16)


def test_extra_opcodes_are_labels_elsewhere():
    assert assemble("xch flp hcf inc trn jmp trn", Rules()).labels == (("xch", "flp", "hcf", "inc", "trn"),)


def test_points_and_numbers():
    assert [to_point(number, SHAPE) for number in (19, 20, 7999)] == [(19, 0, 0), (-20, 1, 0), (-1, 0, 0)]
    points = [(0, 1, 0), (0, 0, 1), (29, 14, 3), (20, 0, 0)]
    assert [to_number(point, SHAPE) for point in points] == [40, 800, 2149, 7980]
    assert format_address(2149, 8000, SHAPE) == "[29,14,3]"


@pytest.mark.parametrize("shape", [(7, 3, 5), (4, 6, 2), (16, 1, 1), (1, 5, 4)])
def test_every_number_is_one_point(shape):
    numbers = list(range(shape[0] * shape[1] * shape[2]))
    assert [to_number(to_point(number, shape), shape) for number in numbers] == numbers


def test_vectors_in_expressions():
    assert (
        last("step equ [1,-2]\nmov 2*step+1, [SIZEX/4, SIZEY/4, SIZEZ/5]", VOLUME)
        == "MOV.I $[3,-4,0], $[10,5,2]"
    )
    assert last("trn [0,0,-1]", VOLUME) == "TRN.B $[0,0,-1], $[0,0,0]"
    assert last("mov [1, 2] [3, 4]", Rules(shape=(20, 10), dialect="x16")) == "MOV.I $[1,2], $[3,4]"


def test_a_line_typed_into_a_volume_reaches_its_label_axis_by_axis():
    here, there = to_number((19, 0, 0), SHAPE), to_number((20, 0, 0), SHAPE)
    assert assemble_line("jmp there", VOLUME, {"there": there}, here).a == 1


def test_parse_shape():
    assert [parse_shape(text) for text in ("40x20x10", "9 × 7")] == [SHAPE, (9, 7, 1)]
    for text in ("40", "4x0x4", "1x2x3x4", "axb", "4x-4"):
        with pytest.raises(ValueError, match="40x20x10"):
            parse_shape(text)
