"""Refusing beforehand what memory will not hold."""

import os
import sys

from corewin_py.mars.layout import WIDE_CELL
from corewin_py.mars.record_layout import DAMAGE, DAMAGED, PROVENANCE, VISITS
from corewin_py.redcode.rules import Rules, RulesError

# Less than this is not worth asking the system about.
_NEGLIGIBLE = 32 * 2**20
# Two bytes more for the cell's resident, and a little over half a byte for the map's summaries.
DEBUG_CELL_BYTES = WIDE_CELL.itemsize + PROVENANCE.itemsize + 3


def wound_bytes(rules: Rules, warriors: int) -> int:
    """The memory that it takes to track wounds."""
    return rules.core_size * (4 * (DAMAGED + warriors) + DAMAGE.itemsize // 8)


def machine_bytes(rules: Rules, warriors: int, debugging: bool = False, statistics: bool = False) -> int:
    cell_bytes = DEBUG_CELL_BYTES if debugging else WIDE_CELL.itemsize
    counting = (
        wound_bytes(rules, warriors) + rules.core_size * warriors * VISITS.itemsize if statistics else 0
    )
    return rules.core_size * cell_bytes + 4 * warriors * rules.pspace_size + counting


def check_memory(rules: Rules, warriors: int, debugging: bool = False, statistics: bool = False) -> None:
    require(machine_bytes(rules, warriors, debugging, statistics), "core_size", f"of {rules.core_size:,}")


def available_cores() -> int:
    """The processor cores that this process may run on. macOS has no way to restrict them."""
    import psutil  # slow to import, and a short match needs none of it

    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1


def threads_that_fit(rules: Rules, warriors: int, wanted: int | None, statistics: bool = False) -> int:
    """As many as are wanted, by default one for each core, or fewer if each cannot have a machine."""
    threads, each = wanted or available_cores(), machine_bytes(rules, warriors, statistics=statistics)
    return threads if fits(threads * each) else max(1, min(threads, _free() // each))


def require(needed: int, field: str, value: str) -> None:
    """Raise RulesError, blaming a field and its value, unless so many bytes are free."""
    if not fits(needed):
        raise RulesError(
            field, f"{value} needs {needed / 2**30:,.1f} GB of memory, and {_free() / 2**30:,.1f} GB is free"
        )


def fits(needed: int) -> bool:
    return needed < _NEGLIGIBLE or needed < _free()


def _free() -> int:
    import psutil

    free = int(psutil.virtual_memory().available)
    if sys.platform != "win32":
        import resource

        cap = resource.getrlimit(resource.RLIMIT_AS)[0]
        if cap != resource.RLIM_INFINITY:
            free = min(free, max(0, cap - psutil.Process().memory_info().vms))
    return free
