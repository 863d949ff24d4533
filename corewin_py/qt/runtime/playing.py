"""The wording of a job's progress."""

from corewin_py.matches.control import Progress, Stage

COMPILING = "Compiling the engine. This happens only once."


def progress_text(doing: str, progress: Progress) -> str:
    if progress.stage is Stage.COMPILING:
        return COMPILING
    return f"{doing}: {progress.played:,} of {progress.total:,} rounds…" if progress.total else f"{doing}…"
