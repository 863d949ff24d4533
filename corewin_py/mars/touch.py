"""The ways in which an instruction touches a cell."""

from enum import IntEnum


class Touch(IntEnum):
    """When one instruction touches a cell in several ways, the map shows the highest."""

    NONE = 0
    LOADED = 1
    READ = 2
    COMPARED = 3
    EXECUTED = 4
    INCREMENTED = 5
    DECREMENTED = 6
    WRITTEN = 7
