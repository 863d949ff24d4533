"""Allocating, saving and restoring the arrays that record_layout.py declares."""

from collections.abc import Iterator
from functools import cache
from inspect import get_annotations
from math import prod
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import DTypeLike

from corewin_py.mars.layout import Array
from corewin_py.mars.record_layout import Declaration, Sizes

# A NamedTuple whose fields are declared arrays, or further bundles.
Bundle = TypeVar("Bundle", bound=tuple[Any, ...])

_CACHE_LINE = 64


def allocate(kind: type[Bundle], sizes: Sizes, previous: Bundle | None = None) -> Bundle:
    """A bundle for the start of a round. It takes over from `previous` the arrays that are not state."""
    members = []
    for name, declared in _declarations(kind).items():
        old = getattr(previous, name, None)
        if not isinstance(declared, Declaration):
            members.append(allocate(declared, sizes, old))
            continue
        shape = declared.shape(sizes)
        shape = shape if isinstance(shape, tuple) else (shape,)
        if declared.grows and old is not None and shape[0]:
            shape = (max(shape[0], len(old)), *shape[1:])
        is_kept = not declared.is_state and old is not None and (declared.grows or old.shape == shape)
        members.append(old if is_kept else zeros(shape, declared.dtype))
    return cast(Bundle, cast(Any, kind)(*members))


def state_of(bundle: tuple[Any, ...]) -> Iterator[Array]:
    """The part in use of each array that is state."""
    for array, declared, holder in _state_arrays(bundle):
        yield array if declared.used is None else array[: declared.used(holder)]


def state_bytes(bundle: tuple[Any, ...]) -> list[Array]:
    """A view of all the bytes of each array that is state, unless it is empty."""
    return [as_bytes(array) for array, _, _ in _state_arrays(bundle) if array.size]


def restore(bundle: tuple[Any, ...], saved: tuple[Array, ...]) -> None:
    """Put back copies of the bytes of `state_of(bundle)`. Arrays may have grown since."""
    for (array, declared, _), content in zip(_state_arrays(bundle), saved, strict=True):
        raw = as_bytes(array)
        raw[: len(content)] = content
        if declared.used is None:
            raw[len(content) :] = 0


def as_bytes(array: Array) -> Array:
    """A view of an array's bytes, which NumPy copies many times faster than records."""
    return array.reshape(-1).view(np.uint8)


def grown(array: Array, length: int) -> Array:
    """The array, or a copy padded with zeros, with at least `length` rows."""
    if len(array) >= length:
        return array
    larger = zeros((max(length, 2 * len(array)),), array.dtype)
    as_bytes(larger)[: array.nbytes] = as_bytes(array)
    return larger


def zeros(shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    """Zeros on cache lines of their own, so that no record lies across two and no two threads share one."""
    size = prod(shape) * np.dtype(dtype).itemsize
    space = np.zeros(size + 2 * _CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, space, -space.ctypes.data % _CACHE_LINE)


def oldest_first(ring: Array, written: int) -> Array:
    """A copy of what a ring buffer still holds after so many entries."""
    return np.roll(ring, -written) if written > len(ring) else ring[:written].copy()


@cache
def _declarations(kind: type) -> dict[str, Any]:
    """Each field's Declaration, or its class if it is a bundle itself."""
    return {name: getattr(hint, "__metadata__", [hint])[0] for name, hint in get_annotations(kind).items()}


def _state_arrays(bundle: tuple[Any, ...]) -> Iterator[tuple[Array, Declaration, tuple[Any, ...]]]:
    for member, declared in zip(bundle, _declarations(type(bundle)).values(), strict=True):
        if not isinstance(declared, Declaration):
            yield from _state_arrays(member)
        elif declared.is_state:
            yield member, declared, bundle
