"""What a warrior's next instruction would do, found by running it in the kernel and undoing that."""

from typing import NamedTuple

import numpy as np

from corewin_py.mars.encoding import ADDRESS_MASK, NOWHERE
from corewin_py.mars.layout import Limits
from corewin_py.mars.record_layout import PREVIEW, DeathCause, HaltCause
from corewin_py.mars.recorded_round.round import RecordedRound
from corewin_py.redcode.instruction import Instruction


class DryRun(NamedTuple):
    """The effect of one instruction. A source is the cell that an operand read: nearly always its target.

    `changes` has each changed cell before and after, and `stores` a P-space index and its new value. `fields`
    has, for each field of the B-target that the modifier names ("A" or "B"), the A-operand's value for it and
    its own, as they were read.
    """

    a_pointer: int | None
    a_source: int
    a_target: int
    b_pointer: int | None
    b_source: int
    b_target: int
    fields: dict[str, tuple[int, int]]
    changes: dict[int, tuple[Instruction, Instruction]]
    successors: tuple[int, ...]
    death: DeathCause | None
    stores: tuple[int, int] | None


def dry_run(recorded: RecordedRound, warrior: int, *, ignore_limits: bool = False) -> DryRun:
    """Run a warrior's next instruction, undo it, and return what it did.

    The warrior must have a process. With `ignore_limits`, it runs as if no limit folded an address.
    """
    real = machine = recorded.machine
    if machine.status is not None:
        machine = machine._replace(status=machine.status.copy())
    if machine.limits is not None and ignore_limits:
        machine = machine._replace(limits=Limits(machine.size, machine.size, False))
    out, successors = np.zeros(1, PREVIEW), np.zeros(2, np.uint32)
    recorded.machine = machine
    try:
        queued = recorded.call("preview", warrior, out, successors)
    finally:
        recorded.machine = real
    changes, stores = _undo(recorded)
    found = dict(zip(PREVIEW.names or (), out[0].item(), strict=True))
    return DryRun(
        a_pointer=None if found["a_pointer"] == NOWHERE else found["a_pointer"],
        a_source=found["a_source"],
        a_target=found["a_target"],
        b_pointer=None if found["b_pointer"] == NOWHERE else found["b_pointer"],
        b_source=found["b_source"],
        b_target=found["b_target"],
        fields={f.upper(): (found[f"for_{f}"], found[f"b_{f}"]) for f in "ab" if found[f"uses_{f}"]},
        changes=changes,
        successors=tuple((successors[:queued] & ADDRESS_MASK).tolist()),
        death=None if found["cause"] < 0 else DeathCause(found["cause"]),
        stores=stores,
    )


def _undo(
    recorded: RecordedRound,
) -> tuple[dict[int, tuple[Instruction, Instruction]], tuple[int, int] | None]:
    """Undo the logged accesses. Returns the changes to core, and any store to P-space."""
    accesses = recorded.records.accesses[: recorded.control["accesses"]]
    recorded.control["accesses"] = 0
    after = {address: recorded.cell(address) for address in accesses["address"].tolist()}
    stores = None
    for access in accesses[::-1]:
        if access["event"] == HaltCause.PSPACE_STORE:
            stores = int(access["a"]), int(access["b"])
            recorded.machine.pspace[access["old_a"], access["a"]] = access["old_b"]
        else:
            recorded.machine.core[access["address"]] = access["old_word"], access["old_a"], access["old_b"]
    changes = {address: (recorded.cell(address), cell) for address, cell in after.items()}
    return {address: pair for address, pair in changes.items() if pair[0] != pair[1]}, stores
