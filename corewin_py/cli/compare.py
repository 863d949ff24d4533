"""`corewin compare`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from corewin_py.base.tables import json_object, table_lines
from corewin_py.base.wording import counted
from corewin_py.cli.families import finding_families
from corewin_py.cli.options import Parser
from corewin_py.cli.playing import PlayingCommand, add_playing_options, print_report
from corewin_py.tournament.export import describe_settings, settings_fields
from corewin_py.tournament.families import Families
from corewin_py.tournament.results import Results
from corewin_py.tournament.runner import play_tournament
from corewin_py.tournament.schedule import Kind, Tournament
from corewin_py.tuning.comparison import FAMILY_COLUMNS, Comparison, compare, matchup_columns, verdict

JSON_VERSION = 1


def run(argv: Sequence[str]) -> int:
    parser = Parser(
        prog="corewin compare",
        usage="%(prog)s [options] OLD NEW",
        description="Play two versions of a warrior against the same opponents at the same placements, "
        "and say whether the new one is really better.",
    )
    parser.add_argument(
        "old", type=Path, metavar="OLD", help="the earlier version: a file or a bundled warrior"
    )
    parser.add_argument("new", type=Path, metavar="NEW", help="the later version")
    add_playing_options(parser)
    return PlayingCommand(parser, argv).run(_compare)


def _compare(command: PlayingCommand) -> int:
    tournament = command.against_opponents(command.options.old, command.options.new)
    old, new, *opponents = tournament.entrants
    # Each plays a challenge, as in the window, so that the store keeps both versions with their scores.
    challenges = [
        replace(tournament, kind=Kind.CHALLENGE, entrants=(version, *opponents), candidates=1, challenger=0)
        for version in (old, new)
    ]
    with finding_families(challenges[1].lineup) as (families, wait_for_families):
        with command.executor() as executor:
            for results in map(Results, challenges):
                play_tournament(results, executor)
                command.store.finish(results)
                executor.control.check()
            comparison = compare(old.warrior, new.warrior, challenges[1], 0, executor, command.store)
        wait_for_families()
    _print(command, tournament, comparison, families)
    return 0


def _print(
    command: PlayingCommand, tournament: Tournament, comparison: Comparison, families: Families
) -> None:
    old, new = tournament.entrants[:2]
    opponents = counted(len(comparison.matchups), "opponent")
    title = f"From {old.name} to {new.name} against {opponents}, {describe_settings(tournament)}"
    rows = sorted(comparison.matchups, key=lambda each: each.change.value)
    style, by_family = command.options.format, comparison.against_families(families)
    columns = matchup_columns(families, family_last=style != "table")
    fields = {
        "version": JSON_VERSION,
        **settings_fields(tournament, command.skipped),
        "old_file": str(old.path),
        "new_file": str(new.path),
        "old": comparison.old_score,
        "new": comparison.new_score,
        "difference": comparison.change.value,
        "margin": comparison.change.margin,
        "verdict": verdict(comparison.change),
        "opponents": (json_object(columns, row) | {"matches": len(row.old)} for row in rows),
        "families": (json_object(FAMILY_COLUMNS, row) for row in by_family),
    }
    print_report(style, [title, *comparison.sentences()], columns, rows, fields)
    if style == "table" and len(by_family) > 1:
        sys.stdout.writelines(["\n", *table_lines(FAMILY_COLUMNS, by_family)])
