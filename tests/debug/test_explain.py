"""The values that an instruction compares, and the addresses that a limit folds."""

import pytest
from support.scenes import scene


@pytest.mark.parametrize(
    ("line", "sentence"),
    [
        ("seq 1, 2", "It compares DAT.F $3, $-1 with DAT.F $3, $4: they differ."),
        ("sne 2, <1", "It compares DAT.F $3, $4 with DAT.F $0, $0: they differ."),
        ("sne.a 1, 2", "It compares 3 with 3 (the B-target's A-field): they are equal."),
        (
            "seq.x 1, 2",
            "It compares -1 with 3 (the B-target's A-field), "
            "and 3 with 4 (the B-target's B-field): they differ.",
        ),
        ("slt #5, 1", "It tests whether 5 is less than 7999 (the B-target's B-field)."),
        ("jmz 5, 2", "It tests the B-target's B-field, which is 4."),
        ("djn.a 5, 2", "It tests the B-target's A-field, which is 3 before it is decremented."),
    ],
)
def test_a_comparison_shows_its_values(line, sentence):
    assert sentence in scene(f"{line} | dat 3, -1 | dat 3, 4").explain()


@pytest.mark.parametrize(
    ("line", "rules", "folds"),
    [
        ("mov 403, -1", {"read_limit": 800}, ["A-target from 403 to 7603"]),
        ("mov @500, -1", {"read_limit": 800}, ["A-pointer from 500 to 7700"]),
        ("mov 1, @1", {"write_limit": 800}, ["B-target from 601 to 7801"]),
        ("add 1, 600", {"read_limit": 800, "limit_style": "pmars"}, ["cell that B reads from 600 to 7800"]),
        ("mov 3, -3", {"read_limit": 800, "write_limit": 800}, []),
        ("mov 403, -1", {}, []),
    ],
)
def test_a_folded_address_is_pointed_out(line, rules, folds):
    sentences = scene(f"{line} | dat 0, 600", **rules).explain()
    assert [each for each in sentences if "limit" in each] == [f"A limit folds the {fold}." for fold in folds]
