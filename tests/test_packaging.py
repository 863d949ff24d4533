"""The pins cover the project, and the set-up script deals with what a system lacks."""

import runpy
import subprocess
import sys
import tomllib
from importlib import import_module
from itertools import chain
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent


@pytest.fixture
def system():
    return runpy.run_path(str(ROOT / "packaging" / "system_libraries.py"))


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return import_module


@pytest.mark.parametrize(
    ("kind", "version", "pyside"),
    [
        ("linux-x86_64", (2, 36), None),
        ("linux-x86_64", (2, 31), "6.9.3"),
        ("linux-aarch64", (2, 36), "6.8.0.2"),
        ("darwin-arm64", (14, 0), None),
        ("darwin-arm64", (13, 6), "6.11.3"),
        ("darwin-arm64", (12, 7), "6.9.3"),
        ("win-amd64", (), None),
    ],
)
def test_an_older_system_gets_an_older_pyside_that_the_project_allows(script, kind, version, pyside):
    machine = script("machine")
    assert machine.pyside_for(machine.Machine(kind, version, (3, 11))) == pyside
    if pyside:
        needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
        assert pyside in Requirement(next(need for need in needs if "PySide6" in need)).specifier
        assert {f"pyside6-essentials=={pyside}", f"shiboken6=={pyside}"} < set(
            script("start").pins(pyside).split()
        )


@pytest.mark.parametrize(
    ("facts", "cause"),
    [
        (("darwin-x86_64", (14, 0), (3, 12)), "Intel Macs"),
        (("darwin-arm64", (11, 7), (3, 12)), "needs macOS 12 or later, and this system has 11.7"),
        (("linux-x86_64", (2, 17), (3, 12)), "needs glibc 2.28 or later, and this system has 2.17"),
        (("linux-x86_64", (), (3, 12)), "this system has none"),
        (("linux-aarch64", (2, 36), (3, 14)), "needs Python 3.13 or earlier"),
        (("linux-x86_64", (2, 36), (3, 14), True), "free-threaded"),
        (("win32", (), (3, 12)), "64-bit Python"),
        (("win-arm64", (), (3, 11)), "Python 3.12 or later"),
    ],
)
def test_a_machine_that_cannot_work_is_told_why_before_anything_is_installed(
    script, monkeypatch, facts, cause
):
    start = script("start")
    monkeypatch.setattr(start, "this_machine", lambda: script("machine").Machine(*facts))
    monkeypatch.setattr(start, "set_up", pytest.fail)
    monkeypatch.setattr(start.system_libraries, "provide", lambda _: pytest.fail("it installed libraries"))
    assert cause in start.main([]) and cause in start.main(["test"])


def test_this_machine_is_supported_and_a_bare_python_knows_which_commands_open_a_window():
    code = """
import machine, start
machine.pyside_for(machine.this_machine())
print(*(start.opens_window(line.split()) for line in ("", "imp", "mars imp", "analyze imp", "--version")))
"""
    said = subprocess.check_output(
        [sys.executable, "-S", "-B", "-c", code], cwd=ROOT / "packaging", text=True
    )
    assert said.split() == ["True", "True", "False", "False", "False"]


def test_every_dependency_is_pinned_to_a_version_that_it_allows():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = (ROOT / "packaging" / "constraints.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    for need in map(Requirement, chain(project["dependencies"], *project["optional-dependencies"].values())):
        versions = [
            it.version for pin in pins if pin.name == canonicalize_name(need.name) for it in pin.specifier
        ]
        assert versions, f"{need.name} is not in constraints.txt"
        assert all(version in need.specifier for version in versions), need


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system libraries")
def test_what_is_missing_is_named_where_there_is_no_apt_get(system, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    system["WINDOW_LIBRARIES"]["libabsent.so.1"] = "libabsent1"
    assert "Xvfb" not in system["missing"](testing=False)
    system["provide"](system["missing"](testing=True))
    said = capsys.readouterr().out
    assert all(word in said for word in ("libabsent.so.1", "libabsent1", "xvfb"))
    assert "apt-get" not in said


@pytest.mark.skipif(
    sys.platform != "linux" or not Path("/etc/debian_version").exists(), reason="for Debian and Ubuntu"
)
def test_the_apt_get_line_is_shown_and_then_run(system, monkeypatch, tmp_path, capfd):
    apt_get = tmp_path / "apt-get"
    apt_get.write_text('#!/bin/sh\necho "ran $*"\n')
    apt_get.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    system["provide"]({"libabsent.so.1": "libabsent1"})
    assert capfd.readouterr().out.splitlines()[1:] == [
        "apt-get update; apt-get install -y libabsent1",
        "ran update",
        "ran install -y libabsent1",
    ]
