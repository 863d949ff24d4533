"""The child process that compiles: `python -m corewin_py.mars.native.compile FOLDER VARIANT...`"""

import gc
import os
import sys
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from corewin_py.mars.native import cache
from corewin_py.mars.native.entry_points import entry_points
from corewin_py.mars.native.variants import Variant, all_variants


def compile_missing(folder: Path, variants: list[Variant]) -> None:
    """Compile each variant that the folder lacks. One that another process is compiling is waited for."""
    for variant in variants:
        with cache.lock(folder, variant):
            if cache.read(folder, variant) is None:
                cache.write(folder, variant, _compile(variant))


def kernel_function(path: str) -> Callable[..., int]:
    function: Callable[..., int] = resolve_name(f"corewin_py.mars.kernel.{path}")
    return function


def target_machine() -> Any:
    """LLVM's description of any processor of this architecture."""
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.initialize_native_asmparser()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    # Absolute addresses, since the loader may put the code far from its data. Numba makes the same choice.
    reloc = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(opt=3, reloc=reloc, codemodel="jitdefault", jit=True)


def _compile(variant: Variant) -> bytes:
    from corewin_py.mars.kernel.compiler.object_file import make_object_file

    functions = {path: (kernel_function(path), examples) for path, examples in entry_points(variant).items()}
    return make_object_file(functions, target_machine())


if __name__ == "__main__":
    # The user's own settings for Numba, such as NUMBA_DISABLE_JIT, are not meant for this.
    for variable in [name for name in os.environ if name.startswith("NUMBA_")]:
        del os.environ[variable]
    gc.set_threshold(100_000)  # Numba makes millions of objects, and keeps most of them.
    by_name = {variant.name: variant for variant in all_variants()}
    compile_missing(Path(sys.argv[1]), [by_name[name] for name in sys.argv[2:]])
