"""Every use of Numba and LLVM. Nothing here knows Redcode's semantics."""
