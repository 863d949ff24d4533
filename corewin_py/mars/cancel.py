"""Stopping long work from another thread."""

import numpy as np


class Cancelled(Exception):
    """The work was stopped before it was done."""


class Cancel:
    """A flag that the kernel can see while it runs without the GIL."""

    def __init__(self) -> None:
        self.flag = np.zeros(1, np.int64)

    def set(self) -> None:
        self.flag[0] = 1

    def is_set(self) -> bool:
        return bool(self.flag[0])
