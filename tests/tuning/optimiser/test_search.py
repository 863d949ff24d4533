"""The search on made-up scores, whose best values are known."""

from itertools import product
from random import Random

import pytest

from corewin_py.tuning.optimiser import search as search_module
from corewin_py.tuning.optimiser.search import Search
from corewin_py.tuning.optimiser.space import Space

BLOCK_ERROR = 14


def run(ranges, start, true_score, blocks, exact=False, is_valid=lambda values: True):
    search, random, heats = Search(Space(ranges, 8000), start, is_valid, 1, exact), Random(1), []
    while heat := search.next_heat(blocks - search.state.blocks):
        error = 0 if exact else BLOCK_ERROR / heat.blocks**0.5
        search.record(
            heat, [(each, random.gauss(true_score(each), error), error**2) for each in heat.candidates]
        )
        heats.append(heat)
    return search, heats


def hill(values):
    return 180 - abs(values[0] - 700) / 10 - abs(values[1] - 30)


def test_it_climbs_through_noise_and_spends_its_rounds_on_the_close_candidates():
    search, heats = run([range(1000), range(100)], (100, 90), hill, 500)
    assert heats[0].candidates[0] == (100, 90)
    assert hill(search.leaders[0].values) > 172
    assert search.state.blocks <= 500
    bad = [each.blocks for each in search.state.candidates.values() if hill(each.values) < 130]
    assert sum(bad) / len(bad) < 3 and search.leaders[0].blocks > 15


@pytest.mark.parametrize("blocks", [1, 2, 3, 7, 30])
def test_the_smallest_budgets_are_kept_to(blocks):
    search, _ = run([range(1000), range(100)], (100, 90), hill, blocks)
    assert 1 <= search.state.blocks <= blocks


@pytest.mark.parametrize("exact", [False, True])
def test_a_small_space_is_swept_completely(exact):
    ranges = [range(0, 1000, 100), (90, 30, 5, 50)]
    search, _ = run(ranges, (100, 90), hill, 40 if exact else 200, exact)
    assert set(search.state.candidates) == set(product(*ranges))
    assert search.leaders[0].values == (700, 30)


def test_invalid_values_are_counted_once_and_never_play():
    search, _ = run([range(40), (30,)], (0, 30), hill, 200, is_valid=lambda values: values[0] % 4 == 0)
    assert {values[0] for values in search.state.candidates} == set(range(0, 40, 4))
    assert search.state.skipped == 30


def test_it_gives_up_on_a_huge_space_with_nothing_valid():
    search, heats = run([range(8000)] * 3, (0, 0, 0), hill, 100, is_valid=lambda values: False)
    assert not heats and search.state.skipped > 1000


def test_of_equal_exact_scores_the_original_wins():
    search, _ = run([range(50)], (17,), lambda values: 100, 50, exact=True)
    assert search.leaders[0].values == (17,)


def test_a_long_search_forgets_old_candidates_but_not_the_best(monkeypatch):
    monkeypatch.setattr(search_module, "_REMEMBERED", 500)
    search, _ = run([range(1000), range(100)], (700, 30), hill, 3000, exact=True)
    assert len(search.state.candidates) <= 500 < search.state.tried
    assert search.leaders[0].values == (700, 30)


def test_proposals_stay_within_the_ranges():
    ranges = [range(-50, 50, 3), (2667, 1143, 889), range(8000), range(7, 8)]
    space, random = Space(ranges, 8000), Random(1)
    best = [space.nearest([0, 0, 4000, 7])]
    for _ in range(2000):
        best = [space.propose(best, random), best[0]]
        assert all(value in allowed for value, allowed in zip(best[0], ranges, strict=True))


def test_a_start_outside_its_range_moves_to_the_same_address_or_the_nearest_value():
    space = Space([range(8000), range(4, 101, 4), range(4, 101), range(11)], 8000)
    assert space.nearest([-3077, 21, 500, None]) == (4923, 20, 100, 5)
