"""Every use of Numba, and the LLVM code that it cannot express. Nothing here knows Redcode's semantics."""
