"""The code that Numba compiles. It is imported only to build machine code; see `mars.native`.

Matches and the debugger run specialisations of the same functions. Whatever is not in use (limits, the
volume, X16's status byte, an observer) is passed as None, and the compiler drops its branches.
"""
