"""The calling convention: all arguments go in one block of 64-bit words.

A number takes one word. An array takes its address and then its shape. A NamedTuple takes those of its
members, and None takes none. kernel/compiler/arguments.py reads them back.
"""

from operator import index
from typing import Any

import numpy as np


class Arguments:
    """Values laid out for the kernel. Made once, they can stand in for those values in many calls.

    It keeps the values, so that the addresses stay valid.
    """

    def __init__(self, *values: Any) -> None:
        self.values: list[Any] = []
        self.words: list[int] = []
        self.types: list[object] = []
        for value in values:
            if isinstance(value, Arguments):
                self.values += value.values
                self.words += value.words
                self.types += value.types
            else:
                self.values.append(value)
                self._add(value)

    def _add(self, value: Any) -> None:
        if isinstance(value, np.ndarray):
            if not value.flags.c_contiguous:
                raise TypeError("the kernel takes only contiguous arrays")
            self.words += (value.ctypes.data, *value.shape)
            self.types.append((value.dtype, value.ndim))
        elif isinstance(value, tuple):
            for member in value:
                self._add(member)
        elif value is None:
            self.types.append(None)
        else:
            self.words.append(index(value))
            self.types.append("number")
