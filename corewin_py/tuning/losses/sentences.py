"""An analysis in a few plain sentences."""

from collections.abc import Iterator
from typing import NamedTuple

from corewin_py.base.wording import counted
from corewin_py.matches.counts import Outcome
from corewin_py.tuning.losses.analysis import Analysis
from corewin_py.tuning.losses.causes import PLURALS, Cause, Grouping, causes
from corewin_py.tuning.losses.groups import Example
from corewin_py.tuning.losses.lines import line_name

# A cause other than the commonest is mentioned only from this percentage on, and so are ties.
_NOTABLE_SHARE = 10
_KINDS_NAMED = 3
_PREPOSITIONS = {Outcome.LOSS: "to", Outcome.TIE: "with", Outcome.WIN: "over"}
_FIELD_KINDS = {"decrement": "a decrement", "increment": "an increment", "fields": "a change of fields"}


class Sentence(NamedTuple):
    """A finding, and a round that shows it."""

    text: str
    example: Example | None = None


def percent(part: float, whole: float = 100) -> str:
    """A whole percentage that says 0% and 100% only when they are exact."""
    text = f"{part / whole:.0%}"
    if 0 < part < whole:
        return {"0%": "<1%", "100%": ">99%"}.get(text, text)
    return text


def headline(analysis: Analysis) -> str:
    wins, ties, losses = analysis.total.counts
    return f"Score {analysis.score(analysis.total.counts):.1f}: {wins:,} won, {ties:,} tied, {losses:,} lost."


def findings(analysis: Analysis) -> list[Sentence]:
    """The main causes and kinds of losses, the worst opponent, and the main cause of ties and of wins."""
    total = analysis.total
    sentences = [*_main_causes(analysis, Outcome.LOSS, 2)] or [Sentence("You lost no round.")]
    if len(by_kind := causes(analysis, Outcome.LOSS, Grouping.KIND)) > 1:
        sentences.append(_kinds_of_loss(by_kind))
    if total.counts[Outcome.LOSS] and len(analysis.tallies) > 1:
        sentences.append(_worst_opponent(analysis))
    if 100 * total.counts[Outcome.TIE] >= _NOTABLE_SHARE * total.rounds:
        sentences += _main_causes(analysis, Outcome.TIE, 1)
    return [*sentences, *_main_causes(analysis, Outcome.WIN, 1)]


def _main_causes(analysis: Analysis, outcome: Outcome, count: int) -> Iterator[Sentence]:
    """The commonest causes. Where the loser had no wound that often, it is said as well."""
    for rank, cause in enumerate(causes(analysis, outcome, Grouping.LINE_AND_KIND)):
        if cause.group.kinds:
            count -= 1
        if rank == 0 or (cause.share >= _NOTABLE_SHARE and (count >= 0 or not cause.group.kinds)):
            yield Sentence(f"{_share(cause)}: {_describe(cause)}.", cause.example)


def _share(cause: Cause) -> str:
    """`62% of your losses to Iron Gate`, or in a field `14% of your losses, to 8 opponents`."""
    analysis, opponents = cause.analysis, cause.group.values("opponent")
    whom = analysis.name(opponents[0]) if len(opponents) == 1 else f"{len(opponents):,} opponents"
    link = "" if len(analysis.tallies) == 1 else ", all" if len(opponents) == 1 else ","
    rounds = f"your {PLURALS[cause.outcome]}{link} {_PREPOSITIONS[cause.outcome]} {whom}"
    return f"{percent(cause.share)} of {rounds}"


def _kinds_of_loss(by_kind: list[Cause]) -> Sentence:
    wounds = [f"{percent(cause.share)} {cause.kind_text}" for cause in by_kind if cause.group.kinds]
    text = f"Your losses by kind of wound: {', '.join(wounds[:_KINDS_NAMED])}."
    if own := next((cause for cause in by_kind if not cause.group.kinds), None):
        return Sentence(f"{text} Self-inflicted: {percent(own.share)}.", own.example)
    return Sentence(text)


def _worst_opponent(analysis: Analysis) -> Sentence:
    """The opponent that won most, and how, unless the first sentence is about just that."""
    opponent = analysis.ended(Outcome.LOSS).values("opponent")[0]
    theirs = analysis.against(opponent)
    cause, lost = causes(theirs, Outcome.LOSS, Grouping.LINE_AND_KIND)[0], theirs.total.counts[Outcome.LOSS]
    text = f"You lose most to {analysis.name(opponent)}, {lost:,} of {counted(theirs.total.rounds, 'round')}."
    if causes(analysis, Outcome.LOSS, Grouping.LINE_AND_KIND)[0].group.values("opponent") != [opponent]:
        text += f" {percent(cause.share)} of those: {_describe(cause)}."
    return Sentence(text, cause.example)


def _describe(cause: Cause) -> str:
    when, line = f"around cycle {_rounded(cause.median_cycle)}", cause.example.my_line
    if not cause.group.kinds:
        return {
            Outcome.LOSS: f"self-inflicted, with no wound from the enemy; you die {when}",
            Outcome.TIE: "you have no wound, but do not finish the enemy off",
            Outcome.WIN: f"the enemy kills itself, {when}",
        }[cause.outcome]
    where = line_name(cause.analysis.warrior, line) if line else "code that is not your own"
    kind = _with_article(cause.group.kinds[0])
    if cause.outcome is Outcome.WIN:
        return f"{where} hits the enemy with {kind}, {when}"
    return f"{kind} on {where}, {when}"


def _with_article(kind: str) -> str:
    return _FIELD_KINDS.get(kind) or f"{'an' if kind == 'ADD' else 'a'} {kind}"


def _rounded(cycle: float) -> str:
    """A cycle as text, to two significant digits."""
    return f"{float(f'{cycle:.2g}'):,.0f}"
