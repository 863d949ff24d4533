"""The kernel's side of the calling convention, which native/arguments.py describes.

Numba passes a NamedTuple by value, at seven words for each array in it. With the debugger's thirty arrays
that takes most of the compile time. So a bundle is passed as a pointer into the block of arguments, and
`bundle.member` reads from there. Only a `Machine` is passed by value, since the kernel makes its own.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, intrinsic, lower_getattr_generic, models, register_model
from numba.np.arrayobj import populate_array

from corewin_py.mars.layout import Machine

_WORD = ir.IntType(64)


class BundleType(numba.types.Type):  # type: ignore[misc]
    """The type of a NamedTuple that stays in the block of arguments."""

    def __init__(self, kind: str, members: dict[str, Any]) -> None:
        self.members = members
        super().__init__(kind)

    @property
    def key(self) -> object:
        return self.name, tuple(self.members.values())


def unpacker(examples: tuple[Any, ...]) -> Callable[[int], tuple[Any, ...]]:
    """Make a kernel function that reads values like the examples from the address of a block."""
    arguments = numba.types.Tuple([_type_of(example) for example in examples])

    def define(typing: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return _read(context, builder, arguments, builder.inttoptr(values[0], _WORD.as_pointer()))

        return arguments(numba.int64), generate

    return cast(Callable[[int], tuple[Any, ...]], intrinsic(define))


def _type_of(example: Any) -> Any:
    if isinstance(example, tuple) and not isinstance(example, Machine):
        members = cast(Any, example)._asdict()
        return BundleType(type(example).__name__, {name: _type_of(each) for name, each in members.items()})
    return numba.typeof(example)


def _words_in(kind: Any) -> int:
    if isinstance(kind, BundleType):
        return sum(map(_words_in, kind.members.values()))
    if isinstance(kind, numba.types.BaseTuple):
        return sum(map(_words_in, kind))
    if isinstance(kind, numba.types.Array):
        return int(1 + kind.ndim)
    return 0 if kind == numba.types.none else 1


def _read(context: Any, builder: Any, kind: Any, first_word: Any) -> Any:
    def word(index: int) -> Any:
        value = builder.load(builder.gep(first_word, [_WORD(index)]))
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
        return value

    if isinstance(kind, BundleType):
        return builder.bitcast(first_word, context.get_value_type(kind))
    if isinstance(kind, numba.types.BaseTuple):
        members = [_read_member(context, builder, list(kind), i, first_word) for i in range(len(kind))]
        return context.make_tuple(builder, kind, members)
    if isinstance(kind, numba.types.Array):
        array, item = context.make_array(kind)(context, builder), context.get_data_type(kind.dtype)
        shape = [word(1 + axis) for axis in range(kind.ndim)]
        strides = [_WORD(context.get_abi_sizeof(item))]
        for length in reversed(shape[1:]):
            strides.insert(0, builder.mul(strides[0], length))
        data = builder.inttoptr(word(0), item.as_pointer())
        populate_array(array, data, shape, strides, itemsize=strides[-1], meminfo=None)
        return array._getvalue()
    if kind == numba.types.none:
        return context.get_dummy_value()
    return cgutils.is_not_null(builder, word(0)) if kind == numba.boolean else word(0)


def _read_member(context: Any, builder: Any, kinds: list[Any], index: int, first_word: Any) -> Any:
    offset = sum(map(_words_in, kinds[:index]))
    return _read(context, builder, kinds[index], builder.gep(first_word, [_WORD(offset)]))


class _MemberTypes(AttributeTemplate):  # type: ignore[misc]
    key = BundleType

    def generic_resolve(self, bundle: BundleType, name: str) -> Any:
        return bundle.members.get(name)


def _get_member(context: Any, builder: Any, bundle: BundleType, pointer: Any, name: str) -> Any:
    kinds, first_word = list(bundle.members.values()), builder.bitcast(pointer, _WORD.as_pointer())
    return _read_member(context, builder, kinds, list(bundle.members).index(name), first_word)


register_model(BundleType)(models.OpaqueModel)
infer_getattr(_MemberTypes)
lower_getattr_generic(BundleType)(_get_member)
