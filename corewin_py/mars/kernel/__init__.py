"""The code that Numba compiles. Redcode's semantics are written here and nowhere else.

Matches and the debugger run specialisations of the same functions: whatever is not in use (limits, the
volume, X16's status byte, the debugger's records) is passed as None, and Numba drops its branches.
"""

from functools import cache
from hashlib import sha256
from pathlib import Path


@cache
def fingerprint() -> str:
    """Changes with any source file that is compiled into the kernel."""
    kernel = Path(__file__).parent
    compiled_in = ("layout.py", "encoding.py", "forms.py", "touch.py", "../redcode/instruction.py")
    sources = [*sorted(kernel.rglob("*.py")), *(kernel.parent / name for name in compiled_in)]
    return sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]
