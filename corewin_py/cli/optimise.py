"""`corewin optimise`."""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import itemgetter
from pathlib import Path

from corewin_py.base.tables import Column, json_object, rounded
from corewin_py.base.wording import counted, quoted
from corewin_py.cli.compiling import compile_first
from corewin_py.cli.options import Parser, print_diagnostics, whole_number
from corewin_py.cli.playing import PlayingCommand, add_playing_options, print_report
from corewin_py.cli.tuned_output import TunedOutput
from corewin_py.tournament.export import settings_fields
from corewin_py.tuning.optimiser.edits.screening import SCREENING_JOBS, editable_instructions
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
        "'STEP equ 20 ;tune 4..100', and with --edits for better instructions. The best found and the "
        "original are then scored on fresh placements. "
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
    add("--edits", action="store_true", help="also try other modes, modifiers, opcodes and orders of lines")
    add(
        "--leave-out",
        action="append",
        default=[],
        metavar="WHAT",
        help="with --edits, lines or parts not to edit, such as 12,20-25,quickscan",
    )
    limit = parser.add_mutually_exclusive_group().add_argument
    limit("--budget", type=whole_number(1), metavar="ROUNDS", help="rounds to search (100000; more if short)")
    limit("--time", type=_seconds, metavar="SECONDS", help="time to search")
    add("--final-rounds", type=whole_number(2), metavar="N", help="rounds an opponent in the final scoring")
    add("-o", "--output", type=Path, metavar="FILE", help="write the source here, with what was found")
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
    if options.leave_out and not options.edits:
        command.parser.error("--leave-out needs --edits")
    if options.output and (options.output.is_dir() or not options.output.parent.is_dir()):
        command.parser.error(f"--output {options.output} is not a file in a folder that exists")
    problem = _problem(command)
    path = problem.challenge.entrants[0].path
    try:
        output = options.output and TunedOutput(options.output, path)
    except OSError as error:
        return command.fail(_unwritable(options.output, error))
    optimiser = Optimiser(problem, options.journal)
    optimiser.save()
    if optimiser.journal_error:
        return command.fail(optimiser.journal_error)
    verdict = _run(command, optimiser)
    # The file first, since printing may fail. If the file fails, the report still has the result.
    try:
        warnings, failure = output.write(verdict) if output else [], None
    except OSError as error:
        warnings, failure = [], _unwritable(options.output, error)
    _report(command, optimiser, verdict)
    for warning in filter(None, [*warnings, optimiser.journal_error]):
        command.say(f"warning: {warning}")
    if failure:
        return command.fail(failure)
    if optimiser.stopped:
        rewritten = output and verdict.changes and options.output.resolve() == path.resolve()
        resumes = bool(options.journal) and not rewritten
        command.say("the search was stopped early" + "; the same command resumes it" * resumes)
        raise KeyboardInterrupt
    return 0


def _unwritable(path: Path, error: OSError) -> str:
    return f"{path} cannot be written: {error.strerror or error}"


def _problem(command: PlayingCommand) -> Problem:
    options = command.options
    if options.seed is None and options.journal and (heading := read_heading(options.journal)):
        options.seed = heading.seed
    challenge = command.against_opponents(options.warrior)
    original = challenge.entrants[0].warrior
    print_diagnostics(original.warnings, original.path)  # An ;assert above its EQU has no effect, for one.
    limited = options.budget or options.time
    budget = Budget(options.budget, options.time) if limited else Budget.default(command.rules)
    edits = None
    if options.edits:
        compile_first(command.rules, *SCREENING_JOBS)
        edits = editable_instructions(original, command.rules, options.leave_out)
    return Problem(challenge, budget, options.tune, options.final_rounds, edits)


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
    if verdict.held_back:
        gain = verdict.held_back.gain
        results |= {"held_back_gain": gain.value, "held_back_gain_margin": gain.margin}
    if command.options.format == "csv":
        # One row, so that the output of many runs can be joined.
        edits = "; ".join(f"line {change.line}: {change.summary()}" for change in verdict.changes)
        cells = [*values.items(), *results.items(), *[("edits", edits)] * bool(problem.editable)]
        columns = [Column[list[object]](key, key, "", itemgetter(at)) for at, (key, _) in enumerate(cells)]
        print_report("csv", (), columns, [[value for _, value in cells]], {})
        return
    sentences = [
        f"{problem.original.name} against {counted(len(problem.opponents), 'opponent')}, "
        f"{problem.rules.preset_name or 'custom'} rules, seed {problem.seed}",
        optimiser.summary(),
        "",
        *(_diff(verdict) if problem.editable else _new_values(verdict)),
        f"{verdict.summary()}, {verdict.basis()}.",
        f"{verdict.advice()} {verdict.carry_over()}".rstrip(),
    ]
    final = problem.final_matches(problem.original, 0)[0]
    challenge = replace(problem.challenge, rounds=final.rounds, permute=final.permute)
    fields = {
        "version": JSON_VERSION,
        "values": values,
        **({"edits": _edit_rows(verdict)} if problem.editable else {}),
        **results,
        "advice": verdict.advice(),
        "exact": problem.exact_final,
        "complete": not optimiser.stopped,
        "candidates": optimiser.state.tried,
        "candidates_skipped": optimiser.state.skipped,
        **settings_fields(challenge, command.skipped),
        "opponents": (
            json_object(OPPONENT_COLUMNS, each) | {"held_back": each.held_back} for each in verdict.opponents
        ),
    }
    print_report(command.options.format, sentences, verdict.opponent_columns, verdict.opponents, fields)


def _new_values(verdict: Verdict) -> list[str]:
    values, constants = verdict.problem.named(verdict.values), verdict.problem.constants
    width = max(map(len, values))
    return [*(f"{each.name:{width}} equ {values[each.name]:<8} (was {each.text})" for each in constants), ""]


def _diff(verdict: Verdict) -> Iterator[str]:
    for change in verdict.changes:
        yield f"{verdict.heading(change)}:"
        yield from (f"- {row}" for row in change.old)
        yield from (f"+ {row}" for row in change.new)
        yield ""


def _edit_rows(verdict: Verdict) -> Iterator[dict[str, object]]:
    """A row for each changed line. The two lines of a swap have the same `edit`."""
    for number, change in enumerate(verdict.changes, 1):
        own = verdict.own_gains.get(change)
        gain, margin = (rounded(own.gain.value), rounded(own.gain.margin)) if own else (None, None)
        for line, old, new in change.rows():
            yield {"edit": number, "line": line, "old": old, "new": new, "gain": gain, "gain_margin": margin}
