"""From kernel functions to an object file with C entry points, which runs without Numba.

Numba types the functions and turns them into LLVM's IR, unoptimised. They are then inlined and optimised
here, all at once. Numba would otherwise optimise each again in every caller.
"""

from collections.abc import Callable, Mapping
from typing import Any, cast

import llvmlite.binding as llvm
import numba

from corewin_py.mars.kernel.compiler.arguments import unpacker
from corewin_py.mars.kernel.compiler.jit import OPTIONS, inline, inlined_last, subroutines
from corewin_py.mars.kernel.compiler.pipeline import linked_ir, stop_at_ir

# A function, and examples of its arguments.
EntryPoint = tuple[Callable[..., int], tuple[Any, ...]]


def make_object_file(entry_points: Mapping[str, EntryPoint], target: Any) -> bytes:
    """Compile each function as `int64 name(int64 address_of_arguments)`."""
    stop_at_ir()
    as_callback = numba.cfunc(numba.int64(numba.int64), **OPTIONS)
    callbacks = {name: as_callback(_taking_address(*each)) for name, each in entry_points.items()}
    module = linked_ir(list(callbacks.values()), target)
    for name, callback in callbacks.items():
        module.get_function(callback.native_name).name = name
    _optimise(module, target, exported=set(entry_points))
    # Numba's C wrapper calls Python to report an exception. Optimisation removes that if none can be raised.
    needed = [f.name for f in module.functions if f.is_declaration and not f.name.startswith("llvm.")]
    if needed:
        raise RuntimeError(f"the kernel must neither raise nor allocate, but it calls {', '.join(needed)}")
    # Jump targets on 64-byte boundaries are worth about a twentieth of a match's speed.
    llvm.set_option("", "-align-all-nofallthru-blocks=6")
    # Fields are written one at a time, and a load of both at once would stall until such a store is done.
    llvm.set_option("", "-combiner-store-merging=false")
    return bytes(target.emit_object(module))


def with_bounds_checks(function: Callable[..., int], examples: tuple[Any, ...]) -> Callable[[int], int]:
    """The same entry point, compiled in this process to raise IndexError. Set NUMBA_BOUNDSCHECK=1 first."""
    return cast(Callable[[int], int], numba.njit(nogil=True, **OPTIONS)(_taking_address(function, examples)))


def _taking_address(function: Callable[..., int], examples: tuple[Any, ...]) -> Callable[[int], int]:
    compiled, unpack = inline(function), unpacker(examples)
    return lambda address: compiled(*unpack(address))


def _optimise(module: Any, target: Any, exported: set[str]) -> None:
    called, last = _symbols_of(subroutines), _symbols_of(inlined_last)
    for variable in module.global_variables:
        if not variable.is_declaration:
            variable.linkage = "internal"
    for function in module.functions:
        if not function.is_declaration and function.name not in exported:
            function.linkage = "internal"
            if function.name not in last:
                function.add_function_attribute("noinline" if function.name in called else "alwaysinline")
    _run_passes(module, target, level=1)
    for function in module.functions:
        if function.name in last:
            function.add_function_attribute("alwaysinline")
    _run_passes(module, target, level=3)


def _run_passes(module: Any, target: Any, level: int) -> None:
    passes = llvm.create_pass_builder(target, llvm.create_pipeline_tuning_options(speed_level=level))
    passes.getModulePassManager().run(module, passes)


def _symbols_of(functions: list[Any]) -> set[str]:
    return {compiled.fndesc.mangled_name for each in functions for compiled in each.overloads.values()}
