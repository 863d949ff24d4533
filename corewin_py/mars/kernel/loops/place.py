"""pMARS's placement of warriors on the ring."""

from corewin_py.mars.kernel.compiler.jit import inline, int64
from corewin_py.mars.layout import MODULUS, MULTIPLIER, Array

_RETRIES, _RESTARTS = 20, 4


@inline
def _next(seed: int) -> int:
    return seed * MULTIPLIER % MODULUS


def place(seed: int, distance: int, sizes: Array, positions: Array) -> int:
    """Entry point: fill in each round's positions. The first warrior stays at 0."""
    for index in range(len(sizes)):
        size, row = int64(sizes[index]), positions[index]
        if len(row) == 2:
            row[1] = distance + seed % (size - 2 * distance + 1)
            seed = _next(seed)
        elif len(row) > 2:
            seed, placed = _scatter(seed, distance, size, row)
            if not placed:
                seed = _spread(seed, distance, size, row)
    return 0


def deal(seed: int, deck: Array, cards: Array) -> int:
    """Entry point: draw `cards` without repeats from 0..len(deck)-1, starting afresh when all are drawn."""
    left = 0
    for index in range(len(cards)):
        if not left:
            left = len(deck)
            for card in range(left):
                deck[card] = card
        drawn = seed % left
        left -= 1
        cards[index], deck[drawn] = deck[drawn], deck[left]
        seed = _next(seed)
    return 0


@inline
def _scatter(seed: int, distance: int, size: int, row: Array) -> tuple[int, bool]:
    """Draw positions until they lie apart, or give up. Returns the new seed, and whether it worked."""
    warrior, retries, restarts = 1, _RETRIES, _RESTARTS
    while warrior < len(row):
        seed = _next(seed)
        row[warrior] = distance + seed % (size - 2 * distance + 1)
        other = 1
        while other < warrior and abs(int64(row[warrior]) - int64(row[other])) >= distance:
            other += 1
        if other == warrior:
            warrior += 1
        elif not restarts:
            return seed, False
        elif not retries:
            warrior, retries, restarts = other, _RETRIES, restarts - 1
        else:
            retries -= 1
    return seed, True


@inline
def _spread(seed: int, distance: int, size: int, row: Array) -> int:
    """Share out the slack between the warriors, then shuffle them: this always fits."""
    warriors = len(row)
    for warrior in range(1, warriors):
        seed = _next(seed)
        slack, index = seed % (size - distance * warriors + 1), warrior
        while index > 1 and row[index - 1] > slack:
            row[index] = row[index - 1]
            index -= 1
        row[index] = slack
    for warrior in range(1, warriors):
        row[warrior] += warrior * distance
    for warrior in range(1, warriors):
        seed = _next(seed)
        other = warrior + seed % (warriors - warrior)
        row[warrior], row[other] = row[other], row[warrior]
    return seed
