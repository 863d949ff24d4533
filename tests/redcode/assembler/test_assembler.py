"""The language as pMARS reads it."""

import pickle

import pytest

from corewin_py import AssemblyError, Rules, assemble, assemble_file
from corewin_py.redcode.assembler.assemble import assemble_line
from corewin_py.redcode.listing import listing, load_file
from corewin_py.redcode.warrior import SourceBreak

RULES = Rules()


def code(text, rules=RULES):
    return [each.text(rules.core_size) for each in assemble(text, rules).instructions]


def b_fields(text):
    return [int(line.split(", ")[1][1:]) for line in code(text)]


@pytest.mark.parametrize(
    ("opcodes", "modifiers"),
    [
        ("MOV CMP SEQ SNE", "AB B I"),
        ("ADD SUB MUL DIV MOD", "AB B F"),
        ("SLT LDP STP", "AB B B"),
        ("JMP JMZ JMN DJN SPL", "B B B"),
        ("DAT NOP", "F F F"),
    ],
)
def test_default_modifiers(opcodes, modifiers):
    for opcode in opcodes.split():
        warrior = assemble(f"{opcode} #1, #2\n{opcode} 1, #2\n{opcode} @1, <2", RULES)
        assert [each.modifier.name for each in warrior.instructions] == modifiers.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("dat 5", "DAT.F #0, $5"),
        ("jmp <5", "JMP.B <5, $0"),
        ("Spl.aB }1", "SPL.AB }1, $0"),
        ("nop 1", "NOP.F $1, $0"),
        ("mov . x *1,{2", "MOV.X *1, {2"),
        ("mov.i#4000,>4001", "MOV.I #4000, >-3999"),
        ("mov 1,\\\n 2 ; a comment's \\\n", "MOV.I $1, $2"),
        ("mo\\\nv 1, 2", "MOV.I $1, $2"),
        ("op equ add.x\nmode equ @\nboth equ 1, 2\nnone equ\nnone op mode both none", "ADD.X @1, $2"),
        ("i equ 7\nmov.i i, i", "MOV.I $7, $7"),
        ("mov both\nboth equ #1, <2", "MOV.AB #1, <2"),
    ],
)
def test_one_instruction(text, expected):
    assert code(text) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param("one two: dat one\nthree\n\ndat two\ndat three", [0, -1, -1], id="labels wait"),
        pytest.param("dat last\ndat 0\nlast end\nnot Redcode!", [2, 0], id="label on END"),
        pytest.param("ab dat AB\nAB dat ab", [1, -1], id="labels keep their case"),
        pytest.param("top dat 1\ntop dat 2\ndat 3", [1, 3], id="reused label drops its line"),
        pytest.param("k equ 1+2\ndat k*3", [7], id="EQU is text"),
        pytest.param("one two equ 4\ndat one+two", [8], id="EQU with two names"),
        pytest.param("k equ dat 1\n\n; more\nequ dat 2\nk+5\nk", [1, 7, 1, 2], id="EQU of several lines"),
        pytest.param("k equ i for 2\nequ dat i\nequ rof\nk\nk", [1, 2, 1, 2], id="FOR inside EQU"),
        pytest.param("dat 0\ntop i for 2\ndat top*i\nrof", [0, 0, -2], id="label and counter"),
        pytest.param("i\nfor 2\ndat i\nrof\ni dat i", [1, 2, 0], id="counter from an earlier line"),
        pytest.param("i for 2\nj for i\nx&i&j dat x0101\nrof\nrof", [0, -1, -2], id="chained &"),
        pytest.param("i for 2\ndat k&i\nrof\nk01 equ 5\nk02 equ 6", [5, 6], id="& names an EQU"),
        pytest.param("dat 9\nfor 3-CURLINE\ndat CURLINE\nrof", [9, 1, 2], id="CURLINE"),
        pytest.param("top dat 9\ndat 9\nfor -top\ndat 1\nrof", [9, 9, 1, 1], id="label in a count"),
        pytest.param("for -1\nend\n;assert 0\nx for 2\nrof\n1 rof\nmov rof\nrof\ndat 1", [1], id="skipped"),
        pytest.param("for 0\nend for\nsee: for\nrof\ndat 1", [1], id="the search for FOR stops"),
        pytest.param("for 3\ndat 1", [1], id="missing ROF"),
        pytest.param("for 3\ndat 1\nend\nrof", [1], id="END in a loop"),
        pytest.param("dat (a=2+1)*A\ndat a=a+1\ndat a, a", [9, 4, 4], id="registers"),
        pytest.param("dat b=5, b+1", [6], id="A before B"),
        pytest.param("dat n\nfor n=2\ndat 0\nrof", [2, 0, 0], id="counts before operands"),
        pytest.param("dat 1 2\ndat 1 = = 1", [12, 1], id="blanks vanish"),
        pytest.param("dat 16000/3\ndat 7-2*2+1", [5333 - 8000, 4], id="reduced at the end"),
        pytest.param("dat 1\n;redcode-94\ndat 2\n ;REDCODE\ndat 3", [2], id="markers"),
        pytest.param("dat 1\n; redcode\n;redcode94\ndat 2 ;redcode", [1, 2], id="not markers"),
    ],
)
def test_macros_and_labels(text, expected):
    assert b_fields(text) == expected


@pytest.mark.parametrize(
    ("directives", "start"),
    [("", 0), ("org b", 1), ("org c\norg b", 1), ("end c", 2), ("org b\nend c", 1), ("org a\nend c", 2)],
)
def test_start(directives, start):
    assert assemble(f"a nop 0\nb nop 0\nc nop 0\n{directives}", RULES).start == start


def test_pin_is_not_reduced():
    assert assemble("pin 123456\nnop 0", RULES).pin == 123456
    assert assemble("nop 0", RULES).pin is None


@pytest.mark.parametrize(
    ("text", "name", "author"),
    [
        ("nop 0 ;name no\n;names no", "Unknown", "Anonymous"),
        (";NAME  One; two \n ; Author\tMe\nnop 0", "One; two", "Me"),
        (";name: x\nnop 0", ": x", "Anonymous"),
        (";author Early\n;redcode\n;name a\nnop 0\nend\n;name b\n;redcode\n;name c", "b", "Early"),
    ],
)
def test_name_and_author(text, name, author):
    warrior = assemble(text, RULES)
    assert (warrior.name, warrior.author) == (name, author)


def test_constants():
    rules = Rules(800, 11, 12, 13, 14, 15, read_limit=16)
    names = "CORESIZE/2 MAXCYCLES MAXPROCESSES MAXLENGTH MINDISTANCE PSPACESIZE READLIMIT WRITELIMIT/4"
    text = "\n".join(f"dat {name}" for name in f"{names} VERSION WARRIORS ROUNDS".split())
    fields = [each.b for each in assemble(text, rules, warriors=3, rounds=7).instructions]
    assert fields == [400, 11, 12, 13, 14, 15, 16, 200, 94, 3, 7]


def test_each_instruction_knows_its_line_and_labels():
    warrior = assemble("two equ nop 1\nequ nop 2\nfirst\nalso two\ni for 2\nx&i nop 3\nrof", RULES)
    assert warrior.lines == (4, 4, 6, 6)
    assert warrior.labels == (("first", "also"), (), ("x01",), ("x02",))


def test_debugging_directives():
    text = """
        ;break
        nop 0
        ; break out of the loop
        nop 1
        ;debug static
        ;trace
        nop 2
        nop 3
        ;trace off
        ;debug off
        ;break
        nop 4
        ;debug
        ; break
        nop 5
    """
    expected = [(0, True), (2, False), (3, False), (5, True)]
    assert assemble(text, RULES).breaks == tuple(SourceBreak(*each) for each in expected)


def test_bundled_warrior_by_name_unless_a_file_has_that_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert assemble_file("dwarf", RULES).name == "Dwarf"
    (tmp_path / "dwarf").write_text(";name Mine\nnop 0")
    assert assemble_file("dwarf", RULES).name == "Mine"
    with pytest.raises(FileNotFoundError):
        assemble_file("no-such-warrior", RULES)


def test_warriors_and_errors_cross_processes():
    warrior = assemble("top nop 1 2", RULES)
    assert pickle.loads(pickle.dumps(warrior)) == warrior
    with pytest.raises(AssemblyError) as caught:
        assemble("mov", RULES, path="a.red")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_one_line_sees_absolute_labels():
    assert (
        assemble_line("mov bomb, @top", RULES, {"bomb": 7999, "top": 12}, 10).text(8000) == "MOV.I $-11, @2"
    )


@pytest.mark.parametrize("text", ["", "; comment", "label", "org 1", "nop 0\nnop 1", "mov 1", "jmp nowhere"])
def test_one_line_must_be_one_instruction(text):
    with pytest.raises(AssemblyError):
        assemble_line(text, RULES)


@pytest.mark.parametrize("preset", ["94", "88", "x16", "volume"])
def test_what_a_cell_shows_can_be_typed_back(preset):
    rules = Rules.preset(preset)
    instruction = assemble_line("sne.x }-1234, #4321", rules)
    for signed in (True, False):
        shown = instruction.text(rules.core_size, shape=rules.shape, signed=signed)
        assert assemble_line(shown, rules) == instruction


def test_listing_is_laid_out_as_in_pmars():
    text = ";name Two\n;author Me\ndat #1, #-1\n;break\ngo mov #4000, <4001\nend go"
    assert listing(assemble(text, RULES), RULES) == (
        'Program "Two" (length 2) by "Me"\n\n'
        "       ORG      START\n"
        "       DAT.F  #     1, #    -1     \n"
        "START  MOV.AB #  4000, < -3999    T\n\n"
    )
    old = Rules.preset("88")
    assert listing(assemble(text, old), old) == (
        'Program "Two" (length 2) by "Me"\n\n'
        "       DAT    #     1, #    -1     \n"
        "START  MOV    #  4000, < -3999    T\n"
        "       END      START\n\n"
    )


@pytest.mark.parametrize(
    ("preset", "text"),
    [
        ("94", "pin 99999\ndat 1\ngo ldp.x }2, -3\nend go"),
        ("88", "dat #1\ngo slt 2, #-3\nend go"),
        ("x16", "hcf 1\nxch <2\ncmp 1 -2"),
        ("volume", "trn [0,-1,0]\nmov [1,2,3], 19"),
    ],
)
def test_load_file_assembles_to_the_same_warrior(preset, text):
    rules = Rules.preset(preset)
    first = assemble(text, rules)
    again = assemble(load_file(first, rules), rules)
    assert (again.instructions, again.start, again.pin) == (first.instructions, first.start, first.pin)
