import json
import shutil
from pathlib import Path

import pytest

from corewin_py.cli import COMMANDS

SAMPLES = Path(__file__).parent.parent / "redcode" / "collections"


@pytest.fixture(autouse=True)
def samples(tmp_path):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    (tmp_path / "tiny.opt").write_text("-s 800 ;size\n-l 20\n-bko -f -r 6\n")


def test_an_archive_gives_the_scores_of_its_folder(corewin):
    outputs = []
    for name in (
        "suite",
        shutil.make_archive("hill", "zip", "suite"),
        shutil.make_archive("hill", "gztar", "suite"),
    ):
        outcome = corewin("tournament challenge dwarf -r 10 --seed 1 --details", name)
        assert outcome.status == 0 and "Walker" in outcome.out
        outputs.append(outcome.out)
    assert len(set(outputs)) == 1


def test_what_is_left_out_is_said(corewin):
    Path("suite/own.red").write_text("jmp 0")
    assert "leaves out 3 subfolders" in corewin("tournament challenge dwarf suite -r 2").err


def test_a_text_with_several_warriors_gives_opponents_but_not_the_warrior_to_analyse(corewin):
    outcome = corewin("tournament round-robin newsletter.txt -r 2 --format csv")
    assert outcome.status == 0 and len(outcome.out.splitlines()) == 4
    assert "Pebble-line10.red" in corewin("analyse newsletter.txt").err
    assert "Broom by CoreWin-py scores" in corewin("mars -b newsletter.txt/Broom-line22.red imp").out


def test_a_hills_option_file_sets_the_rules_and_rounds_and_later_options_win(corewin):
    def played(options):
        outcome = corewin(f"tournament round-robin imp dwarf --seed 1 --format json {options}")
        return json.loads(outcome.out)

    assert played("-l 5 -@ tiny.opt -c 900") == played("-s 800 -l 20 -r 6 -c 900")
    assert corewin("steps -@tiny.opt") == corewin("steps -s 800") != corewin("steps")


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_every_command_that_takes_rules_takes_option_files(corewin, command):
    if "--preset" in corewin(f"{command} --help").out:
        outcome = corewin(f"{command} -@ absent.opt")
        assert outcome.status == 2 and "cannot read the option file absent.opt" in outcome.err
