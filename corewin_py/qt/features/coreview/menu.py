"""A core view's context menu."""

from PySide6.QtWidgets import QMenu

from corewin_py.qt.features.coreview.table import CoreTable
from corewin_py.qt.state.actions import Actions

BREAKPOINTS = ("toggle_breakpoint", "toggle_movable", "track", "new_breakpoint", "edit_breakpoint")
RUNNING = ("show_breakpoints", "add_watch", "run_to_cursor")
EDITING = ("edit_cell", "fill_core", "put_enemy_here", "search_core")
NAVIGATION = ("go_to_address", "go_to_a_target", "go_to_b_target", "cell_history")
VIEW = ("signed_numbers", "new_core_view")


def fill_menu(menu: QMenu, actions: Actions, table: CoreTable) -> None:
    menu.clear()
    for group in (BREAKPOINTS + RUNNING, EDITING, NAVIGATION, VIEW):
        menu.addActions([actions[name] for name in group])
        if group is EDITING:
            keys = actions["copy"].shortcut().toString()
            menu.addAction(f"&Copy as Redcode\t{keys}", table.copy).setEnabled(table.selection is not None)
        elif group is NAVIGATION:
            cell = table.cell(table.address)
            menu.addAction("Go to &Source Line", table.source_requested.emit).setEnabled(
                bool(cell and cell.source)
            )
        menu.addSeparator()
