"""Choosing which variant of the kernel runs, which otherwise depends on what has been compiled so far."""

from contextlib import contextmanager

import pytest

from corewin_py.mars.native import library


@contextmanager
def only_variants(*, general):
    """Run as if every fast variant were still being built, or as if none were."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(library, "is_pending", lambda variant: general)
        if general:
            patch.setattr(library, "_loaded", _general_libraries)
        yield


_general_libraries = {}
