"""Dispatch on an instruction's form: one jump, to a copy of the turn compiled for that form.

Mispredicted branches are most of what a simulator costs. Decoding the opcode, the modifier and two modes
takes several branches. Here a single one leads to code in which they are constants and have folded away.
Python has no switch, so this one is built in LLVM's own terms. It knows no Redcode: each case only calls
`take_turn`.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba.core.cgutils import unpack_tuple
from numba.extending import intrinsic

from corewin_py.mars.encoding import FORM_SHIFT, unpack
from corewin_py.mars.forms import PATTERNS, Pattern
from corewin_py.mars.kernel.jit import inline
from corewin_py.mars.kernel.queues import Turn, take_turn

decode = inline(unpack)


def _define(typing: Any, word: Any, arguments: Any, undivided: Any) -> Any:
    decoder, callee = (typing.resolve_value_type(function) for function in (decode, take_turn))
    decoding = decoder.get_call_type(typing, (numba.int64,), {})
    call = callee.get_call_type(typing, (*decoding.return_type, *arguments), {})
    machine = dict(zip(arguments[0].fields, arguments[0], strict=True))
    # Folding and vectors cost more than decoding does, and would take minutes to compile for every form.
    by_form = machine["limits"] == machine["volume"] == undivided == numba.types.none

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        word, rest = values[0], unpack_tuple(builder, values[1])

        def call_as(pattern: Pattern) -> Any:
            decoded = unpack_tuple(builder, context.get_function(decoder, decoding)(builder, [word]))
            parts = [decoded[i] if part is None else word.type(int(part)) for i, part in enumerate(pattern)]
            return context.get_function(callee, call)(builder, [*parts, *rest])

        if not by_form:
            return call_as(PATTERNS[0])
        form = builder.lshr(word, word.type(FORM_SHIFT))
        return _switch(builder, form, context.get_value_type(call.return_type), call_as)

    return call.return_type(numba.int64, arguments, undivided), generate


def _switch(builder: Any, form: Any, result_type: Any, call_as: Callable[[Pattern], Any]) -> Any:
    nowhere, done = builder.append_basic_block(), builder.append_basic_block()
    switch = builder.switch(form, nowhere)
    with builder.goto_block(nowhere):
        builder.unreachable()
    with builder.goto_block(done):
        result = builder.phi(result_type)
    for number, pattern in enumerate(PATTERNS):
        builder.position_at_end(builder.append_basic_block())
        switch.add_case(number, builder.block)
        returned = call_as(pattern)
        # Empty, but unlike any other case's. Else LLVM merges the cases' ends and chains them with jumps.
        label = ir.IntType(32)(number)
        builder.asm(ir.FunctionType(ir.VoidType(), [label.type]), "", "i", [label], side_effect=True)
        result.add_incoming(returned, builder.block)
        builder.branch(done)
    # Forms that still decode need many registers. As rare ones, they do not push the others' out.
    switch.set_weights([0, *(1 if None in pattern[2:] else 100 for pattern in PATTERNS)])
    builder.position_at_end(done)
    return result


# dispatch(word, arguments, undivided) calls `take_turn` with the word's four parts and then the arguments.
# Unless `undivided` is None, one copy of it decodes every form.
dispatch = cast(Callable[[int, tuple[Any, ...], object], Turn], intrinsic(_define))
