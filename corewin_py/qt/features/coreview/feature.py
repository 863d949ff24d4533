"""Puts the core views into the window."""

from corewin_py.qt.features.coreview.views import CoreViews
from corewin_py.qt.session import Session
from corewin_py.qt.state.settings import SIGNED


def install(session: Session) -> CoreViews:
    views, actions = CoreViews(session), session.actions
    actions.bind("new_core_view", views.new)
    actions.bind("go_to_address", lambda: views.last_used.navigation.ask_address())
    actions.bind("search_core", lambda: views.last_used.navigation.ask_pattern())
    actions.bind("edit_cell", lambda: views.last_used.editing.edit())
    actions.bind("fill_core", lambda: views.last_used.editing.fill())
    actions.bind("go_to_a_target", lambda: views.last_used.navigation.go_to_target("A"))
    actions.bind("go_to_b_target", lambda: views.last_used.navigation.go_to_target("B"))
    session.bind_setting("signed_numbers", SIGNED, True)
    return views
