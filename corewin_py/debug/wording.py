"""The debugger's findings in plain words, for the window and the console alike."""

from collections.abc import Iterator
from dataclasses import replace

from corewin_py.debug.provenance import HistoryEntry, PostMortem
from corewin_py.debug.stop import Halt, Stop
from corewin_py.debug.views import Preview
from corewin_py.mars.recorded_round import RecordedRound
from corewin_py.redcode import Instruction
from corewin_py.redcode.instruction import Mode
from corewin_py.redcode.shape import format_address, format_number
from corewin_py.redcode.text import distinct_name

_HALTS = {
    "execute": "{name} is about to run {address}",
    "cursor": "{name} reached {address}",
    "write": "{name} wrote {address}",
    "incdec": "{name} incremented or decremented {address}",
    "compare": "{name} compared {address}",
    "read": "{name} read {address}",
    "test": "{name} changed {address} and the test is true",
    "process_death": "a process of {name} died at {address}",
    "warrior_death": "{name} died at {address}",
    "enemy_write": "{name} wrote into an enemy's code at {address}",
    "pspace_store": "{name} stored to P-space from {address}",
}
_SIDE_EFFECTS = dict.fromkeys("<{", ", decremented first,") | dict.fromkeys(">}", ", incremented after,")
_ENDINGS = {
    "draw": "Draw: the cycles ran out",
    "early_draw": "Early draw: every process is an imp, so none can die",
    "start": "At the start of the round",
    "paused": "Paused",
}


class Wording:
    def __init__(self, played: RecordedRound) -> None:
        self._played = played

    def stop(self, stop: Stop) -> str:
        warriors, counts = self._played.warriors, self._played.counts()
        if stop.reason == "breakpoint":
            return "Halted: " + "; ".join(map(self._halt, stop.halts))
        if stop.reason == "win" and counts.any():
            return f"{self._name(int(counts.argmax()))} wins"
        if stop.reason in ("win", "dead"):
            return f"{self._name(0)} died" if len(warriors) == 1 else "No process is left to run"
        return _ENDINGS[stop.reason]

    def preview(self, preview: Preview) -> Iterator[str]:
        instruction = preview.instruction
        name = self._name(preview.warrior)
        yield f"{name} runs {self._text(instruction)} at {self._address(preview.address)}."
        yield self._operand("A", instruction.a_mode, instruction.a, preview.a_pointer, preview.a_target)
        yield self._operand("B", instruction.b_mode, instruction.b, preview.b_pointer, preview.b_target)
        for change in preview.changes:
            before, after = self._text(change.before), self._text(change.after)
            yield f"{self._address(change.address)} changes from {before} to {after}."
        if preview.stores is not None:
            yield f"P-space cell {preview.stores[0]} gets {self._number(preview.stores[1])}."
        elif not preview.changes:
            yield "Core does not change."
        if preview.death is not None:
            yield f"The process dies: {preview.death}."
        else:
            onward, *children = map(self._address, preview.goes_to)
            yield (
                f"The process goes to {onward}"
                + "".join(f", and a new one starts at {c}" for c in children)
                + "."
            )

    def with_sentences(self, report: PostMortem) -> PostMortem:
        name, address = self._name(report.warrior), self._address(report.address)
        sentences = [
            f"{name} died in cycle {report.cycle:,}: its last process ran "
            f"{self._text(report.instruction)} at {address} ({report.cause}).",
            self._fatal_write(report.fatal_write),
        ]
        if contact := report.first_contact:
            assert contact.warrior is not None
            sentences.append(
                f"First contact: {self._name(contact.warrior)} struck in cycle {contact.cycle:,}."
            )
        causes = ", ".join(f"{count:,} on {cause}" for cause, count in report.deaths.items())
        return replace(report, sentences=(*sentences, f"Processes lost: {causes}."))

    def _fatal_write(self, write: HistoryEntry | None) -> str:
        if write is None:
            return "No warrior put it there: the process jumped or ran on to it."
        if write.warrior is None or write.writer is None:
            return f"You put it there by an edit in cycle {write.cycle:,}."
        name, writer = self._name(write.warrior), self._address(write.writer)
        sentence = f"{name} wrote it in cycle {write.cycle:,}, from {writer}"
        if source := write.source:
            owner = "" if source.warrior == write.warrior else f"{self._name(source.warrior)}'s "
            sentence += f" ({owner}line {source.line}: {' '.join(source.text.partition(';')[0].split())})"
        return sentence + "."

    def _operand(self, name: str, mode: Mode, number: int, pointer: int | None, target: int) -> str:
        if mode == Mode.IMMEDIATE:
            return f"{name} is the number {self._number(number)}; its target is this instruction."
        if pointer is None:
            return f"{name} points at {self._address(target)}."
        field = "A" if mode >= Mode.A_INDIRECT else "B"
        way = f"the {field}-field of {self._address(pointer)}{_SIDE_EFFECTS.get(mode.symbol, '')}"
        return f"{name} goes through {way} to {self._address(target)}."

    def _halt(self, halt: Halt) -> str:
        text = _HALTS[halt.event].format(name=self._name(halt.warrior), address=self._address(halt.address))
        return text if halt.breakpoint is None else f"{text} (breakpoint {halt.breakpoint})"

    def _name(self, warrior: int) -> str:
        return distinct_name([each.name for each in self._played.warriors], warrior)

    def _address(self, address: int) -> str:
        return format_address(address, self._played.size, self._played.rules.shape)

    def _number(self, number: int) -> str:
        return format_number(number, self._played.size, self._played.rules.shape)

    def _text(self, instruction: Instruction) -> str:
        return instruction.text(self._played.size, shape=self._played.rules.shape)
