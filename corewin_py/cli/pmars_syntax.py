"""Translates the parts of pMARS's command line that argparse lacks: option files, `$`, `2-` and more."""

import re
import sys
from collections.abc import Container, Iterable, Iterator

from corewin_py.redcode.files import CTRL_Z, read_source, with_line_feeds
from corewin_py.redcode.limits import MAX_NESTING, MAX_TEXT, MAX_WARRIORS

STDIN = "-"

# The fields of Rules that pMARS sets with a letter and a number.
RULE_LETTERS = {
    "core_size": ("-s", "core size (8000)"),
    "max_cycles": ("-c", "cycles until a tie (80000)"),
    "max_processes": ("-p", "processes per warrior (8000)"),
    "max_length": ("-l", "instructions per warrior (100)"),
    "min_distance": ("-d", "minimum distance between warriors (as -l)"),
    "pspace_size": ("-S", "P-space size (a sixteenth of core); 0 forbids LDP and STP"),
    "read_limit": ("-R", "read limit, as pMARS applies it (none)"),
    "write_limit": ("-W", "write limit, as pMARS applies it (none)"),
}

_TOO_MANY = f"at most {MAX_WARRIORS:,} warriors fit in one core"
_TAKE_A_VALUE = "rFQv@=" + "".join(letter[1] for letter, _ in RULE_LETTERS.values())
_DISPLAY_OPTIONS = ("-display", "-geometry", "-fn")
# A hill's option file may hold these. Other commands lack them or, as with -o, mean something else by them.
_MARS_ONLY = ("-b", "-k", "-o", "-e", "-A", "-V", "-f", "-F", "-Q")
_WORD = re.compile(r'"([^"\n]*)"|([^\s;]+)|;.*')
# Files that each name the next one twice would be read for ever, well within the limit on nesting.
_MAX_FILES = 10 * MAX_NESTING
# argparse's time grows with the square of the number of options, and option files can hold millions.
_MAX_OPTIONS = 2000
_MAX_WORDS = 100_000


def plain_arguments(argv: Iterable[str]) -> list[str]:
    """The same command line in words that argparse reads. Raises ValueError."""
    reader = _Reader()
    reader.read(iter(argv), 0)
    return reader.arguments


def with_option_files(argv: Iterable[str], accepted: Container[str]) -> list[str]:
    """Any other command's arguments, with each `-@ FILE` replaced by the file's words. Raises ValueError.

    pMARS's options for output and placement are left out, and so are -r and -P unless they are `accepted`.
    """
    unwanted = {*_MARS_ONLY, *(option for option in ("-r", "-P") if option not in accepted)}
    arguments: list[str] = []
    for word in (words := iter(argv)):
        if word == "--":
            arguments += [word, *words]
        elif word.startswith("-@"):
            for each in (included := iter(plain_arguments(["-@", word[2:] or _value(word, words)]))):
                if each not in unwanted:
                    arguments.append(each)
                elif each[1] in _TAKE_A_VALUE:
                    next(included, None)
        else:
            arguments.append(word)
    return arguments


class _Reader:
    """Collects plain arguments from the command line and the option files that it names."""

    def __init__(self) -> None:
        self.arguments: list[str] = []
        self.files_left = _MAX_FILES
        self.text_left = MAX_TEXT
        self.words_left = _MAX_WORDS
        self.options = self.piped = 0

    def read(self, words: Iterator[str], depth: int) -> None:
        for word in words:
            if word == "$":
                return
            if word == "--":
                self.arguments += [word, *words]
            elif word in ("--seed", "--score"):  # joined, since the value may begin with a minus
                self._add(f"{word}={_value(word, words)}")
            elif word in _DISPLAY_OPTIONS:
                _value(word, words)
            elif count := re.fullmatch("([0-9]{1,9})-", word):
                self.piped += int(count[1])
                if self.piped > MAX_WARRIORS:
                    raise ValueError(_TOO_MANY)
                self.arguments += [STDIN] * int(count[1])
            elif re.match("-[A-Za-z8@=]", word):
                self._group(word[1:], words, depth)
            else:
                self._add(word)

    def _add(self, word: str, *value: str) -> None:
        self.options += word.startswith("-") and word != STDIN
        if self.options > _MAX_OPTIONS:
            raise ValueError(f"there are more than {_MAX_OPTIONS:,} options")
        self.arguments += [word, *value]

    def _group(self, letters: str, words: Iterator[str], depth: int) -> None:
        """Read grouped letters such as `-bkF 4000`."""
        for index, letter in enumerate(letters):
            if letter not in _TAKE_A_VALUE:
                self._add(f"-{letter}")
                continue
            value = letters[index + 1 :] or _value(f"-{letter}", words)
            if letter == "@":
                self._include(value, depth + 1)
            elif letter == "=":
                self._add(f"--score={value}")
            elif letter != "v":
                self._add(f"-{letter}", value)
            return

    def _include(self, name: str, depth: int) -> None:
        self.files_left -= 1
        if depth > MAX_NESTING:
            raise ValueError(f"option files are nested more than {MAX_NESTING} deep")
        if self.files_left < 0:
            raise ValueError(f"more than {_MAX_FILES:,} option files are named")
        try:
            self.read(self._words(name), depth)
        except OSError as error:
            raise ValueError(f"cannot read the option file {name}: {error.strerror}") from None

    def _words(self, name: str) -> Iterator[str]:
        """The words of an option file. Standard input is read by lines, since warriors may follow a `$`."""
        for text in _stdin_lines() if name == STDIN else [read_source(name).text]:
            self.text_left -= len(text)
            if self.text_left < 0:
                raise ValueError(f"the option files are larger than the limit of {MAX_TEXT // 2**20} MB")
            if "\0" in (text := text.partition(CTRL_Z)[0]):
                raise ValueError(f"the option file {name} holds NUL characters: save it as UTF-8")
            for match in _WORD.finditer(text):
                if match.lastindex:
                    self.words_left -= 1
                    if self.words_left < 0:
                        raise ValueError(f"the option files hold more than {_MAX_WORDS:,} words; {_TOO_MANY}")
                    yield match[match.lastindex]


def _stdin_lines() -> Iterator[str]:
    while line := sys.stdin.buffer.readline(MAX_TEXT + 1):
        text = line.decode(sys.getfilesystemencoding(), "surrogateescape")  # os.fsdecode can fail on Windows
        yield with_line_feeds(text.removeprefix("\ufeff"))


def _value(option: str, words: Iterator[str]) -> str:
    if (value := next(words, None)) is None:
        raise ValueError(f"{option} needs a value")
    return value
