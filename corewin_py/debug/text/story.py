"""A warrior's round in sentences: its wounds, and its death."""

from corewin_py.debug.provenance import Mark, SourceLine
from corewin_py.debug.story import Death, Injury, StoryEvent
from corewin_py.debug.text.phrases import Phrases
from corewin_py.mars.statistics import Wound
from corewin_py.redcode.instruction import Opcode

_FIELD_DAMAGE = {"decrement": "decremented", "increment": "incremented", "fields": "changed a field of"}


class Narrator:
    """Tells what happened to one warrior. Whose instruction a cell held is kept apart from who wrote it."""

    def __init__(self, phrases: Phrases, warrior: int) -> None:
        self._phrases, self._warrior, self._name = phrases, warrior, phrases.warrior(warrior)

    # Headlines

    def removed_headline(self) -> str:
        return f"{self._name} has no process, but did not die in battle."

    def death_headline(self, death: Death, self_inflicted: bool) -> str:
        """For a death that no enemy part is to blame for."""
        if self_inflicted:
            return f"{self._name} killed itself in cycle {death.cycle:,}: {self._mistake(death)}."
        return f"{self._name} died in cycle {death.cycle:,}."

    # Events

    def wound(self, injury: Injury, first: bool, decisive: bool) -> StoryEvent:
        wound, kind = injury.wound, "decisive_wound" if decisive else "first_wound"
        title = "First and decisive wound" if first and decisive else kind.replace("_", " ").capitalize()
        target = self._cell_in_full(injury.line, wound.address, wound.by)
        writer = self._writer(wound.by, injury.by_line, wound.writer)
        used = "it" if wound.used_address == wound.address else "a copy of it"
        enemy = self._phrases.warrior(wound.by)
        text = f"In cycle {wound.cycle:,}, {enemy} {wound_action(wound)} {target}, {writer}. "
        text += f"{self._name} first used {used} in cycle {wound.used_cycle:,}"
        text += f", and spent {wound.turns:,} turns on it." if decisive and wound.turns > 1 else "."
        return StoryEvent(
            kind, title, wound.kind, text, wound.step, wound.cycle, injury.line, injury.by_line, wound.address
        )

    def fatal_write(self, death: Death) -> StoryEvent | None:
        """The write that made the cell of the death deadly, if there was one."""
        if (write := death.write) is None or not death.write_made_it_deadly:
            return None
        action = "put the DAT on" if death.instruction.opcode == Opcode.DAT else "last changed"
        what = f"{action} {self._cell_in_full(death.line, death.address, write.warrior)}"
        if write.warrior is None or write.writer is None:
            text = f"In cycle {write.cycle:,}, you {what}, by an edit."
        else:
            who = self._phrases.warrior(write.warrior) + (" itself" if write.warrior == self._warrior else "")
            text = f"In cycle {write.cycle:,}, {who} {what}, "
            text += f"{self._writer(write.warrior, write.source, write.writer)}."
        where = write.step, write.cycle, death.line, write.source, death.address
        return StoryEvent("fatal_write", "Fatal write", "", text, *where)

    def death(self, death: Death) -> StoryEvent:
        instruction, address = (
            self._phrases.instruction(death.instruction),
            self._phrases.address(death.address),
        )
        text = f"In cycle {death.cycle:,}, {self._name}'s last process ran {instruction} at {address}"
        text += "." if death.instruction.opcode == Opcode.DAT else " and divided by zero."
        written = death.write is not None and death.write.writer is not None
        is_copy = "a copy of " if written and death.instruction.opcode == Opcode.DAT else ""
        if death.source is not None:
            text += f" That is {is_copy}{self._owned(death.source, self._warrior)}{_code(death.source)}."
        elif death.is_empty_core:
            text += f" That is {is_copy if death.write_made_it_deadly else ''}empty core."
        if death.came_from is not None:
            text += (
                f" The process came from {self._cell_in_full(death.came_from_line, death.came_from, None)}."
            )
        by_line = death.write.source if death.write and death.write_made_it_deadly else None
        line = death.line or death.came_from_line
        return StoryEvent("death", "Death", "", text, death.step, death.cycle, line, by_line, death.address)

    def notes(self, contact: Mark | None, lost: dict[str, int]) -> tuple[str, ...]:
        notes = []
        if contact and contact.warrior is not None:
            striker = self._phrases.warrior(contact.warrior)
            notes.append(f"First contact: {striker} struck in cycle {contact.cycle:,}.")
        if lost:
            causes = ", ".join(f"{count:,} on {cause}" for cause, count in lost.items())
            notes.append(f"Processes lost: {causes}.")
        return tuple(notes)

    # Parts of sentences

    def _mistake(self, death: Death) -> str:
        """What a warrior with no wound did to itself, and from which line."""
        write, target = death.write, self._cell(death.line, death.address)
        if death.instruction.opcode != Opcode.DAT:
            return f"{self._cell(death.source, death.address)} divided by zero"
        if write and write.writer is not None and self._wrote_its_own_death(death):
            return f"{self._cell(write.source, write.writer)} put a DAT on {target}"
        if death.line is not None:
            target = f"{'a copy of the' if write else 'the'} DAT on {target}"
        else:
            target = "empty core" if death.is_empty_core else "a DAT outside its own code"
        if death.came_from is None:
            return f"it ran {target}"
        return f"{self._cell(death.came_from_line, death.came_from)} led to {target}"

    def _wrote_its_own_death(self, death: Death) -> bool:
        return death.write_made_it_deadly and death.write is not None and death.write.warrior == self._warrior

    def _cell(self, line: SourceLine | None, address: int) -> str:
        return self._owned(line, self._warrior) if line else f"cell {self._phrases.address(address)}"

    def _cell_in_full(self, line: SourceLine | None, address: int, subject: int | None) -> str:
        """A cell with its line, if it has one. The line is "its" if it is the `subject`'s."""
        at = self._phrases.address(address)
        return f"{self._owned(line, subject)}{_code(line)} at {at}" if line else f"cell {at}"

    def _writer(self, warrior: int, line: SourceLine | None, address: int) -> str:
        """The instruction that a warrior was running, which may have been another warrior's."""
        if line is None:
            return f"from the instruction at {self._phrases.address(address)}"
        how = "from" if line.warrior == warrior else "while running"
        return f"{how} {self._owned(line, warrior)}{_code(line)}"

    def _owned(self, line: SourceLine, subject: int | None) -> str:
        """A line with its owner, which is "its" if that warrior is the sentence's subject."""
        owner = "its" if line.warrior == subject else f"{self._phrases.warrior(line.warrior)}'s"
        return f"{owner} line {line.line}"


def wound_action(wound: Wound) -> str:
    """What the enemy did to a line: `put a SPL on`, or `decremented`."""
    return _FIELD_DAMAGE.get(wound.kind, f"put {'an' if wound.kind == 'ADD' else 'a'} {wound.kind} on")


def _code(line: SourceLine) -> str:
    return f" ({line.code})" if line.code else ""
