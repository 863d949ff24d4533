"""A plain, slow Core War machine to hold the kernel against. It imports nothing from corewin_py."""

import operator
from collections import deque
from typing import NamedTuple

from support.reference_space import Ring, Volume

ARITHMETIC = {
    "ADD": operator.add,
    "SUB": operator.sub,
    "MUL": operator.mul,
    "DIV": operator.floordiv,
    "MOD": operator.mod,
}
WRITES_B_TARGET = {"MOV", "LDP", "DJN", *ARITHMETIC}
STATUS_BUMPS = {"ADD": 1, "SEQ": 1, "CMP": 1, "SNE": 1, "SLT": 1, "SUB": 2, "SPL": 3, "XCH": 3, "DAT": 3}
POINTER_FIELD = {"*": "a", "{": "a", "}": "a", "@": "b", "<": "b", ">": "b"}

# For each modifier, the pairs (field of the A-target, field of the B-target) that it brings together.
PAIRS = {
    "A": ["aa"],
    "B": ["bb"],
    "AB": ["ab"],
    "BA": ["ba"],
    "F": ["aa", "bb"],
    "X": ["ab", "ba"],
    "I": ["aa", "bb"],
}


class Cell(NamedTuple):
    opcode: str
    modifier: str
    a_mode: str
    a: int
    b_mode: str
    b: int

    @classmethod
    def of(cls, it):
        return cls(it.opcode.name, it.modifier.name, it.a_mode.symbol, it.a, it.b_mode.symbol, it.b)


class Operand(NamedTuple):
    offset: int
    address: int
    store_at: int
    value: Cell


class Process(NamedTuple):
    address: int
    heading: str


class PSpace:
    """A warrior's own cell 0, and the other cells, which it may share."""

    def __init__(self, size, result, cells):
        self.size, self.result, self.cells = size, result, cells

    def load(self, index):
        return self.cells.get(index % self.size, 0) if index % self.size else self.result

    def store(self, index, value):
        if index % self.size:
            self.cells[index % self.size] = value
        else:
            self.result = value

    def values(self):
        return [self.load(index) for index in range(self.size)]


def new_pspaces(warriors, rules):
    by_pin, pspaces = {}, []
    for warrior in warriors:
        # No PIN is taken for PIN 0, but only once an earlier warrior has declared that.
        cells = by_pin.get(0, {}) if warrior.pin is None else by_pin.setdefault(warrior.pin, {})
        pspaces.append(PSpace(rules.pspace_size, rules.core_size - 1, cells))
    return pspaces


class Machine:
    """One round. `core` holds only the cells that were ever written."""

    def __init__(self, warriors, rules, positions, first_mover=0, pspaces=None):
        self.rules = rules
        self.size = rules.core_size
        self.space = Volume(rules.shape) if rules.shape else Ring(self.size)
        blank_mode = "#" if rules.dialect == "x16" else "$"
        self.blank = Cell("DAT", "F", blank_mode, 0, blank_mode, 0)
        self.pspaces = pspaces or new_pspaces(warriors, rules)
        self.core, self.queues = {}, []
        for warrior, position in zip(warriors, positions, strict=True):
            for index, instruction in enumerate(warrior.instructions):
                self.core[self.space.ahead(position, "+x", index)] = Cell.of(instruction)
            self.queues.append(deque([Process(self.space.ahead(position, "+x", warrior.start), "+x")]))
        self.turn = self.first_mover = first_mover
        self.budget = len(warriors) * rules.max_cycles
        self.steps = self.cycles = self.status_byte = 0
        self.last_place_in_cycle = len(warriors)

    @property
    def survivors(self):
        return tuple(index for index, queue in enumerate(self.queues) if queue)

    @property
    def decided(self):
        return len(self.survivors) < min(2, len(self.queues))

    @property
    def length(self):
        """In cycles. A draw counts in full, though deaths may have rounded its budget down."""
        return self.cycles if self.decided else self.rules.max_cycles

    def run(self, steps=float("inf")):
        goal = self.steps + steps
        while self.steps < goal and self.budget > 0 and not self.decided:
            self.step()

    def step(self):
        place_in_cycle = (self.turn - self.first_mover) % len(self.queues)
        self.cycles += place_in_cycle <= self.last_place_in_cycle
        self.last_place_in_cycle = place_in_cycle
        alive = len(self.survivors)
        queue = self.queues[self.turn]
        for process in self.execute(queue.popleft()):
            if len(queue) < self.rules.max_processes:
                queue.append(process)
        self.steps += 1
        self.budget -= 1 if queue else 2 + (self.budget - 1) // alive
        later = [index for index in self.survivors if index > self.turn]
        self.turn = min(later or self.survivors, default=None)

    def cell(self, address):
        return self.core.get(address, self.blank)

    def put(self, address, field, value):
        self.core[address] = self.cell(address)._replace(**{field: value % self.size})

    def bump(self, address, field, by):
        self.put(address, field, getattr(self.cell(address), field) + by)

    def fold(self, offset, limit):
        if limit is None:
            return offset
        in_range = offset <= limit // 2 or offset - self.size > limit // 2 - limit
        if in_range and self.rules.limit_style == "corewin":
            return offset
        folded = offset % limit
        return (folded - limit if folded > limit // 2 else folded) % self.size

    def follow(self, offset, pointer, limit):
        if limit is not None and self.rules.limit_style == "pmars":
            # The sum is not reduced first, which shows only if the limit does not divide the core.
            return self.fold(offset + pointer, limit)
        return self.fold(self.space.add(offset, pointer), limit)

    def evaluate(self, here, mode, number, written):
        """One operand, with its side effects. `written` says that the opcode stores through it."""
        if mode == "#":
            return Operand(0, here, here, self.cell(here))
        read_limit, write_limit = self.rules.read_limit, self.rules.write_limit
        read, write = self.fold(number, read_limit), self.fold(number, write_limit)
        if mode != "$":
            if mode in "<>{}":
                read = write
            elif self.rules.limit_style == "corewin":
                write = read
            pointer_at, field = self.space.add(here, read), POINTER_FIELD[mode]
            if mode in "<{":
                self.bump(pointer_at, field, -1)
            pointer = getattr(self.cell(pointer_at), field)
            read, write = self.follow(read, pointer, read_limit), self.follow(write, pointer, write_limit)
        if written and self.rules.limit_style == "corewin":
            read = write
        address = self.space.add(here, read)
        operand = Operand(read, address, self.space.add(here, write), self.cell(address))
        if mode in ">}":
            self.bump(pointer_at, field, 1)
        return operand

    def execute(self, process):
        """Run one instruction, and return the processes that come of it."""
        here, heading = process
        it = self.cell(here)
        a = self.evaluate(here, it.a_mode, it.a, it.opcode == "XCH")
        b = self.evaluate(here, it.b_mode, it.b, it.opcode in WRITES_B_TARGET)
        if self.rules.dialect == "x16":
            self.status_byte = (self.status_byte + STATUS_BUMPS.get(it.opcode, 0)) % 256
        if it.opcode == "TRN":
            heading = self.space.facing(a.offset) or heading
        onward = Process(self.space.ahead(here, heading, 1), heading)
        jump = Process(a.address, heading)
        match it.opcode:
            case "SPL":
                return [onward, jump]
            case "JMP" | "JMZ" | "JMN" | "DJN" | "FLP":
                return [jump if self.jumps(it, b) else onward]
            case "SEQ" | "CMP" | "SNE" | "SLT":
                return [Process(self.space.ahead(here, heading, 2), heading) if skips(it, a, b) else onward]
            case "ADD" | "SUB" | "MUL" | "DIV" | "MOD":
                return [onward] if self.calculate(it, a, b) else []
            case "DAT":
                return []
        self.transfer(it, a, b)
        return [onward]

    def jumps(self, it, b):
        fields = [field for _, field in PAIRS[it.modifier]]
        values = [getattr(b.value, field) for field in fields]
        match it.opcode:
            case "JMZ":
                return not any(values)
            case "JMN":
                return any(values)
            case "DJN":
                for field in fields:
                    self.bump(b.store_at, field, -1)
                return any(value != 1 for value in values)
            case "FLP":
                return b.value.b > self.status_byte
        return True

    def calculate(self, it, a, b):
        """Store the results, and say whether the process lives."""
        lives = True
        for source, field in PAIRS[it.modifier]:
            left, right = getattr(b.value, field), getattr(a.value, source)
            if it.opcode in ("DIV", "MOD") and right == 0:
                lives = False
            else:
                self.put(b.store_at, field, self.space.combine(ARITHMETIC[it.opcode], left, right))
        return lives

    def transfer(self, it, a, b):
        pspace = self.pspaces[self.turn]
        source, field = "bb" if it.modifier in ("F", "X", "I") else PAIRS[it.modifier][0]
        match it.opcode:
            case "MOV" if it.modifier == "I":
                self.core[b.store_at] = a.value
            case "MOV":
                for source, field in PAIRS[it.modifier]:
                    self.put(b.store_at, field, getattr(a.value, source))
            case "LDP":
                self.put(b.store_at, field, pspace.load(getattr(a.value, source)))
            case "STP":
                pspace.store(getattr(b.value, field), getattr(a.value, source))
            case "XCH":
                old = a.value
                self.core[a.store_at] = old._replace(a_mode=old.b_mode, a=old.b, b_mode=old.a_mode, b=old.a)


def skips(it, a, b):
    pairs = [(getattr(a.value, source), getattr(b.value, field)) for source, field in PAIRS[it.modifier]]
    if it.opcode == "SLT":
        return all(left < right for left, right in pairs)
    equal = a.value == b.value if it.modifier == "I" else all(left == right for left, right in pairs)
    return equal != (it.opcode == "SNE")


def play_rounds(warriors, rules, starts, kind=Machine):
    """The finished machine of each round; `starts` gives each one's positions and first mover."""
    pspaces = new_pspaces(warriors, rules)
    for positions, first_mover in starts:
        machine = kind(warriors, rules, positions, first_mover, pspaces)
        machine.run()
        yield machine
        for index, pspace in enumerate(pspaces):
            pspace.result = len(machine.survivors) if index in machine.survivors else 0
