import pytest

from corewin_py.base.refusal import Refusal
from corewin_py.redcode.editing.analysis import analyse
from corewin_py.redcode.editing.renaming import Renaming
from corewin_py.redcode.library import bundled_paths
from corewin_py.redcode.rules import Rules

SOURCE = """\
;redcode
;name step
;assert step % 4 == 0
step    equ     8       ; step by step
Step    equ     step*2  ;tune 4..step*9 ; step
b       add.b   #step, b
for 0
  the step is small
        dat     step
rof
i       for     2
tab&i   dat     i, Step
        rof
i       for     2
        jmp     tab&i, i
        rof
tab     jmp     tab02, b
        end     b
step and b are prose here
"""


def renamed(line, word, new, text=SOURCE):
    """The lines that change."""
    result = Renaming(text, line, text.split("\n")[line - 1].index(word) + 1, Rules()).to(new)
    pairs = enumerate(zip(text.split("\n"), result.split("\n"), strict=True), 1)
    return {number: after for number, (before, after) in pairs if before != after}


def test_an_equ_is_renamed_in_code_assertions_and_ranges_but_not_in_prose_or_another_case():
    assert renamed(6, "step", "hop") == {
        3: ";assert hop % 4 == 0",
        4: "hop     equ     8       ; step by step",
        5: "Step    equ     hop*2  ;tune 4..hop*9 ; step",
        6: "b       add.b   #hop, b",
        9: "        dat     hop",
    }


def test_a_modifier_is_not_a_label():
    assert renamed(6, "b", "top") == {
        6: "top     add.b   #step, top",
        17: "tab     jmp     tab02, top",
        18: "        end     top",
    }


@pytest.mark.parametrize(("line", "word"), [(12, "tab"), (17, "tab02")])
def test_a_stem_is_renamed_with_the_names_that_it_makes(line, word):
    assert renamed(line, word, "row") == {
        12: "row&i   dat     i, Step",
        15: "        jmp     row&i, i",
        17: "tab     jmp     row02, b",
    }


def test_a_label_is_not_the_stem_of_the_same_spelling():
    assert renamed(17, "tab", "last") == {17: "last    jmp     tab02, b"}


def test_a_counter_is_renamed_in_its_own_loop():
    assert renamed(14, "i", "n") == {14: "n       for     2", 15: "        jmp     tab&n, n"}


def test_a_counter_is_renamed_in_the_equs_that_use_it():
    text = "gap equ i*5\ni for 2\ndat gap\nrof"
    assert renamed(2, "i", "n", text) == {1: "gap equ n*5", 2: "n for 2"}


def test_a_label_is_not_an_earlier_counter_of_the_same_name():
    text = "n for 2\ndat n\nrof\nn jmp n"
    assert renamed(4, "n", "top", text) == {4: "top jmp top"}


@pytest.mark.parametrize(
    ("new", "message"),
    [
        ("Step", "'Step' is already used, on line 5"),
        ("i", "'i' is already used, on line 11"),
        ("tab01", "a FOR makes it"),
        ("Mov", "reserved"),
        ("rof", "reserved"),
        ("CORESIZE", "reserved"),
        ("2nd", "not a name"),
        ("é", "not a name"),
        ("", "not a name"),
    ],
)
def test_a_name_that_cannot_be_used_is_refused(new, message):
    with pytest.raises(Refusal, match=message):
        renamed(4, "step", new)


@pytest.mark.parametrize(("line", "word"), [(2, "step"), (4, "by"), (6, "add"), (19, "step")])
def test_only_names_in_the_code_can_be_renamed(line, word):
    with pytest.raises(Refusal, match="Put the cursor"):
        renamed(line, word, "other")


@pytest.mark.parametrize("name", list(bundled_paths())[:12])
def test_every_symbol_of_a_bundled_warrior_can_be_renamed(name):
    text = bundled_paths()[name].read_text()
    for symbol in analyse(text, Rules()).symbols.values():
        renaming = Renaming(text, symbol.line, symbol.column, Rules())
        after = analyse(renaming.to("fresh"), Rules()).symbols
        assert symbol.name not in after
        assert symbol.name.replace(renaming.name, "fresh", 1) in after
