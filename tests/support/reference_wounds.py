"""The reference machine, extended to track wounds and statistics. It imports nothing from corewin_py."""

from dataclasses import dataclass

from support.reference import ARITHMETIC, POINTER_FIELD, Machine

FIELD_KINDS = ("decrement", "increment", "fields")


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


class Casualty:
    """What has happened to one warrior."""

    def __init__(self):
        self.damaged = {}
        self.first = self.last = self.most_run = self.death_cycle = None
        self.ran, self.wrote, self.lines = set(), set(), set()
        self.spawned, self.peak = 0, 1

    @property
    def decisive(self):
        return self.most_run or self.last


class WoundedMachine(Machine):
    """`descent` has, for each cell that holds a warrior's code, that warrior and the line."""

    def __init__(self, warriors, rules, positions, first_mover=0, pspaces=None):
        super().__init__(warriors, rules, positions, first_mover, pspaces)
        self.casualties = [Casualty() for _ in warriors]
        self.descent = {
            self.space.ahead(position, "+x", index): (number, line)
            for number, (warrior, position) in enumerate(zip(warriors, positions, strict=True))
            for index, line in enumerate(warrior.lines)
        }

    def step(self):
        me, queue = self.casualties[self.turn], self.queues[self.turn]
        before = len(queue)
        super().step()
        me.spawned += len(queue) > before
        me.peak = max(me.peak, len(queue))
        if not queue:
            me.death_cycle = self.cycles - 1

    def execute(self, process):
        me, (owner, line) = self.casualties[self.turn], self.descent.get(process.address, (None, None))
        self.running_line = line if owner == self.turn else None
        me.ran.add(process.address)
        me.lines |= {self.running_line} - {None}
        self.use(process.address, runs=True)
        return super().execute(process)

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
        owner, line = self.descent.get(address, (self.turn, None))
        if owner == self.turn or self.cell(address) == before:
            return
        damaged = self.casualties[owner].damaged
        if address not in damaged or (damaged[address].kind in FIELD_KINDS and kind not in FIELD_KINDS):
            damaged[address] = Damage(
                self.steps + 1, self.cycles - 1, address, line, kind, self.turn, self.running_line
            )
