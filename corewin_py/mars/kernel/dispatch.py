"""Dispatch on an instruction's form: one jump, to a copy of the turn compiled for that form.

Mispredicted branches are most of what a simulator costs. Decoding the opcode, the modifier and two modes
takes several branches. Here a single one leads to code in which they are constants and have folded away.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
from numba.extending import intrinsic

from corewin_py.mars.kernel.forms import Forms
from corewin_py.mars.kernel.jit import inline
from corewin_py.mars.kernel.queues import take_turn
from corewin_py.mars.kernel.words import FORM_SHIFT, unpack

Turn = Callable[[int, tuple[Any, ...]], tuple[int, int, int]]
_unpack = inline(unpack)


def dispatcher(forms: Forms) -> Turn:
    """`turn(word, arguments)`, which calls `take_turn` with the word's parts and then the arguments."""

    def define(typing: Any, word: Any, arguments: Any) -> Any:
        unpacker, callee = (typing.resolve_value_type(function) for function in (_unpack, take_turn))
        unpacking = unpacker.get_call_type(typing, (numba.int64,), {})
        call = callee.get_call_type(typing, (*unpacking.return_type, *arguments), {})
        machine = dict(zip(arguments[0].fields, arguments[0], strict=True))
        # Folding and vectors cost more than decoding does, and would take minutes to compile for every form.
        plain = machine["limits"] == machine["volume"] == numba.types.none

        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            word, rest = values[0], numba.core.cgutils.unpack_tuple(builder, values[1])
            general, done = builder.append_basic_block(), builder.append_basic_block()
            switch = builder.switch(builder.lshr(word, word.type(FORM_SHIFT)), general)
            with builder.goto_block(done):
                result = builder.phi(context.get_value_type(call.return_type))
            for number, pattern in enumerate(forms.patterns if plain else forms.patterns[:1]):
                block = builder.append_basic_block() if number else general
                if number:
                    switch.add_case(number, block)
                builder.position_at_end(block)
                decoded = context.get_function(unpacker, unpacking)(builder, [word])
                parts = [
                    builder.extract_value(decoded, index) if part is None else word.type(int(part))
                    for index, part in enumerate(pattern)
                ]
                result.add_incoming(
                    context.get_function(callee, call)(builder, [*parts, *rest]), builder.block
                )
                builder.branch(done)
            builder.position_at_end(done)
            return result

        return call.return_type(numba.int64, arguments), generate

    return cast(Turn, intrinsic(define))
