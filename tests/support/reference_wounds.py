"""The reference machine, extended to track wounds and statistics. It imports nothing from corewin_py."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from support.reference import ARITHMETIC, POINTER_FIELD, Machine

FIELD_KINDS = ("decrement", "increment", "fields")


class Origin(NamedTuple):
    warrior: int
    index: int
    line: int


@dataclass(eq=False)
class Damage:
    step: int
    cycle: int
    address: int
    line: int
    kind: str
    by: int
    by_line: int | None
    turns: int = 0
    used_step: int = 0
    writer: Origin | None = None


class Casualty:
    """What has happened to one warrior."""

    def __init__(self):
        self.damaged = {}
        self.first = self.last = self.most_run = self.death_cycle = None
        self.ran, self.wrote, self.lines = set(), set(), set()
        self.spawned, self.peak = 0, 1
        self.turns = []  # the step of each, and the index of the warrior's own instruction, or None if lost
        self.costs = Counter()  # by the Origin to blame, and what was run
        self.blamed = None

    @property
    def decisive(self):
        return self.most_run or self.last


class WoundedMachine(Machine):
    """For each cell, `descent` has the Origin of its code, and `placers` that of the MOV.I that wrote it.

    `twins` has instead the Origin that it replaced, if that did the same.
    """

    def __init__(self, warriors, rules, positions, first_mover=0, pspaces=None):
        super().__init__(warriors, rules, positions, first_mover, pspaces)
        self.casualties = [Casualty() for _ in warriors]
        self.descent = {
            self.space.ahead(position, "+x", index): Origin(number, index, line)
            for number, (warrior, position) in enumerate(zip(warriors, positions, strict=True))
            for index, line in enumerate(warrior.lines)
        }
        self.placers, self.twins, self.have_run = {}, {}, set()

    def step(self):
        me, queue = self.casualties[self.turn], self.queues[self.turn]
        before = len(queue)
        super().step()
        me.spawned += len(queue) > before
        me.peak = max(me.peak, len(queue))
        if not queue:
            me.death_cycle = self.cycles - 1

    def execute(self, process):
        me = self.casualties[self.turn]
        self.count_turn(me, process.address)
        self.running = self.descent.get(process.address)
        self.running_line = self.running.line if self.is_mine(self.running) else None
        me.ran.add(process.address)
        self.use(process.address, runs=True)
        return super().execute(process)

    def is_mine(self, origin):
        return origin is not None and origin.warrior == self.turn

    def count_turn(self, me, address):
        damage, opcode = me.damaged.get(address), self.cell(address).opcode
        replaced = damage and damage.kind not in FIELD_KINDS
        origin, twin = self.descent.get(address), self.twins.get(address)
        if not replaced and not self.is_mine(origin) and self.is_mine(twin):
            self.descent[address], self.twins[address], origin = twin, origin, twin
        if not replaced and self.is_mine(origin):
            me.turns.append((self.steps + 1, origin.index))
            me.lines.add(origin.line)
            self.have_run.add(origin)
            return
        if replaced:
            last_writer = self.twins[address] if address in self.twins else self.placers.get(address)
            blamed = me.blamed = damage.writer if damage.kind == opcode else last_writer
        elif opcode == "DAT":
            blamed = None
        else:
            blamed = origin if origin in self.have_run else me.blamed or origin
        me.turns.append((self.steps + 1, None))
        me.costs[blamed, {"DAT": "FATAL", "SPL": "HOLDING", "JMP": "HOLDING"}.get(opcode, "WORKING")] += 1

    def evaluate(self, here, mode, number, written):
        if mode in POINTER_FIELD:
            limit = self.rules.write_limit if mode in "<>{}" else self.rules.read_limit
            self.use(self.space.add(here, self.fold(number, limit)))
        return super().evaluate(here, mode, number, written)

    def bump(self, address, field, by):
        before = self.cell(address)
        super().bump(address, field, by)
        self.changed(address, before, "increment" if by > 0 else "decrement")

    def calculate(self, it, a, b):
        assert it.opcode in ARITHMETIC
        if it.a_mode != "#":
            self.use(a.address)
        before = self.cell(b.store_at)
        lives = super().calculate(it, a, b)
        self.changed(b.store_at, before, "fields")
        return lives

    def transfer(self, it, a, b):
        if it.opcode == "MOV" and it.a_mode != "#":
            self.use(a.address)
        target = a.store_at if it.opcode == "XCH" else b.store_at
        before = self.cell(target)
        super().transfer(it, a, b)
        if (it.opcode, it.modifier) == ("MOV", "I"):
            self.placers[target] = self.running
            self.twins.pop(target, None)
            self.changed(target, before, self.cell(target).opcode)
            for records in (self.descent, self.casualties[self.turn].damaged):
                if a.address in records:
                    records[target] = records[a.address]
                else:
                    records.pop(target, None)
        elif it.opcode in ("MOV", "LDP", "XCH"):
            self.changed(target, before, "fields")

    def use(self, address, runs=False):
        me = self.casualties[self.turn]
        if damage := me.damaged.get(address):
            me.first, me.last = me.first or damage, damage
            damage.used_step = damage.used_step or self.steps + 1
            if runs and damage.kind not in FIELD_KINDS:
                damage.turns += 1
                if me.most_run is None or damage.turns > me.most_run.turns:
                    me.most_run = damage

    def changed(self, address, before, kind):
        self.casualties[self.turn].wrote.add(address)
        origin = self.descent.get(address)
        if origin is None or self.is_mine(origin):
            return
        damaged, after = self.casualties[origin.warrior].damaged, self.cell(address)
        if address in damaged and (kind in FIELD_KINDS or damaged[address].kind not in FIELD_KINDS):
            return
        if kind not in FIELD_KINDS and (after == before or imp_step(before) == imp_step(after) != 0):
            self.twins[address] = origin
        elif after != before:
            moment = self.steps + 1, self.cycles - 1
            damaged[address] = Damage(
                *moment, address, origin.line, kind, self.turn, self.running_line, writer=self.running
            )


def imp_step(cell):
    """How far ahead an instruction copies itself, or 0."""
    if (cell.opcode, cell.modifier) != ("MOV", "I") or not (cell.a_mode == "#" or cell[2:4] == ("$", 0)):
        return 0
    return cell.b if cell.b_mode == "$" else cell.a if cell[4:] == ("*", 0) else 0
