"""The calling convention: all arguments go in one block of 64-bit words.

A number takes one word. An array takes its address and then its shape. A NamedTuple takes those of its
members, and None takes none. kernel/compiler/arguments.py reads them back.
"""

from array import array
from operator import index
from typing import Any

import numpy as np

_NONE, _NUMBER = 0, 1


class Arguments:
    """Values laid out for the kernel. Made once, they can stand in for those values in many calls.

    It keeps the values, so that the addresses stay valid. `types` has a hash of each member's type.
    """

    def __init__(self, *values: Any) -> None:
        self.values = values
        self.words, self.types = array("q"), array("q")
        for value in values:
            self._add(value)

    def _add(self, value: Any) -> None:
        if isinstance(value, Arguments):
            self.words += value.words
            self.types += value.types
        elif isinstance(value, np.ndarray):
            if not value.flags.c_contiguous:
                raise TypeError("the kernel takes only contiguous arrays")
            self.words.extend((value.ctypes.data, *value.shape))
            self.types.append(hash((value.dtype, value.ndim)))
        elif isinstance(value, tuple):
            for member in value:
                self._add(member)
        elif value is None:
            self.types.append(_NONE)
        else:
            self.words.append(index(value))
            self.types.append(_NUMBER)
