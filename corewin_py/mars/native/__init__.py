"""Building, caching and loading the kernel's machine code.

A child process compiles each variant of the kernel with Numba, once, into an object file. Everything else
loads that file with llvmlite and calls it through ctypes, so it neither imports Numba nor holds the GIL.
"""
