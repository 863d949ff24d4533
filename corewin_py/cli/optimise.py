"""`corewin optimise`."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter
from pathlib import Path

from corewin_py.base.files import replace_file
from corewin_py.base.tables import Column, json_object
from corewin_py.base.wording import counted, quoted
from corewin_py.cli.options import Parser, print_diagnostics, whole_number
from corewin_py.cli.playing import PlayingCommand, add_playing_options, print_report
from corewin_py.redcode.files import read_source
from corewin_py.redcode.tunable.tune import set_values
from corewin_py.tournament.export import settings_fields
from corewin_py.tuning.optimiser.journal import read_heading
from corewin_py.tuning.optimiser.problem import Budget, Problem
from corewin_py.tuning.optimiser.run import Optimiser
from corewin_py.tuning.optimiser.verdict import OPPONENT_COLUMNS, Verdict

JSON_VERSION = 1


def run(argv: Sequence[str]) -> int:
    return PlayingCommand(_parser(), argv).run(_optimise)


def _parser() -> Parser:
    parser = Parser(
        prog="corewin optimise",
        usage="%(prog)s [options] WARRIOR",
        description="Search for better values of the EQUs that have a ;tune comment, such as "
        "'STEP equ 20 ;tune 4..100'. The best values and the original are then scored on fresh placements. "
        "Ctrl-C ends the search early and scores the best so far.",
    )
    add = parser.add_argument
    add("warrior", type=Path, metavar="WARRIOR", help="a file or a bundled warrior")
    add(
        "--tune",
        action="append",
        default=[],
        metavar="NAME=RANGE",
        help="also tune this EQU, over 4..100, '4..100 by 4', 2667,1143 or, with only NAME, any number",
    )
    limit = parser.add_mutually_exclusive_group().add_argument
    limit("--budget", type=whole_number(1), metavar="ROUNDS", help="rounds to search (100000; more if short)")
    limit("--time", type=_seconds, metavar="SECONDS", help="time to search")
    add("--final-rounds", type=whole_number(2), metavar="N", help="rounds an opponent in the final scoring")
    add("-o", "--output", type=Path, metavar="FILE", help="write the source here, with the values found")
    add("--journal", type=Path, metavar="FILE", help="keep the search here, and resume from it")
    add_playing_options(parser, rounds=False)
    return parser


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) < 1e9:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{quoted(text)} is not a number of seconds above 0")


def _optimise(command: PlayingCommand) -> int:
    options = command.options
    problem = _problem(command)
    source = read_source(problem.challenge.entrants[0].path)
    if options.output and (options.output.is_dir() or not options.output.parent.is_dir()):
        command.parser.error(f"--output {options.output} is not a file in a folder that exists")
    optimiser = Optimiser(problem, options.journal)
    verdict = _run(command, optimiser)
    _report(command, optimiser, verdict)
    if options.output:
        text = set_values(source.text, problem.rules, problem.named(verdict.values))
        try:
            replace_file(options.output, source.encode(text))
        except OSError as error:
            return command.fail(f"{options.output} cannot be written: {error.strerror or error}")
    if optimiser.stopped:
        command.say("the search was stopped early" + "; the same command resumes it" * bool(options.journal))
        raise KeyboardInterrupt
    return 0


def _problem(command: PlayingCommand) -> Problem:
    options = command.options
    if options.seed is None and options.journal and (heading := read_heading(options.journal)):
        options.seed = heading.seed
    challenge = command.against_opponents(options.warrior)
    original = challenge.entrants[0].warrior
    print_diagnostics(original.warnings, original.path)  # An ;assert above its EQU has no effect, for one.
    limited = options.budget or options.time
    budget = Budget(options.budget, options.time) if limited else Budget.default(command.rules)
    return Problem(challenge, budget, options.tune, options.final_rounds)


def _run(command: PlayingCommand, optimiser: Optimiser) -> Verdict:
    def on_ctrl_c() -> None:
        if optimiser.searching:
            optimiser.stop()
        else:
            executor.control.cancel()

    with command.executor(on_ctrl_c=on_ctrl_c, played=optimiser.progress().played) as executor:
        return optimiser.run(executor)


def _report(command: PlayingCommand, optimiser: Optimiser, verdict: Verdict) -> None:
    problem, progress, total = optimiser.problem, optimiser.progress(), verdict.total
    values = problem.named(verdict.values)
    results: dict[str, float] = {
        "score": total.score.value,
        "margin": total.score.margin,
        "baseline": total.baseline.value,
        "baseline_margin": total.baseline.margin,
        "gain": total.gain.value,
        "gain_margin": total.gain.margin,
        "improved": verdict.improved,
        "rounds_played": progress.played,
    }
    if command.options.format == "csv":
        # One row, so that the output of many runs can be joined.
        cells = [*values.items(), *results.items()]
        columns = [Column[list[float]](key, key, "", itemgetter(at)) for at, (key, _) in enumerate(cells)]
        print_report("csv", (), columns, [[value for _, value in cells]], {})
        return
    width = max(map(len, values))
    sentences = [
        f"{problem.original.name} against {counted(len(problem.opponents), 'opponent')}, "
        f"{problem.rules.preset_name or 'custom'} rules, seed {problem.seed}",
        optimiser.summary(),
        "",
        *(f"{each.name:{width}} equ {values[each.name]:<8} (was {each.text})" for each in problem.constants),
        "",
        f"{verdict.summary()}, {verdict.basis()}.",
        verdict.advice(),
    ]
    final = problem.final_matches(problem.original, 0)[0]
    challenge = replace(problem.challenge, rounds=final.rounds, permute=final.permute)
    fields = {
        "version": JSON_VERSION,
        "values": values,
        **results,
        "advice": verdict.advice(),
        "exact": problem.exact_final,
        "complete": not optimiser.stopped,
        "candidates": optimiser.state.tried,
        "candidates_skipped": optimiser.state.skipped,
        **settings_fields(challenge, command.skipped),
        "opponents": (json_object(OPPONENT_COLUMNS, each) for each in verdict.opponents),
    }
    print_report(command.options.format, sentences, OPPONENT_COLUMNS, verdict.opponents, fields)
