from random import Random

import pytest
from support.anatomy_cases import BAD_PROBE, FLIPPER, GOSSAMER, fixed, line_of

from corewin_py import Instruction, Rules, Warrior, assemble, assemble_file
from corewin_py.redcode.instruction import Mode, Modifier, Opcode
from corewin_py.redcode.library import bundled_paths
from corewin_py.tuning.check import report
from corewin_py.tuning.check.run import check_warrior

RULES = Rules()
SOUND = fixed(GOSSAMER)
PRESETS = {"mite": "nano", "nano": "nano", "tiny": "tiny", "x16": "x16", "volume": "volume"}


def checked(source, rules=RULES):
    return check_warrior(assemble(source, rules), rules)


def messages(source):
    return [(finding.line, finding.message) for finding in checked(source).findings]


def test_both_of_gossamers_bugs_are_found_and_go_when_they_are_fixed():
    step = (
        line_of(GOSSAMER, "silk    spl"),
        "With a step of 2000, every fourth copy lands on an earlier one, so they never reach new ground.",
    )
    probes = [
        (line_of(GOSSAMER, BAD_PROBE), f"This probe sees {address}, but the attack lands on 5085.")
        for address in (4625, 4735)
    ]
    assert messages(GOSSAMER) == [step, *probes]
    assert messages(fixed(GOSSAMER, step=False)) == [step]
    assert messages(fixed(GOSSAMER, probe=False)) == probes
    assert messages(SOUND) == []


def test_a_findings_case_is_paused_just_before_it_goes_wrong():
    check = checked(GOSSAMER)
    copy, probe, _ = check.findings
    debugger = check.debug(probe.case)
    assert debugger.cell(4625) != debugger.cell(5085) == RULES.empty_cell
    debugger.step()
    assert debugger.source_line(5085).text.startswith("qbomb")

    debugger = check.debug(copy.case)
    assert debugger.source_line(copy.case.address).line == copy.line + 1  # the first copy is still there
    debugger.step()
    assert debugger.last_write(copy.case.address).step == debugger.steps


def test_each_probe_is_hit_in_the_cycle_that_the_check_says():
    check = checked(SOUND)
    assert len(check.probes) == 14
    for probe in check.probes:
        debugger = check.debug(probe.case)
        assert debugger.source_line(debugger.processes(0)[0]).line == probe.line
        debugger.seek(probe.hit_cycle)
        filled = debugger.cell(probe.address)
        debugger.step()
        assert filled == probe.case.planted[0][1] != debugger.cell(probe.address)


@pytest.mark.parametrize(
    ("right", "wrong", "astray"),
    [
        ("qdec,           >qtab", "qdec,           <qtab", ["QS*(QB+1),"]),
        ("jmp     qdec,           {qdec", "jmp     qdec,           }qdec", ["QS*QA,"]),
        ("1,              QA", "1,              QA+1", ["QS*QA,", "QS*(QA-1),"]),
        (
            "add.ab  #QI,",
            "add.ab  #QI+1,",
            ["QS,", "QS*QB,", "QS*(QB-1),", "QS*(QB+1),", "QS*QA,", "QS*QC,", "QS*(QA-1),"],
        ),
    ],
)
def test_a_fault_in_the_decoder_is_reported_on_the_probes_that_it_sends_astray(right, wrong, astray):
    lines = [line for line, _ in messages(SOUND.replace(right, wrong))]
    assert sorted(set(lines)) == [line_of(SOUND, f"seq     qptr+{each}") for each in astray]


@pytest.mark.parametrize("look", ["qptr+QS+1", "qptr+QS-10"])
def test_a_spare_look_close_to_the_attack_is_no_finding(look):
    check = checked(SOUND.replace("        jmp     boot\nqdec", f"jmn.f qloop, {look}\njmp boot\nqdec"))
    assert check.probes[-1].hit_cycle is None and check.findings == ()


def test_a_probe_that_sees_the_warriors_own_code():
    found = messages(SOUND.replace("qptr+QS*QA,     qptr+QS*QA+QI", "qptr+QS*QA, silk"))
    line = line_of(SOUND, "seq     qptr+QS*QA,")
    assert (line, "This probe fires with no enemy, since 1473 and 6 already differ.") in found
    assert {each for each, _ in found} == {line}


@pytest.mark.parametrize(("step", "words"), [(1600, "fifth copy lands on"), (1000, "eighth copy lands on")])
def test_other_steps_that_come_back(step, words):
    ((line, message),) = messages(SOUND.replace("2365", str(step)))
    assert line == line_of(SOUND, "silk    spl") and words in message


def test_a_probe_that_leads_to_no_attack():
    found = messages(SOUND.replace("jmp     qfind", "jmp     boot"))
    assert found[0] == (line_of(SOUND, "qgo     seq"), "This probe sees 423, but no attack follows.")


def test_the_distances_are_those_at_which_an_enemy_covers_a_probe():
    check = checked(
        SOUND.replace("QI      equ     110", "QI      equ     30").replace("QC      equ     14", "QC equ 9")
    )
    seen = set()
    for probe in check.probes:
        covering = {each for each in range(100, 7901) if each <= probe.address < each + 100}
        assert (set(probe.distances), probe.new_distances) == (covering, len(covering - seen))
        seen |= covering
    assert f"at {len(seen):,} of 7,801 distances" in report.coverage(check)
    assert report.coverage(check).endswith("2 of them see nothing new.")


@pytest.mark.parametrize("name", bundled_paths())
def test_a_bundled_warrior_has_no_findings(name):
    rules = Rules.preset(PRESETS.get(name.partition("-")[0], "94"))
    assert check_warrior(assemble_file(name, rules), rules).findings == ()


def test_a_dwarf_with_a_bad_step_dies_of_its_own_bomb():
    check = checked("add #3, 3\nmov 2, @2\njmp -2\ndat #0, #0")
    (finding,), (damage,) = check.findings, check.self_damage
    assert (
        finding.message
        == "Alone, the warrior dies in cycle 7,999: this line overwrites itself in cycle 7,996."
    )
    assert (finding.line, damage.by_line, damage.line, damage.count, damage.first_cycle) == (2, 2, 2, 1, 7996)
    debugger = check.debug(check.death)
    assert debugger.outcome is None
    debugger.step()
    assert debugger.outcome == "dead"


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        ("nop 0\njmp 50", 2, "in cycle 2: its last process goes from this line to empty core, at 51."),
        (
            "nop 0\ndat 1, 1",
            1,
            "in cycle 1: its last process goes from this line to the DAT of line 2, at 1.",
        ),
        ("nop 0\ndiv #0, 5", 2, "in cycle 1: this line divides by zero."),
        ("dat 0, 0\njmp 0", 1, "in cycle 0: it starts on a DAT."),
    ],
)
def test_other_deaths(source, line, cause):
    assert messages(source) == [(line, f"Alone, the warrior dies {cause}")]


def test_a_stone_that_stops_itself_early_while_an_imp_lives_on():
    ((line, message),) = messages("spl imp\ntop add #400, b\nmov b, @b\njmp top\nb dat #0, #-1\nimp mov 0, 1")
    assert (line, message) == (
        3,
        "The stone does no more work after cycle 117: this line overwrites line 4 in cycle 117.",
    )


def test_rings_are_listed_and_a_launch_that_forms_none_is_a_finding():
    source = bundled_paths()["impring"].read_text()
    assert [(each.name, each.count, each.processes) for each in checked(source).rings] == [
        ("3-point imp ring", 1, 3)
    ]
    line = line_of(source, "imp     mov")
    late = messages(source.replace("jmp     imp + 2 * STEP", "jmp     imp + 2 * STEP + 1"))
    assert (
        line,
        "This imp forms no ring: it needs 3 processes, 2667 cells apart, that run in that order.",
    ) in late
    (_, message), _ = messages(source.replace("((CORESIZE + 1) / 3)", "2666"))
    assert message.endswith("steps of 2666 comes to the next cell (3 steps of 2667 would).")


def test_a_case_in_a_later_round_brings_its_pspace():
    assert messages(FLIPPER) == []
    check = checked(FLIPPER.replace("jmp     clr", "jmp     clr-3"))
    debugger = check.debug(check.death)
    assert debugger.pspace(0, 0, 1) == [0]
    debugger.step()
    assert debugger.outcome == "dead"


def test_a_long_round_in_a_huge_core_is_bounded_and_says_so():
    check = checked("mov 0, 1", Rules(4_000_000, max_cycles=10**9))
    assert "the 500,000 cycles checked, of 1,000,000,000" in report.fate(check)


def test_a_very_long_quickscan_is_tried_in_part_and_says_so():
    scan = "i for 300\nseq 1000+i*20, 1010+i*20\njmp stop\nrof\nstop jmp 0"
    check = checked(scan, Rules(max_length=700))
    assert report.coverage(check).startswith("Its first 400 probes (of 600) see")
    assert len(check.anatomy.parts[0].instructions) >= 600


@pytest.mark.parametrize("seed", range(4))
def test_any_program_gets_parts_and_a_true_cycle_of_death(seed):
    random, rules = Random(seed), Rules(80, max_cycles=400, max_length=12)
    opcodes = [*list(Opcode)[: Opcode.XCH], *[Opcode.MOV, Opcode.SPL] * 6]

    def operand():
        return random.choice([*Mode, Mode.DIRECT]), random.choice(
            [random.randint(-3, 3), random.randrange(80)]
        ) % 80

    for length in [*range(13)] * 3:
        code = [
            Instruction(
                random.choice(opcodes), random.choice([*Modifier, Modifier.I]), *operand(), *operand()
            )
            for _ in range(length)
        ]
        check = check_warrior(Warrior("", "", 0, tuple(code)), rules)
        assert sorted(each for part in check.anatomy.parts for each in part.instructions) == [*range(length)]
        if check.death:
            debugger = check.debug(check.death)
            assert debugger.outcome is None
            debugger.step()
            assert debugger.outcome == "dead"


def test_a_step_of_half_the_core_scrambles_the_copy():
    assert messages(SOUND.replace("2365", "4000")) == [
        (line_of(SOUND, "silk    spl"), "With a step of 4000, half the core, the copy is scrambled.")
    ]


def test_the_faulty_probes_of_a_for_share_one_warning():
    check = checked("i for 4\nseq 1000*i, 1000*i+200\njmp hit\nrof\njmp 0\nhit mov 2, 6000\njmp 0\ndat 1, 1")
    ((warning, finding),) = check.warnings().items()
    assert (len(check.findings), finding) == (8, check.findings[0])
    assert warning.message == (
        "This probe sees 1000, but the attack lands on 6009. "
        "This line also fails for 1200, 2002, 2202, 3004, 3204, 4006 and 4206."
    )


@pytest.mark.parametrize(("openings", "is_cut"), [(6, False), (7, True)])
def test_it_says_when_a_switcher_has_more_openings_than_were_tried(openings, is_cut):
    brain = f"ldp.a #1, go\nadd.a #1, go\nmod.a #{openings}, go\nstp.ab go, #1\nadd.a #1, go\ngo jmp 0\n"
    check = checked(brain + "jmp 0\n" * openings)
    assert (
        ("more openings" in report.fate(check)) == report.check_json(check)["has_untried_openings"] == is_cut
    )
