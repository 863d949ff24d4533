"""What a warrior's next instruction will do."""

from collections.abc import Iterator
from dataclasses import replace

from corewin_py.debug.state import DebugState
from corewin_py.debug.views import Change, Comparison, Fold, Preview
from corewin_py.mars.recorded_round import DeathCause, RecordedRound
from corewin_py.mars.recorded_round.preview import DryRun, dry_run
from corewin_py.redcode.instruction import Instruction, Modifier, Opcode

_COMPARISONS = (Opcode.CMP, Opcode.SEQ, Opcode.SNE, Opcode.SLT)
CONDITIONAL_JUMPS = (Opcode.JMZ, Opcode.JMN, Opcode.DJN, Opcode.FLP)


def preview(state: DebugState, warrior: int | None) -> Preview | None:
    recorded = state.recorded
    warrior = recorded.turn if warrior is None else state.check_warrior(warrior)
    if warrior is None or recorded.over or (address := recorded.next_address(warrior)) is None:
        return None
    effect, instruction = dry_run(recorded, warrior), recorded.cell(address)
    death = "it divides by zero" if effect.death == DeathCause.DIVISION else "it runs a DAT"
    return Preview(
        warrior=warrior,
        address=address,
        instruction=instruction,
        a_pointer=effect.a_pointer,
        a_target=effect.a_target,
        b_pointer=effect.b_pointer,
        b_target=effect.b_target,
        changes=tuple(Change(cell, before, after) for cell, (before, after) in effect.changes.items()),
        goes_to=effect.successors,
        death=None if effect.death is None else death,
        stores=effect.stores,
        compared=_compared(recorded, instruction, effect),
        folds=tuple(_folds(recorded, warrior, effect)),
    )


def _compared(recorded: RecordedRound, instruction: Instruction, effect: DryRun) -> tuple[Comparison, ...]:
    if instruction.opcode in CONDITIONAL_JUMPS:
        return tuple(Comparison(field, None, right) for field, (_, right) in effect.fields.items())
    if instruction.opcode not in _COMPARISONS:
        return ()
    if instruction.modifier != Modifier.I or instruction.opcode == Opcode.SLT:
        return tuple(Comparison(field, *values) for field, values in effect.fields.items())
    # The fields are those that the operands read, which may be after a decrement.
    (left_a, right_a), (left_b, right_b) = effect.fields["A"], effect.fields["B"]
    left = replace(recorded.cell(effect.a_source), a=left_a, b=left_b)
    return (Comparison(None, left, replace(recorded.cell(effect.b_source), a=right_a, b=right_b)),)


def _folds(recorded: RecordedRound, warrior: int, effect: DryRun) -> Iterator[Fold]:
    """The addresses that would be different without the read and write limits."""
    if not (recorded.rules.read_limit or recorded.rules.write_limit):
        return
    free = dry_run(recorded, warrior, ignore_limits=True)
    operands = (
        ("A", free.a_pointer, effect.a_pointer, free.a_target, effect.a_target, effect.a_source),
        ("B", free.b_pointer, effect.b_pointer, free.b_target, effect.b_target, effect.b_source),
    )
    for name, free_pointer, pointer, free_target, target, source in operands:
        if free_pointer is not None and pointer is not None and free_pointer != pointer:
            yield Fold(f"{name}-pointer", free_pointer, pointer)
            continue
        if free_target != target:
            yield Fold(f"{name}-target", free_target, target)
        if source not in (target, free_target):  # pMARS's limits may read one cell and write another.
            yield Fold(f"cell that {name} reads", free_target, source)
