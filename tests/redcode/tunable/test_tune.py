import pytest

from corewin_py import AssemblyError, Rules, assemble
from corewin_py.redcode.tunable.ranges import TuneError, parse_range
from corewin_py.redcode.tunable.tune import (
    Constant,
    find_constants,
    set_tune,
    set_values,
    tune_literal,
    tuned_ranges,
)

RULES = Rules()
SOURCE = """\
;redcode
STEP    equ     20      ;tune 4..100
HOP     equ     2365    ; far enough ;TUNE
GAP     equ     STEP/2  ; tune this some day
;OLD    equ     1       ;tune 1..2
aim     equ     top+1
top     add     #STEP, -300
        end
"""


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("", range(8000)),
        ("4..100", range(4, 101)),
        (" 200 .. CORESIZE-200 BY 2*2", range(200, 7801, 4)),
        ("-5..-3", range(-5, -2)),
        ("2667, 1143,889", (2667, 1143, 889)),
        ("1..3, 2, 10..20by10", (1, 2, 3, 10, 20)),
    ],
)
def test_ranges(text, values):
    assert parse_range(text, RULES) == values


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("9..1", "smaller number first"),
        ("1..", "missing"),
        ("1,,2", "missing"),
        ("1..9 by 0", "1 or more"),
        ("5 by 2", "must follow"),
        ("1...9", "cannot read"),
        ("1..SIZE", "'SIZE' is not defined"),
        ("0..99999999999", "too large"),
        ("0..9999999, 1", "at most"),
    ],
)
def test_bad_ranges(text, says):
    with pytest.raises(TuneError, match=says):
        parse_range(text, RULES)


def test_constants_are_listed_with_their_marks():
    assert find_constants(SOURCE, RULES) == [
        Constant("STEP", 2, "20", 20, "4..100"),
        Constant("HOP", 3, "2365", 2365, ""),
        Constant("GAP", 4, "STEP/2", 10, None),
        Constant("aim", 6, "top+1", None, None),
    ]


def test_names_that_share_one_equ_are_one_constant():
    assert [each.name for each in find_constants("far\naway equ 9\ndat far", RULES)] == ["away"]


def test_options_add_to_the_comments_and_override_them():
    ranges = tuned_ranges(SOURCE, RULES, ["GAP = 1..STEP", "STEP=8,9"])
    assert ranges == {"STEP": (8, 9), "HOP": range(8000), "GAP": range(1, 21)}
    with pytest.raises(TuneError, match=r"no EQU named 'step'.*STEP"):
        tuned_ranges(SOURCE, RULES, ["step=1..2"])


def test_bad_comments_are_errors_with_a_place():
    with pytest.raises(AssemblyError) as raised:
        tuned_ranges("n equ 1 ;tune 9..1\ndat 5 ;tune 1..9\n;tune", RULES)
    assert [(each.line, each.column) for each in raised.value.diagnostics] == [(1, 9), (2, 7), (3, 1)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_only_the_values_are_rewritten(newline):
    expected = SOURCE.replace("20      ;", "-100    ;").replace("STEP/2  ;", "7       ;")
    new = set_values(SOURCE.replace("\n", newline), RULES, {"STEP": -100, "GAP": 7, "HOP": 2365})
    assert new == expected.replace("\n", newline)


def test_values_that_are_written_oddly():
    text = "a1 equ 1+\\\n 2\nb1 equ(3)\nc1\n equ 4;x\ndat a1+b1, c1"
    new = set_values(text, RULES, {"a1": 7, "b1": 8, "c1": 9})
    assert new == "a1 equ 7\nb1 equ 8\nc1\n equ 9;x\ndat a1+b1, c1"


@pytest.mark.parametrize(
    ("line", "marked"),
    [("n equ 1", "n equ 1                 ;tune 1..9"), ("n equ 1 ; why", "n equ 1 ;tune 1..9 ; why")],
)
def test_a_mark_is_written_changed_and_removed(line, marked):
    text = set_tune(f"{line}\r\ndat n", RULES, "n")
    text = set_tune(text, RULES, "n", "1..9")
    assert text == f"{marked}\r\ndat n"
    assert set_tune(text, RULES, "n", None) == f"{line}\r\ndat n"


def test_a_literal_becomes_a_tuned_equ():
    text, name = tune_literal(SOURCE, RULES, 7, 26)
    assert text.splitlines()[6:8] == ["CONST1  equ     300     ;tune", "top     add     #STEP, -CONST1"]
    assert name == "CONST1"


@pytest.mark.parametrize(
    ("text", "line", "column"),
    [
        ("top\nfor 3\ndat 0\nrof", 2, 5),
        ("two equ dat 1\n equ dat 2\ntwo", 2, 10),
        ("two equ dat 1\n equ dat 2\ntwo\njmp 7", 4, 6),
        ("prose 1\n;redcode\ndat 1+\\\n2", 4, 1),
    ],
)
def test_the_new_equ_goes_where_it_changes_nothing(text, line, column):
    new, _ = tune_literal(text, RULES, line, column, "SIZE", "1..9")
    assert assemble(new, RULES).instructions == assemble(text, RULES).instructions
    assert tuned_ranges(new, RULES) == {"SIZE": range(1, 10)}


def test_the_whole_value_of_an_equ_is_only_marked():
    assert tune_literal("n equ -5\ndat n", RULES, 1, 8) == (set_tune("n equ -5\ndat n", RULES, "n"), "n")


@pytest.mark.parametrize(
    ("column", "name", "says"),
    [(2, None, "on a number"), (26, "top", "in use"), (26, "mov", "in use"), (26, "a b", "not a name")],
)
def test_literals_that_cannot_be_tuned(column, name, says):
    with pytest.raises(TuneError, match=says):
        tune_literal(SOURCE, RULES, 7, column, name)


@pytest.mark.parametrize("use", ["hop", "hop+1", "hop*2", "(hop)", "1-hop"])
@pytest.mark.parametrize(
    ("marker", "form"), [("!", "1 ;tune"), ("!%100", "1 ;tune 0..99"), ("!(4..100)", "4 ;tune 4..100")]
)
def test_another_optimisers_marker_is_shown_as_a_tune_comment(use, marker, form):
    with pytest.raises(AssemblyError) as raised:
        assemble(f"hop equ {marker}\nadd #{use}, 1\ndat hop", RULES)
    [error] = raised.value.diagnostics
    assert (error.line, error.column) == (1, 9)
    assert f"'hop equ {form}'" in error.message


def test_not_is_still_an_operator():
    [instruction] = assemble("not equ !\ndat not 0, !(1)+!-1+(1!=2)", RULES).instructions
    assert (instruction.a, instruction.b) == (1, 1)


@pytest.mark.parametrize("prose", ["for 0\n;tune this later\nrof\njmp STEP\n", "jmp STEP\nend\n;tune it\n"])
def test_a_mark_in_text_that_is_not_assembled_is_prose(prose):
    assert tuned_ranges(f"STEP equ 4 ;tune 1..9\n{prose}", RULES) == {"STEP": range(1, 10)}
