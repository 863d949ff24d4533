"""The commands as processes: what they import, and how they end."""

import os
import signal
import subprocess
import sys

import pytest

from corewin_py.cli import mars_main

pytestmark = pytest.mark.slow

COREWIN = [sys.executable, "-m", "corewin_py"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.mark.parametrize(
    "words", ["--help", "mars --help", "debug --help", "mars -r 0 dwarf", "mars -A dwarf"]
)
def test_help_and_assembly_load_nothing_heavy(words):
    command = [sys.executable, "-X", "importtime", *COREWIN[1:], *words.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "corewin_py.redcode" in imported
    assert not imported & {"numba", "numpy", "PySide6"}


def test_corewin_mars_is_the_mars_command(corewin, capsys):
    assert mars_main(["-A", "imp"]) == 0
    assert capsys.readouterr().out == corewin("mars -A imp").out


def test_wildcards_are_expanded_on_windows(corewin, capsys, monkeypatch, tmp_path):
    (tmp_path / "hill [94]").mkdir()
    for name in ("b.red", "a.red", "c.txt"):
        (tmp_path / "hill [94]" / name).write_text(f";name {name}\njmp 0")
    listed = corewin("mars -A", "hill [94]/a.red", "hill [94]/b.red", "imp").out
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(sys, "argv", ["corewin-mars", "-A", "hill [94]/*.red", "imp"])
    assert (mars_main(), capsys.readouterr().out) == (0, listed)
    monkeypatch.setattr(sys, "argv", ["corewin-mars", "-A", "*.rc"])
    assert mars_main() != 0
    assert "*.rc" in capsys.readouterr().err


def test_version(corewin):
    assert corewin("--version").out.startswith("CoreWin-py ")


@pytest.mark.parametrize(
    ("words", "says"), [("-s 3", "core_size"), ("--preset nano mars imp", "must come before")]
)
def test_no_window_for_a_bad_command_line(corewin, words, says):
    status, _, err = corewin(words)
    assert status == 2
    assert says in err


def test_a_name_that_the_terminal_cannot_encode():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    source = ";name Żuk\njmp 0".encode()
    done = subprocess.run(
        [*COREWIN, "mars", "-r", "0", "-"], input=source, env=environment, check=True, **PIPES
    )
    assert b"\\u017buk" in done.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGPIPE convention")
def test_a_closed_pipe_ends_quietly():
    with subprocess.Popen([*COREWIN, "mars", "-A", "-"], stdin=subprocess.PIPE, **PIPES) as process:
        process.stdout.close()
        process.stdin.write(b"jmp 0")
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_ctrl_c_ends_a_match_quietly():
    def obey_ctrl_c():  # a test run in the background inherits an ignored SIGINT
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [*COREWIN, "mars", "-r", "1000000", "--no-early-draw", "imp", "imp"]
    with subprocess.Popen(command, preexec_fn=obey_ctrl_c, **PIPES) as process:
        try:
            assert process.stdout.readline().startswith(b"Program")
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(timeout=2)
            process.send_signal(signal.SIGINT)
            _, err = process.communicate(timeout=60)
        finally:
            process.kill()
    assert err == b""
    assert process.returncode in (130, -signal.SIGINT)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("mars -r 0 - <&-", 3),
        ("mars -r 0 -@ - imp <&-", 0),
        ("mars -r 0 missing.red 2>&-", 3),
        ("debug -b imp <&-", 0),
        ("tournament challenge -r 1 imp dwarf <&- >&- 2>&-", 0),
    ],
)
def test_closed_streams_give_no_traceback(words, status, tmp_path):
    done = subprocess.run(["sh", "-c", f'"$@" {words}', "sh", *COREWIN], cwd=tmp_path, check=False, **PIPES)
    assert b"Traceback" not in done.stderr
    assert b"error" not in done.stdout
    assert done.returncode == status
