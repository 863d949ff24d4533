import pickle

import pytest

from corewin_py import Rules, assemble, assemble_file, parts
from corewin_py.anatomy.find import anatomy_of
from corewin_py.redcode.library import bundled_paths

# Each bundled warrior's preset, and the family and description that its comments give it.
BUNDLED = {
    "clear": ("94", "clear", "a clear"),
    "dwarf": ("94", "stone", "a stone"),
    "hybrid": ("94", "paper/stone", "a quickscan, then a stone and a paper"),
    "imp": ("94", "imp", "an imp"),
    "impring": ("94", "imp", "3-point imps"),
    "mite": ("nano", "clear", "a clear"),
    "nano": ("nano", "clear", "a clear"),
    "oneshot": ("94", "scanner", "a scanner, then a clear"),
    "paper": ("94", "paper", "a paper"),
    "scanner": ("94", "scanner", "a scanner, then a clear"),
    "stone": ("94", "stone", "a stone"),
    "switcher": ("94", "switcher", "a brain, then either a stone or a paper"),
    "tiny": ("tiny", "scanner", "a scanner, then a clear"),
    "vampire": ("94", "stone", "a vampire, then a clear"),
    "volume-clear": ("volume", "clear", "a clear"),
    "volume-paper": ("volume", "paper", "a paper"),
    "volume-turner": ("volume", "clear", "a clear"),
    "x16-swapper": ("x16", "stone", "a stone"),
}


def bundled(name, rules):
    return assemble_file(bundled_paths()[name], rules)


@pytest.mark.parametrize("name", bundled_paths())
def test_a_bundled_warrior_is_described_as_its_comments_describe_it(name):
    preset, family, description = BUNDLED[name]
    rules = Rules.preset(preset)
    anatomy = anatomy_of(bundled(name, rules), rules)
    assert (anatomy.family, anatomy.description) == (family, description)
    assert pickle.loads(pickle.dumps(anatomy)) == anatomy


def test_a_comment_moves_the_lines_and_runs_nothing(monkeypatch):
    rules, source = Rules(), "add #4, 3\nmov 2, @2\njmp -2\ndat #0, #0\n"
    assert [(part.kind, part.lines) for part in parts(assemble(source, rules), rules)] == [
        ("stone", (1, 2, 3, 4))
    ]
    monkeypatch.delattr("corewin_py.mars.trace.Tracer.run")
    assert parts(assemble("; a comment\n" + source, rules), rules)[0].lines == (2, 3, 4, 5)
