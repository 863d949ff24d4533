"""Edits to instructions: the code found without the assembler, and the text that gives it."""

from random import Random

import pytest

from corewin_py import AssemblyError, Rules, assemble, assemble_file
from corewin_py.redcode.instruction import Mode, Modifier, Opcode
from corewin_py.redcode.tunable.editable import (
    SWAP_INSTRUCTIONS,
    SWAP_LINES,
    EditableSource,
    Place,
    operand_value,
    operation_value,
)
from corewin_py.tuning.optimiser.edits.moves import Moves, moved
from corewin_py.tuning.optimiser.space import Space

RULES = Rules()
AWKWARD = """PAIR equ 1, 2
DOWN equ <5
both equ mov 0, 1
     equ add 1, 2
top: MOV . I  top , @end1 ; a, b
\tdat\t5
i for 2
   add #i*2, top
   jmp top+i
rof
 dat PAIR
 jmp top, DOWN
 both
 mov 1, \\
   2
end1 spl(1),-2
"""
CLASSIC = "top add #4, bomb\n mov bomb, @bomb\n cmp top, <bomb\n jmp top\nbomb dat #0\n"


def editable(source, rules=RULES):
    warrior = assemble(source, rules)
    return EditableSource(warrior, rules, (), set(warrior.lines), 1)


@pytest.mark.parametrize(
    ("source", "place", "value", "expected"),
    [
        (
            "x  mov.i  x+1, @x  ; throw",
            Place.B,
            operand_value(Mode.B_PREDECREMENT),
            "x  mov.i  x+1, <x  ; throw",
        ),
        ("x  mov    x+1, x   ; throw", Place.A, operand_value(Mode.IMMEDIATE), "x  mov.i  #x+1, x  ; throw"),
        ("  MOV.I  $0,$1", Place.OPERATION, operation_value(Opcode.MOV, Modifier.AB), "  MOV.AB $0,$1"),
        ("  djn.f  0, <5", Place.OPERATION, operation_value(Opcode.JMP, Modifier.B), "  jmp    0, <5"),
        ("jmp 0 ; wait", Place.OPERATION, operation_value(Opcode.DJN, Modifier.F), "djn.f 0, 0 ; wait"),
        ("jmp 0", Place.B, operand_value(Mode.A_PREDECREMENT, 7995), "jmp 0, {-5"),
        ("dat 5", Place.A, operand_value(Mode.B_POSTINCREMENT, 1), "dat >1, 5"),
    ],
)
def test_only_a_few_characters_change(source, place, value, expected):
    edited = editable(source)
    assert edited.text(moved(edited.unedited, [(edited.index_of[place, 1], value)])) == expected


@pytest.mark.parametrize(
    ("how", "expected"),
    [
        (SWAP_LINES, "    mov 2, @top ; b\n; note\ntop add #4, 3 ; a\n jmp top"),
        (SWAP_INSTRUCTIONS, "top mov 2, @top ; b\n; note\n    add #4, 3 ; a\n jmp top"),
    ],
)
def test_labels_move_with_a_swap_or_stay(how, expected):
    edited = editable("top add #4, 3 ; a\n; note\n    mov 2, @top ; b\n jmp top")
    assert edited.text(moved(edited.unedited, [(edited.index_of[Place.SWAP, 1], how)])) == expected


def test_lines_that_do_not_spell_out_their_instruction_are_left_alone():
    edited = editable(AWKWARD)
    assert list(edited.written) == [5, 6, 8, 9, 16]
    assert [site.lines for site in edited.sites.values() if site.place is Place.SWAP] == [(5, 6), (8, 9)]


@pytest.mark.parametrize(
    ("source", "rules"),
    [
        (AWKWARD, RULES),
        (CLASSIC, Rules(dialect="88")),
        (CLASSIC.replace(",", "") + "nop\n", Rules(dialect="x16")),
        ("top mov.i [1,0], @[0,2]\nspl top, [1,1]\njmp top, 3\n", Rules(core_size=1600, shape=(40, 10, 4))),
        (assemble_file("scanner", RULES).source, RULES),
    ],
    ids=["awkward", "88", "x16", "volume", "scanner"],
)
def test_the_text_assembles_to_the_code_after_any_series_of_moves(source, rules):
    edited, random = editable(source, rules), Random(1)
    moves = Moves(edited, Space([], rules.core_size), edited.unedited, rules)
    values, made = edited.unedited, 0
    for step in range(150):
        values = values if step % 15 else edited.unedited
        tried = moved(values, random.choice(moves.listed(values) + moves.drawn(values, 20, random)))
        if warrior := edited.warrior(tried):
            full = assemble(edited.text(tried), rules)
            assert (warrior.instructions, warrior.start) == (full.instructions, full.start)
            values, made = tried, made + 1
        elif not any(edited.sites[index].place is Place.SWAP for index in edited.edited(tried)):
            with pytest.raises(AssemblyError):
                assemble(edited.text(tried), rules)
    assert made > 50
