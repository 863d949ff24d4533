"""Operations and hints for the processor that Python has no way to express."""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array


def _fetch_add(_: Any, counter: Any, amount: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = context.make_array(signature.args[0])(context, builder, args[0]).data
        return builder.atomic_rmw("add", first, args[1], "monotonic")

    return numba.int64(counter, numba.int64), generate


# Add to `counter[0]` atomically, and return what it held.
fetch_add = cast(Callable[[Any, int], int], intrinsic(_fetch_add))


def _subtract_if_possible(_: Any, number: Any, amount: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        result = builder.usub_with_overflow(*args)
        chosen = builder.select(builder.extract_value(result, 1), args[0], builder.extract_value(result, 0))
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))  # so never a branch
        return chosen

    return numba.int64(numba.int64, numba.int64), generate


# `number if number < amount else number - amount`, for numbers that are not negative. The subtraction's own
# borrow makes the choice. That spares each address a comparison, which is a twentieth of a match's time.
subtract_if_possible = cast(Callable[[int, int], int], intrinsic(_subtract_if_possible))


def _or_zero(_: Any, number: Any, keeps: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        chosen = builder.select(args[1], args[0], args[0].type(0))
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return numba.int64(numba.int64, numba.boolean), generate


# `number if keeps else 0`, and never by a branch.
or_zero = cast(Callable[[int, Any], int], intrinsic(_or_zero))


def _rarely(_: Any, condition: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        # `llvm.expect` would be lost if the branch on the result were in a caller. This branch survives
        # inlining because it holds an (empty) instruction, and LLVM then merges the caller's with it.
        before = builder.block
        with builder.if_then(args[0], likely=False):
            builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)
            taken = builder.block
        result = builder.phi(args[0].type)
        result.add_incoming(args[0].type(0), before)
        result.add_incoming(args[0].type(1), taken)
        return result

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


def _flattened(_: Any, table: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        rows = context.make_array(signature.args[0])(context, builder, args[0])
        flat = context.make_array(signature.return_type)(context, builder)
        populate_array(flat, rows.data, [rows.nitems], [rows.itemsize], rows.itemsize, meminfo=None)
        return flat._getvalue()

    return table.copy(ndim=1)(table), generate


# A table's rows end to end. Numba's `ravel` and `reshape` need its runtime.
flattened = cast(Callable[[Any], Any], intrinsic(_flattened))


def _with_columns(_: Any, table: Any, columns: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        old = context.make_array(signature.args[0])(context, builder, args[0])
        new = context.make_array(signature.return_type)(context, builder)
        shape = [builder.extract_value(old.shape, 0), args[1]]
        strides = [builder.mul(old.itemsize, args[1]), old.itemsize]
        populate_array(new, old.data, shape, strides, old.itemsize, meminfo=None)
        return new._getvalue()

    return table(table, numba.int64), generate


# The same table, given its number of columns. If that is a constant, finding a row takes no multiplication.
with_columns = cast(Callable[[Any, int], Any], intrinsic(_with_columns))


def _confirmed(_: Any, guess: Any, actual: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        guess, actual = args
        before = builder.block
        with builder.if_then(builder.icmp_signed("!=", guess, actual), likely=False):
            # An empty instruction that hides the value, or LLVM would see that the result is always `actual`.
            kind = ir.FunctionType(actual.type, [actual.type])
            hidden, corrected = builder.asm(kind, "", "=r,0", [actual], side_effect=True), builder.block
        result = builder.phi(actual.type)
        result.add_incoming(guess, before)
        result.add_incoming(hidden, corrected)
        return result

    return numba.int64(numba.int64, numba.int64), generate


# Returns `actual`. While it is being loaded, the processor goes ahead with `guess`, which is seldom wrong.
confirmed = cast(Callable[[int, int], int], intrinsic(_confirmed))
