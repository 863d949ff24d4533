"""What a warrior's next instruction will do."""

from corewin_py.debug.state import DebugState
from corewin_py.debug.views import Change, Preview
from corewin_py.mars.recorded import DeathCause
from corewin_py.mars.recorded.preview import rehearse


def preview(state: DebugState, warrior: int | None) -> Preview | None:
    recorded = state.recorded
    warrior = recorded.turn if warrior is None else state.check_warrior(warrior)
    if warrior is None or recorded.over or (address := recorded.next_address(warrior)) is None:
        return None
    effect = rehearse(recorded, warrior)
    death = "it divides by zero" if effect.death == DeathCause.DIVISION else "it runs a DAT"
    return Preview(
        warrior=warrior,
        address=address,
        instruction=recorded.cell(address),
        a_pointer=effect.a_pointer,
        a_target=effect.a_target,
        b_pointer=effect.b_pointer,
        b_target=effect.b_target,
        changes=tuple(Change(cell, before, after) for cell, (before, after) in effect.changes.items()),
        goes_to=effect.successors,
        death=None if effect.successors else death,
        stores=effect.stores,
    )
