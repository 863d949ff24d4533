"""Where pMARS loads warriors, and who moves first, for `-F first_position`."""

from itertools import count


class Placement:
    """Yields (positions, first mover) for round after round."""

    def __init__(self, warriors, rules, first_position, permute=False):
        self.warriors, self.size, self.distance = warriors, rules.core_size, rules.min_distance
        self.span = self.size - 2 * self.distance + 1
        self.seed = (first_position - self.distance) * (2 if permute else 1)
        self.permute = permute

    def __iter__(self):
        deck = []
        for round_ in count():
            if self.permute:
                deck = deck or list(range(2 * self.span))
                index = self.draw_then_advance(len(deck))
                card, deck[index] = deck[index], deck[-1]
                deck.pop()
                yield (0, self.distance + card // 2), card % 2
            elif self.warriors == 2:
                yield (0, self.distance + self.draw_then_advance(self.span)), round_ % 2
            else:
                yield tuple(self.scatter() or self.deal()), round_ % self.warriors

    def advance(self):
        self.seed = 16807 * self.seed % (2**31 - 1)
        return self.seed

    def draw_then_advance(self, choices):
        choice = self.seed % choices
        self.advance()
        return choice

    def scatter(self):
        """Positions by trial and error, or None when the tries run out."""
        positions, retries, restarts = [0], 20, 4
        while len(positions) < self.warriors:
            proposal = self.distance + self.advance() % self.span
            clashes = [i for i in range(1, len(positions)) if abs(proposal - positions[i]) < self.distance]
            if not clashes:
                positions.append(proposal)
            elif not restarts:
                return None
            elif not retries:
                restarts, retries = restarts - 1, 20
                del positions[clashes[0] :]
            else:
                retries -= 1
        return positions

    def deal(self):
        slack = self.size - self.distance * self.warriors + 1
        draws = sorted(self.advance() % slack for _ in range(self.warriors - 1))
        positions = [0] + [draw + self.distance * i for i, draw in enumerate(draws, 1)]
        for i in range(1, self.warriors):
            j = i + self.advance() % (self.warriors - i)
            positions[i], positions[j] = positions[j], positions[i]
        return positions
