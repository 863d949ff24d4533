"""The decorators and casts with which the kernel is written."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import overload

from corewin_py.mars.kernel.compiler.pipeline import Pipeline

F = TypeVar("F", bound=Callable[..., Any])

# The kernel allocates nothing, so its arrays need no reference counts. It never raises either.
OPTIONS = {"_nrt": False, "error_model": "numpy", "pipeline_class": Pipeline}
_KERNEL_ONLY = {"no_cfunc_wrapper": True, "no_cpython_wrapper": True, **OPTIONS}

# `array[at(i)]`: an unsigned index spares the test for a negative one. Never do arithmetic with it, since
# in Numba a uint64 plus an int64 is a float.
at = cast(Callable[[Any], int], np.uint64)
# Fields are stored narrow and unsigned, and computed with as int64.
int64 = cast(Callable[[Any], int], np.int64)

# The functions that object_file.py does not inline, and those that it inlines only once they are optimised.
subroutines: list[Any] = []
inlined_last: list[Any] = []


def inline(function: F) -> F:
    """Compile a function into each of its callers, where constant arguments fold away."""
    return cast(F, numba.njit(**_KERNEL_ONLY)(function))


def subroutine(function: F) -> F:
    """Compile a function once and call it: for long ones that are off the hot path."""
    subroutines.append(inline(function))
    return cast(F, subroutines[-1])


def hook(default: F) -> F:
    """Make `f(x, ...)` call the method `x.f(...)` of a NamedTuple, chosen when the caller is compiled.

    If `x` is None or has no such method, the decorated function is the one that runs.
    """

    def choose(*argument_types: Any) -> Any:
        return getattr(getattr(argument_types[0], "instance_class", None), default.__name__, default)

    overload(default, jit_options=_KERNEL_ONLY, strict=False)(choose)
    return default
