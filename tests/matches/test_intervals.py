"""The intervals, on simulated rounds whose true means are known."""

import numpy as np
import pytest

from corewin_py.matches.intervals import (
    PSPACE_MATCHES,
    Spread,
    could_be_luck,
    match_seeds,
    mean_score,
    paired_difference,
)
from corewin_py.redcode.assembler.assemble import assemble
from corewin_py.redcode.rules import Rules

TRIALS = 1000


def coverage(truth, estimate):
    random = np.random.default_rng(1)
    estimates = [estimate(random) for _ in range(TRIALS)]
    return np.mean([abs(each.value - truth) <= each.margin for each in estimates])


@pytest.mark.parametrize(("opponents", "rounds", "redrawn"), [(1, 200, 1), (12, 50, 0.3), (3, 200, 0.1)])
def test_the_interval_of_a_difference_covers_the_truth_95_times_in_100(opponents, rounds, redrawn):
    def estimate(random):
        old = random.choice([3, 1, 0], (opponents, rounds), p=[0.3, 0.3, 0.4])
        other = random.choice([3, 1, 0], old.shape, p=[0.5, 0.2, 0.3])
        return paired_difference(old, np.where(random.random(old.shape) < redrawn, other, old), 3)

    assert 0.93 <= coverage(redrawn * (170 - 120), estimate) <= 0.975


@pytest.mark.parametrize("opponents", [1, 4])
def test_it_also_does_when_the_first_round_decides_the_rest_of_a_match(opponents):
    def match(random, matches):
        win_rates = random.choice([0.2, 0.5, 0.8], (opponents, matches, 1))
        return 3 * (random.random((opponents, matches, 100)) < win_rates)

    def with_matches(count):
        return lambda random: paired_difference(match(random, count), match(random, count), 3)

    assert 0.93 <= coverage(0, with_matches(PSPACE_MATCHES)) <= 0.975
    assert coverage(0, with_matches(1)) < 0.6


def test_a_few_rounds_that_agree_are_not_taken_for_certainty():
    old, new = np.zeros(200), np.zeros(200)
    new[:4] = 3
    assert not paired_difference([old], [new], 3).significant
    new[:8] = 3
    assert paired_difference([old], [new], 3).significant
    assert mean_score([np.array([3])], 3).margin > 200


def test_more_matches_are_played_only_if_a_warrior_reads_p_space():
    imp, reader = (assemble(text, Rules()) for text in ("mov 0, 1", "ldp #0, 1"))
    assert match_seeds(7, [imp, imp]) == [7]
    seeds = match_seeds(7, [imp, reader])
    assert (seeds[0], len(set(seeds))) == (7, PSPACE_MATCHES)


def test_a_split_by_opponent_allows_for_luck_that_lasts_a_whole_match():
    random, points, alarms = np.random.default_rng(1), np.array([3.0, 1, 0]), []
    for _ in range(TRIALS):
        wins = random.binomial(200, random.uniform(0.3, 0.7, (2, 8)))  # by opponent and match
        counts = np.array([[won, 0, 200 - won] for won in wins[:, 0]])
        plain, pspace = (Spread.of_rounds(counts, points) for _ in range(2))
        pspace.widen(np.arange(2), (3 * wins / 200).var(axis=1, ddof=1), 7)
        groups = np.eye(2)[:, :, None] * counts
        alarms.append([not could_be_luck(groups, points, spread) for spread in (plain, pspace)])
    without, allowing = np.mean(alarms, axis=0)
    assert without > 0.4 and 0.01 < allowing < 0.06
