"""An analysis in a few plain sentences."""

from collections.abc import Iterator
from typing import NamedTuple

from corewin_py.anatomy.endings import How, State
from corewin_py.anatomy.model import Family
from corewin_py.base.wording import counted, percent
from corewin_py.matches.counts import Outcome
from corewin_py.tuning.losses import splits
from corewin_py.tuning.losses.analysis import Analysis
from corewin_py.tuning.losses.causes import PLURALS, Cause, causes
from corewin_py.tuning.losses.groups import Example
from corewin_py.tuning.losses.lines import line_name

# A cause other than the commonest is mentioned only from this percentage on, and so are ties.
_NOTABLE_SHARE = 10
_LOSSES_NAMED = 4
_PREPOSITIONS = {Outcome.LOSS: "to", Outcome.TIE: "with", Outcome.WIN: "over"}


class Sentence(NamedTuple):
    """A finding, and a round that shows it."""

    text: str
    example: Example | None = None


def headline(analysis: Analysis) -> str:
    wins, ties, losses = analysis.total.counts
    return f"Score {analysis.score(analysis.total.counts):.1f}: {wins:,} won, {ties:,} tied, {losses:,} lost."


def findings(analysis: Analysis) -> list[Sentence]:
    """The main causes of losses, ties and wins, then the score by family and by a switcher's strategy."""
    total = analysis.total
    sentences = [*_main_causes(analysis, Outcome.LOSS, _LOSSES_NAMED)] or [Sentence("You lost no round.")]
    if 100 * total.counts[Outcome.TIE] >= _NOTABLE_SHARE * total.rounds:
        sentences += _main_causes(analysis, Outcome.TIE, 1)
    sentences += _main_causes(analysis, Outcome.WIN, 1)
    if total.counts[Outcome.LOSS] and len(analysis.tallies) > 1:
        sentences.append(_worst_opponent(analysis))
    if len(families := splits.by_family(analysis).rows) > 1:
        scores = ", ".join(f"{row.name} {row.score:.0f}" for row in families)
        sentences.append(Sentence(f"Your score by family: {scores}."))
    if analysis.anatomy.family is Family.SWITCHER:
        sentences.append(Sentence(splits.by_part(analysis).summary))
    return sentences


def _main_causes(analysis: Analysis, outcome: Outcome, count: int) -> Iterator[Sentence]:
    for rank, cause in enumerate(causes(analysis, outcome)[:count]):
        if rank == 0 or cause.share >= _NOTABLE_SHARE:
            yield Sentence(f"{_share(cause)}: {_describe(cause)}.", cause.example)


def _share(cause: Cause) -> str:
    """`62% of your losses to Iron Gate`, or in a field `14% of your losses, to 8 opponents`."""
    analysis, opponents = cause.analysis, cause.group.values("opponent")
    whom = analysis.name(opponents[0]) if len(opponents) == 1 else f"{len(opponents):,} opponents"
    link = "" if len(analysis.tallies) == 1 else ", all" if len(opponents) == 1 else ","
    rounds = f"your {PLURALS[cause.outcome]}{link} {_PREPOSITIONS[cause.outcome]} {whom}"
    return f"{percent(cause.share)} of {rounds}"


def _worst_opponent(analysis: Analysis) -> Sentence:
    """The opponent that won most, and how."""
    opponent = analysis.ended(Outcome.LOSS).values("opponent")[0]
    theirs = analysis.against(opponent)
    cause, lost = causes(theirs, Outcome.LOSS)[0], theirs.total.counts[Outcome.LOSS]
    text = f"You lose most to {analysis.name(opponent)}, {lost:,} of {counted(theirs.total.rounds, 'round')}"
    return Sentence(f"{text}: {percent(cause.share)} {cause.text}.", cause.example)


def _describe(cause: Cause) -> str:
    when = f"around cycle {_rounded(cause.median_cycle)}"
    if cause.outcome is Outcome.TIE:
        return _deadlock(cause, when)
    boot = "your" if cause.outcome is Outcome.LOSS else "its"
    return f"{cause.text} {when}" + (
        f", before {boot} boot is over" if cause.in_opening else _fatal_line(cause)
    )


def _fatal_line(cause: Cause) -> str:
    """The line on which most of these losses died. A stun has none: a carpet leads to its last line."""
    if cause.outcome is not Outcome.LOSS or cause.how is not How.KILLED:
        return ""
    wounds = cause.group.split("my_line", "kind")[0]
    line = wounds.values("my_line")[0]
    if not line or wounds.kinds != ["DAT"] or 2 * wounds.rounds <= cause.group.rounds:
        return ""
    return f", mostly by a DAT on {line_name(cause.analysis.warrior, line)}"


def _deadlock(cause: Cause, when: str) -> str:
    """Why neither side of a tie could finish."""
    match cause.states:
        case State.WORKING, State.WORKING:
            return "both sides keep working, and neither can stop the other"
        case State.ONLY_IMPS, State.WORKING:
            return f"only your imps are left from {when}, and the enemy cannot kill them"
        case State.WORKING, State.ONLY_IMPS:
            return f"the enemy is down to its imps from {when}, and you cannot kill them"
        case State.WORKING, State.DISABLED:
            how = f"your {cause.by_part} disables the enemy" if cause.by_part else "the enemy stops working"
            return f"{how} {when}, but you never finish it off"
        case State.DISABLED, State.WORKING:
            how = f"the enemy's {cause.by_part} disables you" if cause.by_part else "you stop working"
            return f"{how} {when}, but it never finishes you off"
    return f"neither side has enough left to kill ({cause.text})"


def _rounded(cycle: float) -> str:
    """A cycle as text, to two significant digits."""
    return f"{float(f'{cycle:.2g}'):,.0f}"
