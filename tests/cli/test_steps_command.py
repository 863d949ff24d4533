import json

import pytest


def rows(corewin, words):
    return json.loads(corewin(f"steps --format json {words}").out)["steps"]


def test_the_best_steps_of_a_mod(corewin):
    assert [row["step"] for row in rows(corewin, "--mod 5 --top 2")] == [2365, 3315]


def test_given_steps_are_scored_and_a_negative_one_is_as_good(corewin):
    one, other = rows(corewin, "--step 3039 --step -3039 --find 100")
    assert one["find"] == 129 and other == one | {"step": -3039}


def test_imp_steps_follow_the_core_size(corewin):
    assert rows(corewin, "--imp")[0] == {"points": 3, "step": 2667}
    assert rows(corewin, "--imp -s 55440")[0] == {"points": 13, "step": 34117}


def test_the_table_and_csv(corewin):
    assert "3044    4" in corewin("steps --mod 4").out
    assert (
        corewin("steps --preset nano --step 8 --find 4 --format csv").out == "step,mod,optima,find\n8,8,72,\n"
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--mod 3", "must divide the core size"),
        ("--imp --mod 4", "cannot be combined"),
        ("--find 0", "1 or more"),
    ],
)
def test_mistakes(corewin, words, message):
    status, out, err = corewin(f"steps {words}")
    assert (status, out) == (2, "") and message in err
