"""Address arithmetic for code outside the kernel, on a ring or in a volume. Limits are not applied."""

from corewin_py.redcode.shape import Shape, to_number, to_point


def address_after(address: int, cells: int, size: int, shape: Shape | None) -> int:
    """Where code goes on after so many cells: round the ring, or along a volume's row."""
    if shape is None:
        return (address + cells) % size
    x, y, z = to_point(address, shape)
    return to_number((x + cells, y, z), shape)


def pointed_at(address: int, field: int, size: int, shape: Shape | None) -> int:
    """The address that a field of the cell at `address` points at."""
    if shape is None:
        return (address + field) % size
    (x, y, z), (dx, dy, dz) = to_point(address, shape), to_point(field, shape)
    return to_number((x + dx, y + dy, z + dz), shape)
