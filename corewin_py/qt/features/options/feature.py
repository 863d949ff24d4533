"""Binds the Options action. The dialog is imported when it is first opened."""

from corewin_py.qt.session import Session


def install(session: Session) -> None:
    def show(field: str = "") -> None:
        from corewin_py.qt.features.options.dialog import OptionsDialog

        dialog = OptionsDialog(session.battle, session.jobs, session.settings, session.theme, session.window)
        dialog.open()
        dialog.show_field(field or "preset")

    session.actions.bind("options", show)
    session.selection.show_options.connect(show)
