"""The optimiser's changes to a source in the editor. Each is one step of undo."""

from collections.abc import Callable
from pathlib import Path

from corewin_py.qt.session import Session
from corewin_py.redcode.tunable.tune import tune_literal


def edit_source(
    session: Session,
    path: Path,
    edit: Callable[[str], str],
    done: Callable[[str, str], object] = lambda old, new: None,
    failed: Callable[[Exception], object] | None = None,
) -> None:
    """Replace a source's text with `edit(text)`, which runs in the background because it assembles."""

    def read() -> str | None:
        try:
            return session.documents.text(path)
        except OSError as error:
            session.notices.warn(f"Cannot read {path}: {error.strerror}.")
            return None

    def finish(new: str) -> None:
        if (now := read()) is None:
            return
        if now != old:  # It was edited in the meantime, and that must not be lost.
            edit_source(session, path, edit, done, failed)
        elif new == now or session.documents.replace_text(path, new):
            done(now, new)

    if (old := read()) is not None:
        session.jobs.start(lambda job: edit(old), finish, failed=failed)


def tune_number(session: Session) -> None:
    """Turn the number at the editor's caret into an EQU with a `;tune` comment."""
    caret, rules, say = session.documents.caret(), session.battle.rules, session.notices.say
    if caret is None:
        say("Open a warrior, and put the cursor on a number.")
        return
    name = ""

    def edit(text: str) -> str:
        nonlocal name
        text, name = tune_literal(text, rules, caret.line, caret.column)
        return text

    edit_source(
        session,
        caret.path,
        edit,
        lambda old, new: say(f"{name} will be tuned. Give it a range after ;tune, or in the Optimiser."),
        lambda error: say(f"Nothing was changed: {error}."),
    )
