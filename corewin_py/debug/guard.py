"""What every call into the debugger goes through."""

from collections.abc import Callable
from functools import wraps
from inspect import isfunction
from typing import Any, NoReturn, TypeVar

import numpy as np

T = TypeVar("T", bound=type)


def guarded(cls: T) -> T:
    """Make a class safe to hand to scripts. Its instances must have a re-entrant lock in `_lock`.

    - Public methods and properties hold the lock, since the kernel runs without the GIL.
    - NumPy integer arguments become Python ones, whose arithmetic cannot overflow.
    - Copying and pickling raise TypeError, since a copy's arrays would no longer be views of each other.
    """
    for name, member in list(vars(cls).items()):
        if name.startswith("_"):
            continue
        if isinstance(member, property) and member.fget:
            setter = member.fset and _guard(member.fset)
            setattr(cls, name, property(_guard(member.fget), setter))
        elif isfunction(member):
            setattr(cls, name, _guard(member))
    setattr(cls, "__reduce__", _refuse_to_copy)  # noqa: B010
    return cls


def plain(value: Any) -> Any:
    """A NumPy integer as a Python one. Anything else is returned as it is."""
    return int(value) if isinstance(value, np.integer) else value


def _guard(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(self: Any, *arguments: Any, **keywords: Any) -> Any:
        with self._lock:
            return method(self, *map(plain, arguments), **{k: plain(v) for k, v in keywords.items()})

    return call


def _refuse_to_copy(self: object) -> NoReturn:
    raise TypeError(f"a {type(self).__name__} cannot be copied or pickled: make another debugger instead")
