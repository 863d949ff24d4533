import pickle

import pytest
from support.anatomy_cases import FLIPPER, GOSSAMER

from corewin_py import Rules, assemble, assemble_file, parts
from corewin_py.anatomy.find import anatomy_of
from corewin_py.redcode.library import bundled_paths

STANDARD = Rules()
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


def labelled(source, rules=STANDARD):
    """The anatomy, and the name of the part of each label."""
    warrior = assemble(source, rules)
    anatomy = anatomy_of(warrior, rules)
    names = [anatomy.parts[each].name for each in anatomy.part_of]
    return anatomy, {
        label: name for labels, name in zip(warrior.labels, names, strict=True) for label in labels
    }


def test_gossamers_strays_do_not_make_its_quickscan_part_of_its_paper():
    anatomy, names = labelled(GOSSAMER)
    assert (anatomy.family, anatomy.description) == (
        "paper/imp",
        "a quickscan, then a paper and 3-point imps",
    )
    assert names == {
        **dict.fromkeys(["qgo", "qdec", "qfind", "qloop", "qptr", "qbomb"], "quickscan"),
        **dict.fromkeys(["boot", "qtab", "go", "src"], "boot"),
        **dict.fromkeys(["silk", "silk2"], "paper"),
        **dict.fromkeys(["pump", "launch", "imp"], "imp"),
    }


def test_a_switcher_shows_the_part_that_it_plays_only_after_a_loss():
    anatomy, names = labelled(FLIPPER)
    assert anatomy.family == "switcher"
    assert anatomy.description == "a brain, then either a paper or a scanner followed by a clear"
    assert [
        names[label]
        for label in ("res", "lost", "pick", "silk", "pbomb", "shot", "inc", "wipe", "kill", "db")
    ] == [*["brain"] * 3, *["paper"] * 2, *["scanner"] * 2, *["clear"] * 3]


def test_a_vampires_pit_is_its_own_though_it_never_runs_alone():
    _, names = labelled(bundled_paths()["vampire"].read_text())
    assert names["pit"] == names["fang"] == "vampire"


def test_lines_that_nothing_uses_are_the_decoy():
    anatomy = anatomy_of(bundled("oneshot", STANDARD), STANDARD)
    assert [(part.name, len(part.instructions)) for part in anatomy.parts] == [
        ("boot", 5),
        ("scanner", 6),
        ("clear", 5),
        ("decoy", 70),
    ]


def test_two_parts_of_a_kind_are_numbered():
    dwarf = "add #16, 3\nmov 2, @2\njmp -2\ndat #0, #0\n"
    anatomy, _ = labelled("spl 9\n" + dwarf + "dat 0, 0\n" * 4 + dwarf)
    assert [part.name for part in anatomy.parts] == ["boot", "stone 1", "stone 2", "padding"]
    assert anatomy.description == "two stones"


@pytest.mark.parametrize(
    "rules",
    [
        Rules.preset("88"),
        Rules.preset("94x"),
        Rules.preset("lp"),
        Rules(read_limit=400, write_limit=400),
        Rules(4_000_000, max_cycles=2**31),
    ],
    ids=["88", "94x", "lp", "limits", "huge"],
)
def test_other_rules(rules):
    assert [anatomy_of(bundled(name, rules), rules).family for name in ("dwarf", "imp")] == ["stone", "imp"]


def test_a_scanner_is_given_something_to_find_in_a_core_too_large_to_search():
    rules = Rules(4_000_000)
    source = "eye dat 0, 100\nscan add #23, eye\njmz.f scan, @eye\nwipe mov eye, >eye\njmp wipe\nend scan"
    assert labelled(source, rules)[1] == {"eye": "scanner", "scan": "scanner", "wipe": "clear"}


@pytest.mark.parametrize("source", ["dat 0, 0", "jmp 0", "spl 0"])
def test_a_warrior_that_does_nothing(source):
    anatomy, _ = labelled(source)
    assert (anatomy.family, anatomy.part_of) == ("other", (0,))


@pytest.mark.parametrize(("aim", "kind"), [("pit-fang", "vampire"), ("0", "scanner")])
def test_a_scanner_is_a_vampire_if_its_few_bombs_jump_to_one_cell(aim, kind):
    step = "-3044" if kind == "vampire" else "0"
    source = f"""top add.f step, fang
        jmz.f top, @fang
        mov fang, @fang
        jmp top
        step dat {step}, 3044
        pit spl 0
        jmp -1
        fang jmp {aim}, 0"""
    assert parts(assemble(source, STANDARD), STANDARD)[0].kind == kind


def test_a_switchers_like_strategies_are_named_once():
    stone = "add #4, 3\nmov 2, @2\njmp -2\ndat #0, #0\n"
    warrior = assemble(f"ldp.ab #0, #0\njmz 5, -1\n{stone}{stone}", STANDARD)
    assert anatomy_of(warrior, STANDARD).description == "a brain, then a stone (in two ways)"
