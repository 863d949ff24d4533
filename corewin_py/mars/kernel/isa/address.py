"""All arithmetic on addresses and fields: the ring, read and write limits, and the volume."""

from corewin_py.mars.encoding import ADDRESS_MASK, HEADING_SHIFT
from corewin_py.mars.kernel.compiler.intrinsics import or_zero, rarely, subtract_if_possible
from corewin_py.mars.kernel.compiler.jit import at, inline, int64, subroutine
from corewin_py.mars.layout import POINT_ROWS, Array, Limits, Record, Volume
from corewin_py.redcode.instruction import Opcode


@inline
def wrap(number: int, size: int) -> int:
    """Reduce a number that is below twice the size."""
    return subtract_if_possible(number, size)


@inline
def calculate_on_ring(opcode: int, left: int, right: int, size: int) -> int:
    """ADD, SUB, MUL, DIV or MOD. A zero divisor leaves `left` alone."""
    if opcode == Opcode.ADD:
        return wrap(left + right, size)
    if opcode == Opcode.SUB:
        return wrap(left + size - right, size)
    if opcode == Opcode.MUL:
        return int64(at(left * right) % at(size))
    if right == 0:
        return left
    return int64(at(left) // at(right) if opcode == Opcode.DIV else at(left) % at(right))


@inline
def calculate(opcode: int, left: int, right: int, size: int, volume: Volume | None) -> int:
    if volume is None:
        return calculate_on_ring(opcode, left, right, size)
    return _calculate_by_axis(opcode, left, right, volume)


@inline
def add(address: int, offset: int, size: int, volume: Volume | None) -> int:
    if volume is None:
        return wrap(address + offset, size)
    return _by_axis(int64(Opcode.ADD.value), address, offset, volume)


@inline
def distance(address: int, other: int, size: int, volume: Volume | None) -> int:
    """The cells between two addresses, the shorter way round. In a volume, along the longest axis."""
    if volume is None:
        return min(wrap(address + size - other, size), wrap(other + size - address, size))
    x, y, z = _way(address, other, volume)
    return max(abs(x), abs(y), abs(z))


@inline
def fold(offset: int, size: int, limits: Limits | None, writing: bool) -> int:
    """Bring an offset, or the sum of two, within the read or write limit."""
    if limits is None:
        return offset
    return _look_up_or_fold(offset, size, limits, limits.folds, writing)


def tabulate_folds(size: int, limits: Limits, folds: Array) -> int:
    """Entry point: fill in the table that a fast variant has in `limits.folds`."""
    for index in range(len(folds)):
        folds[index] = _fold(index >> 1, size, limits, index & 1 != 0)
    return 0


@inline
def _look_up_or_fold(offset: int, size: int, limits: Limits, folds: Array | None, writing: bool) -> int:
    if folds is None:
        return _fold(offset, size, limits, writing)
    return int64(folds[at(2 * offset + writing)])


@inline
def _fold(offset: int, size: int, limits: Limits, writing: bool) -> int:
    limit = limits.write if writing else limits.read
    if limit >= size:
        return wrap(offset, size)
    if not limits.pmars:
        offset = wrap(offset, size)
        if offset > size - limit + limit // 2:
            return offset
    offset = int64(at(offset) % at(limit))
    return offset + size - limit if offset > limit // 2 else offset


@inline
def reach(
    pc: int, offset: int, size: int, limits: Limits | None, volume: Volume | None, writing: bool
) -> int:
    """The address that an offset from `pc` comes to."""
    return add(pc, fold(offset, size, limits, writing), size, volume)


@inline
def address_of(process: int, volume: Volume | None) -> int:
    return process if volume is None else process & ADDRESS_MASK


@inline
def jump(process: int, address: int, volume: Volume | None) -> int:
    """The process at another address, with its heading kept."""
    return address if volume is None else (process & ~ADDRESS_MASK) | address


@inline
def move_on(process: int, size: int, volume: Volume | None) -> int:
    """The process one cell further on."""
    if volume is None:
        return wrap(process + 1, size)
    heading = process >> HEADING_SHIFT
    x, y, z = _point(process & ADDRESS_MASK, volume)
    if heading < 2:
        x = wrap(x + (volume.x - 1 if heading & 1 else 1), volume.x)
    elif heading < 4:
        y = wrap(y + (volume.y - 1 if heading & 1 else 1), volume.y)
    else:
        z = wrap(z + (volume.z - 1 if heading & 1 else 1), volume.z)
    return jump(process, _number(x, y, z, volume), volume)


@inline
def face(process: int, target: int, volume: Volume | None) -> int:
    """Turn a process along the longest axis of the way to `target`."""
    if volume is None:
        return process
    pc = process & ADDRESS_MASK
    x, y, z = _way(pc, target, volume)
    longest = max(abs(x), abs(y), abs(z))
    if longest == 0:
        return process
    heading = int64(x < 0) if abs(x) == longest else 2 + (y < 0) if abs(y) == longest else 4 + (z < 0)
    return (heading << HEADING_SHIFT) | pc


@inline
def _way(start: int, end: int, volume: Volume) -> tuple[int, int, int]:
    """The shortest vector from one address to another."""
    x, y, z = _point(_calculate_by_axis(int64(Opcode.SUB.value), end, start, volume), volume)
    return _balanced(x, volume.x), _balanced(y, volume.y), _balanced(z, volume.z)


@inline
def _balanced(part: int, size: int) -> int:
    """A component as the signed number nearest to zero."""
    return part - or_zero(size, part + size // 2 >= size)


@inline
def _split(number: int, size: int) -> tuple[int, int]:
    """The lowest component, 0..size-1, and the rest. A negative component borrowed one from the rest."""
    rest = int64(at(number) // at(size))
    part = number - rest * size
    return part, rest + (part + size // 2 >= size)


@inline
def _point(number: int, volume: Volume) -> tuple[int, int, int]:
    point = volume.points[at(number & (POINT_ROWS - 1))]
    if rarely(point.number != number):
        _work_out(point, number, volume.x, volume.y, volume.z)
    return int64(point.x), int64(point.y), int64(point.z)


@subroutine
def _work_out(point: Record, number: int, x_size: int, y_size: int, z_size: int) -> None:
    point.x, rows = _split(number, x_size)
    point.y, layers = _split(rows, y_size)
    point.z, point.number = wrap(layers, z_size), number


@inline
def _number(x: int, y: int, z: int, volume: Volume) -> int:
    size = volume.x * volume.y * volume.z
    rows = _balanced(y, volume.y) + volume.y * _balanced(z, volume.z)
    return wrap(_balanced(x, volume.x) + volume.x * rows + size, size)


@subroutine
def _calculate_by_axis(opcode: int, left: int, right: int, volume: Volume) -> int:
    return _by_axis(opcode, left, right, volume)


@inline
def _by_axis(opcode: int, left: int, right: int, volume: Volume) -> int:
    x, y, z = _point(left, volume)
    by_x, by_y, by_z = _point(right, volume)
    return _number(
        calculate_on_ring(opcode, x, by_x, volume.x),
        calculate_on_ring(opcode, y, by_y, volume.y),
        calculate_on_ring(opcode, z, by_z, volume.z),
        volume,
    )
