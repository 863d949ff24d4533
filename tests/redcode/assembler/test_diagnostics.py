"""Errors, warnings and advice, and what the editor is told."""

from dataclasses import replace

import pytest

from corewin_py import AssemblyError, Rules, assemble
from corewin_py.redcode.dialect import words
from corewin_py.redcode.editing.analysis import Symbol, analyse

RULES = Rules()


def failure(text, rules=RULES):
    with pytest.raises(AssemblyError) as caught:
        assemble(text, rules)
    return caught.value


def marked(text, diagnostic):
    """The text that an editor would underline."""
    return text.split("\n")[diagnostic.line - 1][diagnostic.column - 1 :][: diagnostic.length]


@pytest.mark.parametrize(
    ("text", "line", "underlined", "says"),
    [
        ("nop 0\n  jmp nowhere", 2, "nowhere", "'nowhere' is not defined"),
        ("loop jmp Loop", 1, "Loop", "letter case"),
        ("start jmp strat", 1, "strat", "(did you mean start?)"),
        ("top jmp x&j\njmp top", 1, "j", "counter"),
        ("nop coresize", 1, "coresize", "CORESIZE"),
        ("top mvo bomb, 1\nbomb jmp top", 1, "mvo", "did you mean MOV"),
        ("top move 0, 1\njmp top", 1, "move", "not an opcode"),
        ("mov.q 0, 1", 1, "q", "modifier"),
        ("mov.i 0", 1, "mov", "two operands"),
        ("jmp.a", 1, "jmp", "an operand"),
        ("mov.i 0,", 1, ",", "missing after"),
        ("dat 1==", 1, "==", "missing after '=='"),
        ("mov 0, 1, 2", 1, ",", "at most two"),
        ("jmp #", 1, "#", "value is missing"),
        ("jmp (1+2", 1, "(", "never closed"),
        ("jmp 1/(2-2)", 1, "/", "division by zero"),
        ("jmp 1 + \\\n  oops", 2, "oops", "not defined"),
        ("jmp mov", 1, "mov", "reserved"),
        ("nop 0\nrof", 2, "rof", "no FOR"),
        ("for later\nnop 0\nrof\nlater nop 0", 1, "later", "not defined"),
        ("for\nnop 0\nrof", 1, "for", "count"),
        ("i for 1\njmp x&j\nrof", 2, "j", "counter"),
        ("i for 1\njmp gone&i\nrof", 2, "gone&i", "'gone01' is not defined"),
        ("one equ two\ntwo equ one\njmp one", 2, "one", "refers to itself"),
        ("step equ 1\nstep equ 2\nnop 0", 2, "step", "already an EQU (line 1)"),
        ("CORESIZE equ 1\nnop 0", 1, "CORESIZE", "predefined"),
        ("jmp two\ntwo equ 1\nequ nop 0", 1, "two", "defined before"),
        ("bomb equ dat 1, oops\n\nbomb", 1, "oops", "used on line 3"),
        ("for 50\njmp oops\nrof", 2, "oops", "not defined"),
        (";assert CORESIZE == 1 ; why\nnop 0", 1, "assert CORESIZE == 1", "CORESIZE is 8000"),
        ("nop 0\nfor 500\nnop 1\nrof", 3, "nop", "501 instructions; the limit is 100"),
        ("; nothing", 1, ";", "no instructions"),
        ("jmp.b \N{MINUS SIGN}1", 1, "\N{MINUS SIGN}", "type a plain '-'"),
        ("caf\xe9 jmp 0", 1, "\xe9", "only in a comment"),
    ],
)
def test_one_error_in_the_users_own_text(text, line, underlined, says):
    (error,) = failure(text).diagnostics
    assert (error.line, marked(text, error)) == (line, underlined)
    assert says in error.message


def test_a_dot_at_the_end_of_the_line_is_not_blamed_as_its_own_modifier():
    assert str(failure("mov.")).endswith("must follow the dot")


def test_every_error_is_reported_in_order():
    text = "mov aa+bb, cc\n? nop 0\nblock equ jmp dd\nequ add 1\nblock\n;assert 0\nend ee"
    found = [(each.line, marked(text, each)) for each in failure(text).diagnostics]
    assert found == [
        (1, "aa"),
        (1, "bb"),
        (1, "cc"),
        (2, "?"),
        (3, "dd"),
        (4, "add"),
        (6, "assert 0"),
        (7, "ee"),
    ]


@pytest.mark.parametrize(
    ("text", "line", "says"),
    [
        ("top nop 0\ntop nop 1", 2, "whole line is dropped"),
        ("i for 2\ni nop 1\nnop 0\nrof", 2, "already a FOR's counter"),
        ("jmp 1 2", 1, "the one number '12'"),
        ("s for 2\nnop 0\nrof\njmp s", 1, "the loop's counter"),
        ("jmp p", 1, "as a register"),
        ("nop 0\nfor 0\nthanks for the idea\nrof\nnop 1", 3, "opens a block"),
        ("nop 0\nfor 0\nnop 1", 2, "rest of the file is skipped"),
        ("for 2\nnop 0", 1, "assembled once"),
        (";assert any core will do\nnop 0", 1, "cannot be read"),
        ("equ 1\nnop 0", 1, "no name"),
        ("nop 0\nstray", 2, "no instruction follows"),
        ("nop 0\norg 5", 2, "outside the warrior"),
        ("org 1\nnop 0\nnop 0\nnop 0\nend 2", 5, "ignored"),
        ("dat 0\njmp.b 0", 1, "starts at this DAT"),
    ],
)
def test_traps_get_a_warning(text, line, says):
    warnings = assemble(text, RULES).warnings
    assert any(each.line == line and says in each.message for each in warnings), warnings
    assert {each.severity for each in warnings} == {"warning"}


def test_clean_source_has_no_warnings():
    text = ";assert CORESIZE > 1\nfor 0\nnotes\ni for 3\nrof\nrof\ni for 2\nnop (n=i), n\nrof"
    assert assemble(text, RULES).warnings == ()


def test_a_label_taken_as_a_counter_is_explained_at_both_ends():
    error = failure("start for 2\nnop 0\nrof\nend start")
    assert "counter" in error.diagnostics[0].message
    assert [each.line for each in error.warnings] == [1]


@pytest.mark.parametrize(
    ("text", "under", "wanted"),
    [
        (";assert CORESIZE == 80\nnop 0", "94", "nano"),
        (";assert CORESIZE == 55440\nnop 0", "94", "94x"),
        (";assert CORESIZE == 8000\nnop 0", "tiny", "94"),
        (";assert MAXPROCESSES == 8\nnop 0", "94", "lp"),
        (";assert CORESIZE == 17\nnop 0", "94", None),
        ("ldp 0, 1", "94nop", "94"),
        ("mov.i 0, 1", "88", "94"),
        ("trn [0,1,0]", "94", "volume"),
        ("top mov 0 1\nxch top", "94", "x16"),
        ("mov.i 0 1", "94", None),
    ],
)
def test_error_names_a_preset_that_works(text, under, wanted):
    error = failure(text, Rules.preset(under))
    assert error.preset == analyse(text, Rules.preset(under)).preset == wanted
    assert ("the file assembles" in str(error)) == (wanted is not None)


def test_x16_file_that_passes_as_94_but_would_die_at_once_gets_advice():
    (warning,) = assemble("dat 0\njmp 0", RULES).warnings
    assert warning.preset == "x16"


def test_messages_are_safe_in_a_terminal():
    with pytest.raises(AssemblyError) as caught:
        assemble("jmp.b \x1b[2J", RULES, path="a\x07.red")
    assert str(caught.value) == (
        "a\\x07.red:1:7: error: the character '\\x1b' is allowed only in a comment: "
        "remove the terminal's colour codes"
    )


def test_symbols_are_known_despite_errors():
    text = "step equ CORESIZE / half\nhalf equ 2\nnear equ top+1\ntwo equ nop 0\n equ nop 1\n?\n top jmp oops"
    analysis = analyse(text, RULES)
    assert analysis.warrior is None
    assert [each.line for each in analysis.diagnostics] == [6, 7]
    assert analysis.symbols == {
        "top": Symbol("top", "label", 7, 2, 1),
        "step": Symbol("step", "equ", 1, 1, 4000, "CORESIZE / half"),
        "half": Symbol("half", "equ", 2, 1, 2, "2"),
        "near": Symbol("near", "equ", 3, 1, None, "top+1"),
        "two": Symbol("two", "equ", 4, 1, None, "nop 0\nnop 1"),
    }


def test_analysis_gives_the_warrior_that_assembly_gives():
    assert analyse("jmp 1 2", RULES).warrior == assemble("jmp 1 2", RULES)


def test_words_follow_the_rules():
    old, x16, volume = (words(Rules.preset(name)) for name in ("88", "x16", "volume"))
    assert (len(old.opcodes), old.modifiers, old.modes) == (11, (), ("#", "$", "@", "<"))
    assert "ORG" not in old.pseudo_ops
    assert {"XCH", "FLP", "HCF"} <= set(x16.opcodes) - set(volume.opcodes)
    assert "TRN" in volume.opcodes
    assert "SIZEX" in set(volume.constants) - set(x16.constants)
    assert "LDP" not in words(Rules.preset("94nop")).opcodes


def test_a_line_that_a_for_repeats_gets_one_warning():
    (warning,) = assemble("jmp 0\nn for 40\ndat #77n, 1\nrof", Rules()).warnings
    assert warning.line == 3 and "the one number '7701'" in warning.message and "77 01" not in warning.message


@pytest.mark.parametrize("mark", "\u202a\u202b\u202d\u202e\u2066\u2067\u2068\u200f\u061c")
def test_a_name_cannot_reorder_the_text_around_it(mark):
    warrior = assemble(f";name A{mark}b\n;author {mark}Zoë\njmp 0", Rules())
    assert (warrior.name, warrior.author) == ("Ab", "Zoë")
    assert replace(warrior, name=f"by hand{mark}").name == "by hand"
