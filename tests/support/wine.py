"""Skipping the tests that Wine cannot run, although Windows could."""

import ctypes
import sys

import pytest

UNDER_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")


def skip_under_wine(reason):
    if UNDER_WINE:
        pytest.skip(f"Wine: {reason}", allow_module_level=True)


def require_dask():
    skip_under_wine("Dask waits for ever for Windows' coarse clock to give the same time twice")
    return pytest.importorskip("distributed")
