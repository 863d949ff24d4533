"""Small problems for the optimiser's tests."""

from corewin_py import Rules, play
from corewin_py.matches.control import Control
from corewin_py.matches.executor import Threads
from corewin_py.tournament.plan import Plan, make_tournament
from corewin_py.tournament.schedule import Kind
from corewin_py.tuning.optimiser.edits.screening import editable_instructions
from corewin_py.tuning.optimiser.problem import Budget, Problem
from corewin_py.tuning.optimiser.run import Optimiser

NANO = Rules.preset("nano")
# Too many placements to play them all, and yet quick.
SAMPLED = Rules(core_size=1600, max_cycles=1500, max_processes=64, max_length=10)

# With these values it soon bombs itself.
BOMBER = """;name Bomber
STEP    equ     1       ;tune 1..40
FIRST   equ     0       ;tune 0..39
aim     add.ab  #STEP, bomb
        mov.i   bomb, @bomb
        jmp     aim, <-9
bomb    dat     #0, #FIRST-8
"""
# Its MOV should be a MOV.I: as it is, the bombs change only numbers.
SPOILT = """;name Spoilt
STEP    equ     28
aim     add.ab  #STEP, bomb     ; move on
        mov.a   bomb, @bomb     ; throw
        jmp     aim
bomb    dat     #0, #0
        for     4
        spl     #1, 1
        rof
"""
OPPONENTS = {
    "dwarf.red": ";name Dwarf\nadd #4, 3\nmov 2, @2\njmp -2\ndat #0, #0\n",
    "sweep.red": ";name Sweep\nmov 2, <-1\njmp -1\ndat 0, 0\n",
}


def write_files(folder, source=BOMBER, opponents=OPPONENTS):
    """The warrior's file, and the folder of its opponents."""
    (folder / "field").mkdir(exist_ok=True)
    for name, text in opponents.items():
        (folder / "field" / name).write_text(text)
    (folder / "mine.red").write_text(source)
    return folder / "mine.red", folder / "field"


def make_problem(
    folder,
    source=BOMBER,
    rules=SAMPLED,
    budget=6000,
    seed=1,
    tune=(),
    opponents=OPPONENTS,
    final_rounds=300,
    edits=False,
):
    mine, field = write_files(folder, source, opponents)
    challenge = make_tournament(Plan(Kind.CHALLENGE, (mine,), (field,), rules, seed=seed), print)
    edits = editable_instructions(challenge.entrants[0].warrior, rules) if edits else None
    budget = budget if isinstance(budget, Budget) else Budget(budget)
    return Problem(challenge, budget, tune, final_rounds, edits)


def optimise(problem, threads=1, journal=None, on_progress=lambda optimiser, progress: None):
    """The optimiser after its run, and its verdict."""
    optimiser = Optimiser(problem, journal)
    with Threads(
        Control(lambda progress: on_progress(optimiser, progress)), problem.rules, threads
    ) as executor:
        return optimiser, optimiser.run(executor)


def independent_score(problem, warrior, rounds, **placement):
    matches = [
        play([warrior, each.warrior], problem.rules, rounds, **placement) for each in problem.opponents
    ]
    return 100 * sum(match.scores[0] for match in matches) / rounds / len(matches)
