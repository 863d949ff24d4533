import os
import select
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

COMMAND = [sys.executable, "-m", "corewin_py", "debug"]
ENDLESS = ["-c", "2000000000", "--no-early-draw", "imp", "imp"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal and SIGINT")


def debug(script, *arguments):
    return subprocess.run([*COMMAND, *arguments], input=script, capture_output=True)


def test_a_pipe_gets_answers_without_prompts():
    done = debug(b"\xef\xbb\xbfbreak bomb write\rgo\r\nquit\r\ncalc 99\r\n", "-F", "4000", "dwarf", "imp")
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"Halted: Dwarf wrote 3 (breakpoint 1)" in done.stdout
    assert b"(corewin)" not in done.stdout
    assert b"99" not in done.stdout


def test_an_overlong_line_and_one_in_utf_16_each_get_one_message():
    done = debug(b"calc " + b"1" * 50_000 + b"\n" + "step".encode("utf-16") + b"\ncalc 111*111\n")
    too_long, not_utf_8 = done.stderr.splitlines()
    assert b"10,000 characters" in too_long
    assert b"UTF-8" in not_utf_8
    assert done.stdout.split() == [b"12321"]


def test_a_mistake_is_reported_and_the_script_goes_on():
    done = debug(b"\xff\xfe\nmov 0, 1\nd 0\nnew 1\nstep\n")
    assert done.returncode == 1
    assert b"neither a command nor an opcode" in done.stderr
    assert b"step 1:" in done.stdout


@posix_only
def test_a_terminal_completes_recalls_and_survives_ctrl_c():
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen([*COMMAND, *ENDLESS], stdin=theirs, stdout=theirs, env=environment) as child:

        def expect(typed, text):
            os.write(ours, typed)
            seen = b""
            while text not in seen or (typed != b"go\n" and not seen.endswith(b"(corewin) ")):
                assert select.select([ours], [], [], 300)[0], seen
                seen += os.read(ours, 4096)

        try:
            expect(b"", b"Imp (1) is next")
            expect(b"prog\t\n", b"Round 1 of 1")
            expect(b"\x1b[A\n", b"Round 1 of 1")
            expect(b"go\n", b"go")
            assert child.poll() is None
            with pytest.raises(subprocess.TimeoutExpired):
                child.wait(1)
            child.send_signal(signal.SIGINT)
            expect(b"", b"Paused")
            os.write(ours, b"quit\n")
            assert child.wait(60) == 0
        finally:
            child.kill()
            os.close(ours)
            os.close(theirs)


@posix_only
def test_ctrl_c_ends_a_script_even_outside_the_engine(tmp_path):
    def obey_ctrl_c():  # a test run in the background inherits an ignored SIGINT
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    os.mkfifo(tmp_path / "never.red")
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(COMMAND, cwd=tmp_path, preexec_fn=obey_ctrl_c, **pipes) as child:
        try:
            child.stdin.write(b"load never.red\n")
            child.stdin.flush()
            with (tmp_path / "never.red").open("w"):  # opens once the console is reading it
                child.send_signal(signal.SIGINT)
                assert child.wait(30) == -signal.SIGINT
            assert child.stderr.read() == b""
        finally:
            child.kill()
