"""The optimiser's changes to a source in the editor. Each is one step of undo."""

from collections.abc import Callable
from pathlib import Path

from corewin_py.qt.session import Session
from corewin_py.redcode.editing.conversion import convert_markers
from corewin_py.redcode.tunable.selection import tune_selection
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
    """Turn the number at the editor's caret, or each one selected, into an EQU with a `;tune` comment."""
    caret, rules, say = session.documents.caret(), session.battle.rules, session.notices.say
    if caret is None:
        say("Open a warrior, and put the cursor on a number.")
        return
    names: list[str] = []

    def edit(text: str) -> str:
        if caret.anchor:
            text, names[:] = tune_selection(text, rules, *sorted([caret.anchor, (caret.line, caret.column)]))
        else:
            text, name = tune_literal(text, rules, caret.line, caret.column)
            names[:] = [name]
        return text

    def done(old: str, new: str) -> None:
        what, them = (names[0], "it") if len(names) == 1 else (f"{len(names)} numbers", "each")
        say(f"{what} will be tuned. Give {them} a range after ;tune, or in the Optimiser.")

    edit_source(session, caret.path, edit, done, lambda error: say(f"Nothing was changed: {error}."))


def convert_template(session: Session) -> None:
    """Replace other optimisers' markers in the editor's source with `;tune` comments."""
    rules, say = session.battle.rules, session.notices.say

    def done(old: str, new: str) -> None:
        say("No marker such as !(4..100) was found." if new == old else "The markers are now ;tune comments.")

    if caret := session.documents.caret():
        edit_source(session, caret.path, lambda text: convert_markers(text, rules), done)
