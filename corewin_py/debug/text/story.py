"""A post-mortem in sentences."""

from corewin_py.debug.provenance import HistoryEntry, PostMortem
from corewin_py.debug.text.phrases import Phrases


def death_sentences(phrases: Phrases, report: PostMortem) -> tuple[str, ...]:
    name, address = phrases.warrior(report.warrior), phrases.address(report.address)
    sentences = [
        f"{name} died in cycle {report.cycle:,}: its last process ran "
        f"{phrases.instruction(report.instruction)} at {address} ({report.cause}).",
        _fatal_write(phrases, report.fatal_write),
    ]
    if contact := report.first_contact:
        assert contact.warrior is not None
        sentences.append(
            f"First contact: {phrases.warrior(contact.warrior)} struck in cycle {contact.cycle:,}."
        )
    causes = ", ".join(f"{count:,} on {cause}" for cause, count in report.deaths.items())
    return (*sentences, f"Processes lost: {causes}.")


def _fatal_write(phrases: Phrases, write: HistoryEntry | None) -> str:
    if write is None:
        return "No warrior put it there: the process jumped or ran on to it."
    if write.warrior is None or write.writer is None:
        return f"You put it there by an edit in cycle {write.cycle:,}."
    name, writer = phrases.warrior(write.warrior), phrases.address(write.writer)
    sentence = f"{name} wrote it in cycle {write.cycle:,}, from {writer}"
    if source := write.source:
        owner = "" if source.warrior == write.warrior else f"{phrases.warrior(source.warrior)}'s "
        sentence += f" ({owner}line {source.line}: {source.code})"
    return sentence + "."
