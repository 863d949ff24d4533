"""`corewin mars`, with warriors whose fate does not depend on where they are placed."""

from pathlib import Path

import pytest

SITTER = ";redcode\n;name Sitter\n;author Ann\njmp 0\nend\n"
QUITTER = ";redcode\n;name Quitter\n;author Bob\ndat #0\nend\n"


@pytest.fixture(autouse=True)
def warriors(tmp_path):
    (tmp_path / "sitter.red").write_text(SITTER)
    (tmp_path / "quitter.red").write_text(QUITTER)


def names(outcome):
    assert outcome.status == 0, outcome.err
    return [line.split('"')[1] for line in outcome.out.splitlines() if line.startswith("Program")]


@pytest.mark.parametrize(
    ("words", "output"),
    [
        ("quitter.red sitter.red", "Quitter by Bob scores 0\nSitter by Ann scores 9\nResults: 0 3 0\n"),
        ("-o quitter.red sitter.red", "Sitter by Ann scores 9\nQuitter by Bob scores 0\nResults: 3 0 0\n"),
        ("-ko quitter.red sitter.red", "0 0\n3 0\n"),
        ("sitter.red -k sitter.red", "0 3\n0 3\n"),
        ("-= 10*W+S sitter.red", "Sitter by Ann scores 33\n"),
        ("-k quitter.red sitter.red sitter.red", "0 0 0 0 3\n12 0 3 0 0\n12 0 3 0 0\n"),
        (
            "-o quitter.red quitter.red sitter.red",
            "Sitter by Ann scores 24\n  Results: 3 0 0 0\n"
            + "Quitter by Bob scores 0\n  Results: 0 0 0 3\n" * 2,
        ),
    ],
)
def test_scores(corewin, words, output):
    assert corewin(f"mars -b -r 3 -c 100 {words}") == (0, output, "")


def test_listings_come_before_the_scores(corewin):
    listing = 'Program "Sitter" (length 1) by "Ann"\n\n'
    listing += "       ORG      START\nSTART  JMP.B  $     0, $     0     \n\n"
    assert corewin("mars -r 0 sitter.red").out == listing
    assert corewin("mars sitter.red").out == listing + "Sitter by Ann scores 0\n"


def test_load_file(corewin):
    assert (
        corewin("mars -A -8 -", stdin="jmp 0").out
        == "       JMP    $     0, $     0     \n       END          0\n"
    )


def test_every_placement_by_default(corewin):
    assert corewin("mars -bkP --preset nano sitter.red quitter.red").out == "142 0\n0 0\n"


@pytest.mark.parametrize("placement", ["-F 1234", "-f", "--seed -7"])
def test_fixed_series_repeat_on_any_number_of_threads(corewin, placement):
    first, second = (corewin(f"mars -bk -r 40 {placement} --threads {n} dwarf stone") for n in (1, 2))
    assert first == second
    assert sum(map(int, first.out.split()[:3])) == 40


@pytest.mark.parametrize(
    ("query", "status"),
    [("-Q 1", 0), ("-Q 2", 3), ("-o -Q 1", 3), ("-o -Q 101", 2), ("-Q 1000", 94), ("-Q 3", 255)],
)
def test_query(corewin, query, status):
    assert corewin(f"mars -b {query} quitter.red sitter.red").status == status


@pytest.mark.parametrize(
    ("words", "holds"),
    [
        (
            "-s 900 -c 9 -p 8 -l 7 -S 6",
            "CORESIZE+MAXCYCLES+MAXPROCESSES+MAXLENGTH+MINDISTANCE+PSPACESIZE == 937",
        ),
        ("-R 800 -W 0", "READLIMIT == 800 && WRITELIMIT == 8000"),
        ("-s900 -d200", "CORESIZE == 900 && MINDISTANCE == 200"),
        ("-l 10 --preset NANO", "CORESIZE == 80 && MINDISTANCE == 10"),
        ("--shape 9x7 --no-early-draw", "CORESIZE == 63 && SIZEZ == 1"),
        ("-r 12 sitter.red", "ROUNDS == 12 && WARRIORS == 2"),
        ("-v 1033 -V -geometry -20+300 -display :0 -fn fixed", "1"),
    ],
)
def test_options_reach_the_assembler(corewin, words, holds):
    outcome = corewin(f"mars -A {words} -", stdin=f";assert {holds}\njmp 0")
    assert (outcome.status, outcome.err) == (0, "")


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("", "at least one warrior"),
        ("-z imp", "-z"),
        ("imp -r", "-r needs a value"),
        ("-r many imp", "'many' is not a whole number"),
        ("-r -1 imp", "-r"),
        ("-r 99999999999999999999 imp", "rounds"),
        ("-s 15 imp", "core_size (-s) must be from 16"),
        ("-d 5 imp", "min_distance (-d)"),
        ("-s 150 -l 100 imp imp", "room for 1 of the 2"),
        ("-r 0 -F 99 imp imp", "(-F)"),
        ("-f -F 200 imp imp", "not allowed"),
        ("-P imp", "two warriors"),
        ("-= W+ imp", "score_formula (-=)"),
        ("--preset moon imp", "nano"),
        ("--shape 4 imp", "40x20x10"),
        ("--preset volume -R 400 imp", "read_limit (-R)"),
        ("--threads 0 imp", "--threads"),
        ("-@ missing.opt", "missing.opt"),
        ("999999999-", "1,000"),
    ],
)
def test_bad_command_line(corewin, words, says):
    status, out, err = corewin(f"mars {words}")
    assert (status, out) == (2, "")
    assert says in err


def test_every_fault_of_every_warrior_is_printed(corewin):
    Path("bad.red").write_text("jmp.b 1 2\n  mov.i here, there\n")
    Path("folder").mkdir()
    status, out, err = corewin("mars bad.red missing.red folder sitter.red")
    assert (status, out) == (3, "")
    assert [
        line.split(": ")[:2] for line in err.splitlines() if ": error" in line or ": warning" in line
    ] == [
        ["bad.red:1:9", "warning"],
        ["bad.red:2:9", "error"],
        ["bad.red:2:15", "error"],
        ["missing.red", "error"],
        ["folder", "error"],
    ]


def test_dialects(corewin):
    assert corewin("mars -8 -r 0 -", stdin="mov.i 0, 1").status == 3
    assert "assembles as X16" in corewin("mars -r 0 -", stdin="mov 0 1").err
    assert corewin("mars -r 0 --dialect x16 -", stdin="mov 0 1").status == 0


def test_names_cannot_command_the_terminal(corewin):
    out = corewin("mars -", stdin=";name \x1b[2Jé\n;author \x9b\njmp 0").out
    assert out.count("\\x1b[2Jé") == out.count("\\x9b") == 2


@pytest.mark.parametrize(
    "stdin",
    [
        SITTER + QUITTER,
        SITTER.replace("end\n", "") + QUITTER.replace("end\n", ""),
        (SITTER + QUITTER).replace(";redcode\n", ""),
        "At the end are two warriors.\n" + SITTER + "And now:\n" + QUITTER + "Bye!",
        SITTER.replace("jmp 0", "for 0\nthe end\nrof\njmp 0") + QUITTER,
        "\ufeff" + (SITTER + QUITTER).replace("\n", "\r\n"),
        (SITTER + QUITTER).replace("\n", "\r"),
    ],
    ids=["plain", "no END", "no marker", "in a mail", "END in skipped text", "from Windows", "CR"],
)
def test_warriors_on_standard_input(corewin, stdin):
    assert names(corewin("mars -r 0 2-", stdin=stdin)) == ["Sitter", "Quitter"]
    assert names(corewin("mars -r 0 - imp -", stdin=stdin)) == ["Sitter", "Imp", "Quitter"]


def test_too_few_warriors_on_standard_input(corewin):
    status, out, err = corewin("mars -b 2-", stdin=SITTER)
    assert (status, out) == (3, "")
    assert err.startswith("<stdin>:1:1: error: the warrior has no instructions\n")


def test_option_files(corewin):
    Path("my sitter.red").write_text(SITTER)
    Path("outer.opt").write_text('; the hill\r\n-r ; rounds\r\n0 -@ inner.opt\r\n"my sitter.red"', "utf-16")
    Path("inner.opt").write_text("quitter.red $ -z")
    assert names(corewin("mars -o@ outer.opt imp $ dwarf")) == ["Quitter", "Sitter", "Imp"]


def test_options_and_warriors_in_one_stream(corewin):
    assert (
        corewin("mars -@ -", stdin=f";options\n-r 10 -bkF 1000 2- $\n{SITTER}{QUITTER}").out == "10 0\n0 0\n"
    )


@pytest.mark.parametrize(
    "text", ["; DOS\r\n-r 0 imp\r\n\x1a", "; Mac\r-r 0 imp\r", "\ufeff-r\xa00 imp\x1a junk"]
)
def test_options_as_editors_save_them(corewin, text):
    Path("saved.opt").write_bytes(text.encode())
    assert names(corewin("mars -@ saved.opt")) == names(corewin("mars -@ -", stdin=text)) == ["Imp"]


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (b"-b " * 2001, "2,000 options"),
        (b"-" + b"b" * 2001, "2,000 options"),
        (b"imp " * 100_001, "1,000 warriors"),
        (b"600- 600-", "1,000 warriors"),
        ("-b imp".encode("utf-16"), "save it as UTF-8"),
    ],
    ids=["options", "grouped options", "words", "piped warriors", "UTF-16"],
)
def test_a_stream_of_options_that_cannot_be_meant_is_refused(corewin, data, says):
    status, _, err = corewin("mars -@ -", stdin=data)
    assert status == 2
    assert says in err


def test_option_files_are_limited(corewin):
    Path("loop.opt").write_text("-@ loop.opt")
    assert "100 deep" in corewin("mars -@ loop.opt").err
    for level in range(40):
        Path(f"{level}.opt").write_text(f"-@ {level + 1}.opt " * 2)
    Path("40.opt").write_text("-b")
    assert "1,000 option files" in corewin("mars -@ 0.opt").err


@pytest.mark.parametrize("command", ["mars -be", "debug -b"])
def test_the_console_reads_on_after_piped_warriors(corewin, command):
    status, out, err = corewin(f"{command} 2-", stdin=f"{SITTER}{QUITTER}calc 111*111\nquit\n")
    assert (status, err) == (0, "")
    assert "12321" in out
