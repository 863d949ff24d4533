"""What scripts written for pMARS rely on."""

from pathlib import Path

import pytest

MATCH = "mars -b -r 5 -F 4000"


def test_a_broken_warrior_is_reported_in_pmars_words_too(corewin):
    Path("bad.red").write_text(";name Bad\n  mov 0, nowhere\n")
    status, out, err = corewin("mars -r 0 imp bad.red missing.red")
    lines = err.splitlines()
    assert status == 3
    assert out == corewin("mars -r 0 imp").out
    assert lines[0].startswith("bad.red:2:10: error: ")
    assert [line for line in lines if line.startswith(("Error", "Number"))] == [
        "Error in line 2: '  mov 0, nowhere'",
        "Number of errors: 1",
        "Error:",
        "Number of errors: 1",
    ]


def test_a_warning_is_not_taken_for_an_error(corewin):
    status, _, err = corewin("mars -r 0 -", stdin="\ufeffdat#9")
    assert status == 0
    assert [("byte-order" in line, "blank" in line) for line in err.splitlines()] == [
        (True, False),
        (False, True),
    ]


def test_the_load_file_has_pmars_layout(corewin):
    assert corewin("mars -A -", stdin="pin 7\ndat 1,2\ngo mov.i {-1, >3000\nend go").out.splitlines() == [
        "       ORG          1",
        "       DAT.F  $     1, $     2     ",
        "       MOV.I  {    -1, >  3000     ",
        "       PIN          7",
        "       END",
    ]


def test_a_query_is_answered_with_a_load_file(corewin):
    assert corewin("mars -A -Q 1000 imp").status == 94


def test_text_is_a_seed(corewin):
    outcomes = [
        corewin(f"mars -bk -r 40 --preset tiny -F {seed} dwarf imp") for seed in ["one", "one", *"abcd"]
    ]
    assert outcomes[0] == outcomes[1]
    assert {each.status for each in outcomes} == {0}
    assert len(set(outcomes)) > 1


def test_our_own_listings_can_be_piped_back(corewin):
    listings = corewin("mars -r 0 dwarf imp").out
    assert corewin("mars -r 0 2-", stdin=listings) == (0, listings, "")


@pytest.mark.parametrize("commands", ["", "step 10\n", "break 1\ngo\n", "continue\n"])
def test_the_end_of_the_console_input_finishes_the_match(corewin, commands):
    status, out, _ = corewin(f"{MATCH} -e dwarf imp", stdin=commands)
    assert status == 0
    assert out.endswith(corewin(f"{MATCH} dwarf imp").out)


@pytest.mark.parametrize("then", ["", "continue\n"])
def test_the_scores_count_an_edit(corewin, then):
    Path("sit.red").write_text("jmp 0")
    out = corewin(f"{MATCH} -c 100 -e sit.red sit.red", stdin=f"dat 0\n{then}").out
    assert out.endswith("Results: 0 1 4\n")


def test_an_edit_reaches_later_rounds_through_pspace(corewin):
    Path("sit.red").write_text("jmp 0")
    Path("copy.red").write_text("ldp #0, 1\njmn 0, #0")  # dies in every round after a loss
    assert corewin(f"{MATCH} -c 100 -e copy.red sit.red", stdin="dat 0\n").out.endswith("Results: 0 5 0\n")


def test_quit_prints_no_scores(corewin):
    assert "scores" not in corewin(f"{MATCH} -e dwarf imp", stdin="quit\n").out
