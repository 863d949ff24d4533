"""Which of a warrior's instructions it still needs. The rest are the skin that its creature has shed.

A hill warrior is mostly a quickscan, boot code and decoys, which it leaves behind within a hundred cycles.
`BodyCell.abandoned` does not do for this. It misses the decoys of a warrior that never boots, and it changes
from step to step while processes run both in the loaded code and elsewhere.
"""

from collections.abc import Collection, Sequence

from corewin_py.debug.views import BodyCell
from corewin_py.redcode.instruction import Mode, Opcode

# How long an instruction counts as in use. Loading is a use, so nothing is shed before this.
RECENT_CYCLES = 64
_BRANCHES = (Opcode.JMP, Opcode.JMZ, Opcode.JMN, Opcode.DJN, Opcode.SPL)
_SKIPS = (Opcode.SEQ, Opcode.CMP, Opcode.SNE, Opcode.SLT)


def live_code(
    cells: Sequence[BodyCell], processes: Collection[int], warriors: int, core_size: int
) -> set[int]:
    """The indexes of the instructions that are in use, have been copied elsewhere, or may yet be needed.

    `cells` are the live copies, and `processes` the addresses of the warrior's processes. "Recent" is
    measured back from the warrior's last use of its own code, so that a stunned or dead warrior keeps its
    body.
    """
    since = max((cell.last_used for cell in cells), default=0) - RECENT_CYCLES * warriors
    recent = {index for index, cell in enumerate(cells) if cell.last_used >= since}
    copied = {index for index, cell in enumerate(cells) if cell.address != cell.loaded_address}
    running = {index for index in recent if cells[index].last_run == cells[index].last_used}
    running |= {index for index, cell in enumerate(cells) if cell.address in processes and not cell.replaced}
    code = _reachable(cells, running, core_size)
    data = {
        target
        for index in code
        for target in _neighbours(cells, index, (cells[index].loaded.a, cells[index].loaded.b), core_size)
    }
    return recent | copied | code | data


def _reachable(cells: Sequence[BodyCell], starts: set[int], core_size: int) -> set[int]:
    """The instructions that these can lead to, such as a scanner's core clear. Indirect jumps are ignored."""
    found, waiting = set(starts), list(starts)
    while waiting:
        index = waiting.pop()
        instruction = cells[index].loaded
        offsets = [] if instruction.opcode in (Opcode.DAT, Opcode.JMP) else [1]
        if instruction.opcode in _SKIPS:
            offsets.append(2)
        if instruction.opcode in _BRANCHES and instruction.a_mode is Mode.DIRECT:
            offsets.append(instruction.a)
        new = _neighbours(cells, index, offsets, core_size) - found
        found |= new
        waiting += new
    return found


def _neighbours(cells: Sequence[BodyCell], index: int, offsets: Collection[int], core_size: int) -> set[int]:
    """The instructions at these offsets from one, if their live copies are in the same block as its own."""

    def shift(cell: BodyCell) -> int:
        return (cell.address - cell.loaded_address) % core_size

    targets = ((index + offset) % core_size for offset in offsets)
    return {
        target for target in targets if target < len(cells) and shift(cells[target]) == shift(cells[index])
    }
