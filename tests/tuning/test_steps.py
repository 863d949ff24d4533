from math import gcd

import pytest

from corewin_py.mars.cancel import Cancel, Cancelled
from corewin_py.tuning.steps import (
    best_steps,
    hit_addresses,
    imp_steps,
    longest_gap,
    possible_mods,
    score_steps,
)


@pytest.mark.parametrize(
    ("mod", "published"),
    [(1, [3039, 3359]), (2, [2234, 3094]), (4, [3044, 3364]), (5, [2365, 3315]), (8, [2376, 2936])],
)
def test_the_best_steps_are_the_published_ones(mod, published):
    assert [row.step for row in best_steps(8000, 2, mod)] == published


@pytest.mark.parametrize(("length", "published"), [(400, 29), (100, 129), (20, 487)])
def test_find_x_is_the_published_figure(length, published):
    assert score_steps(8000, [3039], length)[0].find == published


def test_imp_steps_are_the_published_ones():
    assert [(row.points, row.step) for row in imp_steps(8000, 3)] == [(3, 2667), (7, 1143), (9, 889)]


def by_definition(size, step, length):
    hits, optima, find = [], 0, None
    for count in range(size // gcd(step, size)):
        cell = count * step % size
        optima += min((min((cell - hit) % size, (hit - cell) % size) for hit in hits), default=0)
        hits = sorted([*hits, cell])
        untouched = max(after - before - 1 for before, after in zip(hits, [*hits[1:], size], strict=True))
        if find is None and untouched < length:
            find = len(hits)
    return optima, find


@pytest.mark.parametrize("size", [16, 37, 60])
@pytest.mark.parametrize("length", [1, 2, 5, 13, 16, 10**30])
def test_every_step_scores_as_the_definitions_say(size, length):
    steps = range(-2, size + 2)
    scores = [(row.optima, row.find) for row in score_steps(size, steps, length)]
    assert scores == [by_definition(size, step, length) for step in steps]


def test_with_find_x_the_quickest_come_first_and_those_that_never_find_last():
    finds = [row.find for row in best_steps(80, 40, find=4)]
    found = sorted(count for count in finds if count)
    assert finds == found + [None] * 12


def test_the_best_of_a_large_core_survive_from_chunk_to_chunk():
    every = score_steps(150_000, range(1, 75_001))
    assert best_steps(150_000, 5) == sorted(every, key=lambda row: -row.optima)[:5]


@pytest.mark.parametrize("mod", [0, 3, 8000])
def test_a_mod_that_no_step_has_is_refused(mod):
    with pytest.raises(ValueError, match="must divide the core size"):
        best_steps(8000, 5, mod)


def test_the_search_for_steps_can_be_cancelled():
    cancel = Cancel()
    cancel.set()
    with pytest.raises(Cancelled):
        best_steps(8000, 5, cancel=cancel)


def test_the_hits_end_when_the_step_is_back_at_the_start():
    assert hit_addresses(20, -8, 100).tolist() == [0, 12, 4, 16, 8]


def test_the_longest_gap_agrees_with_find_x():
    assert longest_gap(8000, hit_addresses(8000, 3039, 128))[1] >= 100
    assert longest_gap(8000, hit_addresses(8000, 3039, 129))[1] < 100
    assert longest_gap(20, hit_addresses(20, 3, 2)) == (4, 16)


def test_the_possible_mods():
    assert possible_mods(36) == [1, 2, 3, 4, 6, 9, 12, 18]
