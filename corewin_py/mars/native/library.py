"""Loading a variant's machine code, and calling it."""

import ctypes
import os
from collections.abc import Callable
from functools import partial
from typing import Any, cast

from corewin_py.mars.native import cache
from corewin_py.mars.native.arguments import Arguments
from corewin_py.mars.native.build import build, is_pending
from corewin_py.mars.native.compile import kernel_function, target_machine
from corewin_py.mars.native.entry_points import entry_points
from corewin_py.mars.native.variants import Variant

# For maintainers: run the kernel through Numba in this process, so that a bad index raises IndexError.
CHECK_BOUNDS_VARIABLE = "COREWIN_CHECK_BOUNDS"

_C_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)
_loaded: dict[Variant, "Library"] = {}


class Function:
    """An entry point of the kernel. It runs without the GIL."""

    def __init__(self, path: str, examples: tuple[Any, ...], engine: Any) -> None:
        self._path, self._types, self._engine = path, Arguments(*examples).types, engine
        if engine is None:
            os.environ["NUMBA_BOUNDSCHECK"] = "1"
            from corewin_py.mars.kernel.compiler.object_file import with_bounds_checks

            self._function = with_bounds_checks(kernel_function(path), examples)
        else:
            self._function = _C_FUNCTION(engine.get_function_address(path))

    def __call__(self, *values: Any) -> int:
        arguments = self._checked(values)
        return self._function(arguments.words.buffer_info()[0])

    def bind(self, *values: Any) -> Callable[[], int]:
        """A call with these arguments, which can be made again and again at almost no cost."""
        arguments = self._checked(values)
        call: Any = partial(self._function, arguments.words.buffer_info()[0])
        call.keeps_alive = arguments
        return cast(Callable[[], int], call)

    def _checked(self, values: tuple[Any, ...]) -> Arguments:
        arguments = Arguments(*values)
        if arguments.types != self._types:
            raise TypeError(f"{self._path} was compiled for other types of argument")
        return arguments


Library = dict[str, Function]


def load(variant: Variant, cancelled: Callable[[], bool] = lambda: False) -> Library:
    """A variant's functions by name. It is built first if need be, which takes seconds."""
    if variant not in _loaded:
        engine = None if os.environ.get(CHECK_BOUNDS_VARIABLE) else _link(_object_code(variant, cancelled))
        points = entry_points(variant).items()
        functions = {path.rpartition(".")[2]: Function(path, examples, engine) for path, examples in points}
        _loaded.setdefault(variant, functions)
    return _loaded[variant]


def available(variant: Variant) -> Variant:
    """The variant to use now: this one, or the general one while this is being built in the background."""
    return variant.general if variant not in _loaded and is_pending(variant) else variant


def _object_code(variant: Variant, cancelled: Callable[[], bool]) -> bytes:
    while (code := cache.find(variant)) is None:
        build([variant], cancelled)
    return code


def _link(code: bytes) -> Any:
    import llvmlite.binding as llvm

    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine
