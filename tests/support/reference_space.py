"""The reference machine's two battlefields: how numbers add up on a ring and in a volume."""

import math
import operator


class Ring:
    def __init__(self, size):
        self.size = size

    def combine(self, operation, left, right):
        return operation(left, right) % self.size

    def add(self, left, right):
        return (left + right) % self.size

    def ahead(self, address, heading, cells):
        return self.add(address, cells)


class Volume:
    def __init__(self, shape):
        self.shape = shape

    def point(self, number):
        point = []
        for side in self.shape:
            point.append(balanced(number, side))
            number = (number - point[-1]) // side
        return point

    def number(self, point):
        x, y, z = map(balanced, point, self.shape)
        return (x + self.shape[0] * (y + self.shape[1] * z)) % math.prod(self.shape)

    def combine(self, operation, left, right):
        point = []
        for ours, theirs, side in zip(self.point(left), self.point(right), self.shape, strict=True):
            left_alone = theirs == 0 and operation in (operator.floordiv, operator.mod)
            point.append(ours if left_alone else operation(ours % side, theirs % side))
        return self.number(point)

    def add(self, left, right):
        return self.combine(operator.add, left, right)

    def ahead(self, address, heading, cells):
        point = self.point(address)
        point["xyz".index(heading[1])] += cells if heading[0] == "+" else -cells
        return self.number(point)

    def facing(self, offset):
        """The heading along which the offset is longest, or None if it is zero."""
        length, axis = max(zip(self.point(offset), "xyz", strict=True), key=lambda pair: abs(pair[0]))
        return ("+" if length > 0 else "-") + axis if length else None


def balanced(value, side):
    return (value + side // 2) % side - side // 2
