"""Numba's compiler, cut down to what the kernel needs: from Python to unoptimised LLVM IR.

A first command waits for it, and most of Numba's usual work would be thrown away.
"""

from typing import Any

import llvmlite.binding as llvm
from numba.core import typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary, JITCPUCodegen
from numba.core.compiler import CompilerBase
from numba.core.compiler_machinery import PassManager


class Pipeline(CompilerBase):  # type: ignore[misc]
    """Numba's passes, without those for closures, `with`, `raise`, array expressions and literals."""

    def define_pipelines(self) -> list[Any]:
        passes = PassManager("kernel")
        for each in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.DeadBranchPrune,  # removes what is done with an argument that is None
            untyped_passes.GenericRewrites,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.NativeLowering,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(each)
        passes.finalize()
        self.state.type_annotation = None
        return [passes]


class _IrLibrary(JITCodeLibrary):  # type: ignore[misc]
    """One function's IR. Numba's own library would link in a copy of every callee, and make machine code."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.ir_modules: list[Any] = []

    def add_ir_module(self, ir_module: Any) -> None:
        self.ir_modules.append(ir_module)

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


def stop_at_ir() -> None:
    """From now on, what Numba compiles in this process cannot run. It is only for `linked_ir`."""
    JITCPUCodegen._library_class = _IrLibrary
    JITCPUCodegen.set_env = lambda codegen, name, environment: None


def linked_ir(callbacks: list[Any], target: Any) -> Any:
    """One LLVM module with some `cfunc`s and everything that they call."""
    module = llvm.parse_assembly("")
    module.triple, module.data_layout = target.triple, str(target.target_data)
    libraries = [callback._library for callback in callbacks]
    for library in libraries:  # The list grows. Callers come first, since linking drops what is unused.
        libraries += [each for each in dict.fromkeys(library._linking_libraries) if each not in libraries]
        for part in library.ir_modules:
            part.data_layout = module.data_layout
            # A `cfunc`'s call is marked as one not to inline.
            module.link_in(llvm.parse_assembly(str(part).replace(" noinline", "")))
    return module
