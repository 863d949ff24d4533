"""Limits on input. Input past a limit gets a quick error that names the limit."""

MIN_CORE_SIZE = 16
MAX_CORE_SIZE = 2**27
MAX_CYCLES = 2**31
MAX_PROCESSES = 2**31
MAX_WARRIORS = 1000

MAX_TEXT = 4 * 2**20  # of a source file, and of what its macros expand to
MAX_EXPANSION = 200_000  # lines, and loop passes
MAX_NESTING = 100  # of FOR, EQU, brackets and option files
NUMBERS = range(-(2**63), 2**63)

MAX_ERRORS = 5000  # a source with more is not Redcode, and nobody would read the list
MAX_WARNINGS = 50_000  # more are allowed, but are not listed

MAX_ARCHIVE = 16 * 2**20  # the file's size
MAX_UNPACKED = 64 * 2**20
MAX_ARCHIVE_ENTRIES = 20_000
MAX_FOLDERS = 2000  # searched below one that is named
