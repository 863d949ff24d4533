"""The pins cover the project, and the set-up script deals with what a system lacks."""

import runpy
import sys
import tomllib
from itertools import chain
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent


@pytest.fixture
def system():
    return runpy.run_path(str(ROOT / "packaging" / "system_libraries.py"))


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
