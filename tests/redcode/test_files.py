"""A warrior as people save it assembles as the clean one does, and saves back as it came."""

import gzip
import os

import pytest

from corewin_py import AssemblyError, Rules, assemble, assemble_file
from corewin_py.base.files import replace_file
from corewin_py.redcode.files import is_text, read_source

CLEAN = ";name Café\n;author Zoë\nstep equ 4\ntop add #step, \\\n bomb ; à côté\n jmp top\nbomb dat #0\n"
MAIL = "From zoe Mon Jan  1 1996\nFrom: Zoe <zoe@example.org>\nSubject: my warrior, for\n the hill\n\n"

SAVED = {
    "UTF-8": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16 LE": ("\ufeff" + CLEAN.replace("\n", "\r\n")).encode("utf-16-le"),
    "UTF-16 BE": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "padded with NULs": CLEAN.encode() + b"\x1a" + bytes(100),
    "no last line end": CLEAN.rstrip().encode(),
    "no-break spaces": CLEAN.replace(" ", "\xa0").encode(),
    "no-break spaces in Windows": CLEAN.replace(" ", "\xa0").encode("cp1252"),
    "zero-width spaces": CLEAN.replace("top", "top\u200b").encode(),
    "Ctrl-Z": CLEAN.encode() + b"\x1a left over!",
    "NUL padding": CLEAN.encode() + b"\0" * 40,
    "form feed": CLEAN.replace("step equ", "\fstep equ").encode(),
    "a long line": CLEAN.replace("equ", "equ" + " " * 5000).encode(),
    "mail headers": (MAIL + CLEAN).encode(),
    "mail with prose": (MAIL + "Here it is, at the end.\n;redcode\n" + CLEAN + "end\n-- \nZoe").encode(),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_saved_form(data, tmp_path):
    path = tmp_path / "saved.red"
    path.write_bytes(data)
    warrior = assemble_file(path, Rules())
    assert warrior.instructions == assemble(CLEAN, Rules()).instructions
    assert (warrior.name, warrior.author, warrior.warnings) == ("Café", "Zoë", ())
    source = read_source(path)
    assert source.encode(source.text) == data


@pytest.mark.parametrize("encoding", ["utf_8", "cp1252"])
def test_no_break_spaces_are_not_taken_for_letters(encoding, tmp_path):
    path = tmp_path / "pasted.red"
    path.write_text("\xa0       dat     0,              0\n" * 90 + "\xa0jmp 0\n;name “Q”", encoding)
    warrior = assemble_file(path, Rules())
    assert (warrior.name, len(warrior.instructions)) == ("“Q”", 91)


@pytest.mark.parametrize("first", ["\xa0", "é", "“", "€", "ÿ"])
@pytest.mark.parametrize("encoding", ["utf_8", "cp1252", "utf_16"])
def test_the_first_character_does_not_decide_the_encoding(first, encoding, tmp_path):
    text = f"{first} mail\n;redcode\n;name ½ “Q” ©\n\xa0dat 0\n"
    (tmp_path / "first.red").write_text(text, encoding)
    assert read_source(tmp_path / "first.red").text == text


def test_a_file_of_the_longest_name_can_be_replaced(tmp_path):
    path = tmp_path / ("w" * 251 + ".red")
    replace_file(path, b"dat 0")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"dat 0"]


def test_a_read_only_file_is_not_replaced(tmp_path):
    path = tmp_path / "kept.red"
    path.write_bytes(b"dat 0")
    path.chmod(0o444)
    with pytest.raises(PermissionError):
        replace_file(path, b"dat 1")
    assert path.read_bytes() == b"dat 0"


def test_text_with_any_line_ends_keeps_its_line_numbers():
    warrior = assemble("\ufeffnop 0\r\n\rnop 1\n", Rules())
    assert warrior.lines == (1, 3)


def test_labels_are_not_taken_for_mail_headers():
    assert len(assemble("From: mov @To, <To\nTo: dat 0\n\njmp From", Rules()).instructions) == 3


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (b"", "no instructions"),
        (b";" * (4 * 2**20 + 1), "4 MB"),
        (gzip.compress(CLEAN.encode(), mtime=0), "not a text file"),
    ],
    ids=["empty", "large", "compressed"],
)
def test_unusable_file(data, says, tmp_path):
    path = tmp_path / "bad.red"
    path.write_bytes(data)
    with pytest.raises(AssemblyError, match=rf"bad\.red:1:1: error: .*{says}"):
        assemble_file(path, Rules())


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        *((data, True) for data in SAVED.values()),
        (";name Жук\ndat 0".encode("utf-16"), True),
        (b"dat 0 ; old\r\n\x1a\x00\x01\x02\x03", True),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x10\0\0\0\x10\x08\x06\0\0\0", False),
        (b"\x7fELF\x02\x01\x01" + bytes(100), False),
    ],
    ids=lambda _: "",
)
def test_text_is_told_from_binary_data(data, expected):
    assert is_text(data) == expected


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes")
def test_a_pipe_or_a_device_is_never_replaced_by_a_file(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(OSError, match="not an ordinary file"):
        replace_file(pipe, b"dat 0")
    assert pipe.is_fifo()
