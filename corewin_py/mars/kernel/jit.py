"""How the kernel is compiled and cached."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import overload

from corewin_py.mars.kernel import fingerprint

F = TypeVar("F", bound=Callable[..., Any])

# The kernel allocates nothing, and reference counts on its arrays would halve its speed.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

# An unsigned index spares the test for a negative one. Never do sums with it: uint64 + int64 is a float.
at = cast(Callable[[int], int], np.uint64)
# Fields are stored narrow and unsigned, and computed with as int64.
wide = cast(Callable[[Any], int], np.int64)


def inline(function: F) -> F:
    """Compile into every caller, where constant arguments fold away."""
    return cast(F, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


def weave(function: F) -> F:
    """Paste into every caller before compiling, for the functions above the dispatch on forms.

    Numba optimises an `inline` function once alone and again in each caller, which there takes seconds.
    """
    return cast(F, numba.njit(inline="always", **_OPTIONS)(function))


def subroutine(function: F) -> F:
    """Compile for the kernel's use, off its hot path."""
    return cast(F, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def either(absent: Callable[..., Any], present: F) -> F:
    """Calls `absent` if its first argument is None, or else `present`, and compiles only that one.

    A plain test is not enough where the two return different types or take long to compile: Numba drops
    the branch for a value when given None, but keeps the branch for None when given a value.
    """

    def chosen(*arguments: Any) -> Any:
        return (absent if arguments[0] is None else present)(*arguments)

    def choose(*arguments: Any) -> Any:
        function = absent if arguments[0] == numba.types.none else present

        def call(*arguments: Any) -> Any:
            return function(*arguments)

        return call

    overload(chosen, jit_options={"forceinline": True, **_OPTIONS})(choose)
    return cast(F, chosen)


def compiled(function: F, variant: str = "") -> F:
    """`function`, callable from Python without the GIL, and cached on disk.

    Numba names its cache after the function and watches only that function's file. The name therefore
    carries the fingerprint of the whole kernel, and a `variant` for each set of argument types, so that two
    processes that compile different variants at once never write to one index.
    """
    return cast(F, _compiled(function, variant))


@cache
def _compiled(function: FunctionType, variant: str) -> Any:
    twin = FunctionType(function.__code__, function.__globals__)
    twin.__qualname__ = f"{function.__name__}_{variant}_{fingerprint()}"
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(twin)
    with suppress(RuntimeError):  # No folder can be written to, so each run compiles afresh.
        dispatcher.enable_caching()
    return dispatcher
