"""Three operations of the processor that Python has no way to ask for."""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba.extending import intrinsic


def _fetch_add(_: Any, counter: Any, amount: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = context.make_array(signature.args[0])(context, builder, args[0]).data
        return builder.atomic_rmw("add", first, args[1], "monotonic")

    return numba.int64(counter, numba.int64), generate


# Add to `counter[0]` atomically, and return what it held.
fetch_add = cast(Callable[[Any, int], int], intrinsic(_fetch_add))


def _rarely(_: Any, condition: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bit = args[0].type
        expect = builder.module.declare_intrinsic("llvm.expect", [bit], ir.FunctionType(bit, [bit, bit]))
        return builder.call(expect, [args[0], bit(0)])

    return numba.boolean(numba.boolean), generate


# A condition that is seldom true. Its branch goes out of line, and leaves the registers to the usual path.
rarely = cast(Callable[[Any], bool], intrinsic(_rarely))


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = context.make_array(signature.args[0])(context, builder, args[0]).data
        pointer = builder.bitcast(builder.gep(first, [args[1]]), ir.IntType(8).as_pointer())
        for_reading, keep_close, as_data = (ir.IntType(32)(flag) for flag in (0, 3, 1))
        kind = ir.FunctionType(ir.VoidType(), [pointer.type, *[as_data.type] * 3])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        builder.call(function, [pointer, for_reading, keep_close, as_data])

    return numba.void(array, numba.int64), generate


# Start fetching `array[index]` into the processor's cache. Any index is harmless.
prefetch = cast(Callable[[Any, int], None], intrinsic(_prefetch))
