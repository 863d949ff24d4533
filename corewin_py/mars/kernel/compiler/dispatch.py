"""Dispatch on an instruction's form: one jump, to a copy of the turn compiled for that form.

Mispredicted branches are most of what a simulator costs. Decoding the opcode, the modifier and two modes
takes several branches. Here a single one leads to code in which they are constants and have folded away.
Python has no switch statement, so this one is built with LLVM's.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba.core.cgutils import unpack_tuple
from numba.extending import intrinsic

from corewin_py.mars.encoding import FORM_SHIFT, unpack
from corewin_py.mars.forms import FORMS, Form
from corewin_py.mars.kernel.compiler.jit import inline, inlined_last

Dispatch = Callable[[int, tuple[Any, ...]], Any]

_decode = inline(unpack)


def dispatcher(function: Any, by_form: bool) -> Dispatch:
    """Make `dispatch(word, arguments)`, which is `function(*unpack(word), *arguments)`.

    With `by_form` it has a case for each form. Otherwise one copy of the function decodes them all.
    """
    inlined_last.append(function)  # Otherwise every case would have the same clutter to optimise away.

    def define(typing: Any, word: Any, arguments: Any) -> Any:
        decoder, callee = typing.resolve_value_type(_decode), typing.resolve_value_type(function)
        decoding = decoder.get_call_type(typing, (numba.int64,), {})
        call = callee.get_call_type(typing, (*decoding.return_type, *arguments), {})

        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            word, rest = values[0], unpack_tuple(builder, values[1])

            def call_as(form: Form) -> Any:
                if None in form:
                    decoded = unpack_tuple(builder, context.get_function(decoder, decoding)(builder, [word]))
                parts = [decoded[i] if part is None else word.type(int(part)) for i, part in enumerate(form)]
                return context.get_function(callee, call)(builder, [*parts, *rest])

            if not by_form:
                return call_as(FORMS[0])
            number = builder.lshr(word, word.type(FORM_SHIFT))
            return _switch(builder, number, context.get_value_type(call.return_type), call_as)

        return call.return_type(numba.int64, arguments), generate

    return cast(Dispatch, intrinsic(define))


def _switch(builder: Any, form_number: Any, result_type: Any, call_as: Callable[[Form], Any]) -> Any:
    impossible, done = builder.append_basic_block(), builder.append_basic_block()
    switch = builder.switch(form_number, impossible)
    with builder.goto_block(impossible):
        builder.unreachable()
    with builder.goto_block(done):
        result = builder.phi(result_type)
    for number, form in enumerate(FORMS):
        builder.position_at_end(builder.append_basic_block())
        switch.add_case(number, builder.block)
        returned = call_as(form)
        # An empty instruction that differs in each case. Without it LLVM merges the cases' common ends, and
        # chains them with jumps.
        label = ir.IntType(32)(number)
        builder.asm(ir.FunctionType(ir.VoidType(), [label.type]), "", "i", [label], side_effect=True)
        result.add_incoming(returned, builder.block)
        builder.branch(done)
    # Forms that still decode need many registers. Marked as rare, they do not take them from the others.
    switch.set_weights([0, *(1 if None in form[2:] else 100 for form in FORMS)])
    builder.position_at_end(done)
    return result
