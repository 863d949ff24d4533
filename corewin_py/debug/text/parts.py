"""A warrior's round by parts, in sentences: how it ended, and what became of each part."""

from collections.abc import Iterator

from corewin_py.anatomy.endings import How, State
from corewin_py.anatomy.model import PartKind
from corewin_py.base.wording import counted, listed
from corewin_py.debug.story import Culprit, Fate, PartFate, StoryEvent
from corewin_py.debug.text.phrases import Phrases
from corewin_py.debug.text.story import wound_action
from corewin_py.mars.statistics import Wound


class PartsNarrator:
    """Tells one warrior's fate."""

    def __init__(self, phrases: Phrases, fate: Fate) -> None:
        self._phrases, self._fate, self._name = phrases, fate, phrases.warrior(fate.warrior)

    # Headlines

    def defeat(self, death_cycle: int) -> str:
        """For a death that an enemy part is to blame for."""
        ending, culprit = self._fate.ending, self._fate.culprit
        if culprit and not (culprit.part.kind.fights or ending.in_opening or self._fate.injury):
            # What the opening blow left ran on, and came to grief by itself.
            return f"{self._name} was crippled by {self._whose(culprit)}, and died in cycle {death_cycle:,}."
        beaten = f"{self._name} was {ending.how} by {self._whose(self._fate.culprit)}"
        early = ", before its boot was over" if ending.in_opening else ""
        if self._fate.striker:
            return f"{self._name} was {self._jointly(ending.how, early)}, and died in cycle {death_cycle:,}."
        if ending.cycle == death_cycle:
            return f"{beaten} in cycle {death_cycle:,}{early}."
        if ending.how is How.KILLED:
            return f"{beaten} between cycles {ending.cycle:,} and {death_cycle:,}{early}."
        return f"{beaten} in cycle {ending.cycle:,}{early}, and died in cycle {death_cycle:,}."

    def so_far(self, wound: Wound | None) -> str:
        """For a living warrior in a round that is not over. `wound` is its decisive one."""
        fate, alive = self._fate, f"{self._name} is alive"
        if fate.cost and fate.address is not None:
            how = "being killed" if fate.how is How.KILLED else fate.how
            if fate.striker:
                return f"{alive}, but {self._jointly(how)}."
            return f"{alive}, but {how} by {self._whose(fate.culprit)} since cycle {fate.ending.cycle:,}."
        if fate.cost:
            return f"{alive}, and has lost {counted(fate.cost, 'turn')} to {self._whose(fate.culprit)}."
        if wound is None:
            return f"{alive}, with no wound."
        return f"{alive}, wounded by {self._phrases.warrior(wound.by)} in cycle {wound.cycle:,}."

    def win(self, loser: "PartsNarrator | None", death_cycle: int | None) -> str:
        """For the winner. In a duel, it says how the `loser` was beaten."""
        if loser is None or death_cycle is None or not loser._fate.cost:
            return f"{self._name} won the round."
        return f"{self._name} won: {loser.defeat(death_cycle)}"

    def tie(self, rival: "PartsNarrator | None") -> str:
        """The state that the warrior was left in and, with one `rival` left, why neither could finish."""
        if rival is None:
            return f"{'A tie' if len(self._phrases.status.warriors) > 1 else 'Survived'}: {self._state()}."
        return f"A tie: {self._state()}, and {rival._state()}. {self._deadlock(rival)}."

    # Events

    def events(self) -> Iterator[StoryEvent]:
        """When the ending took effect, a quickscan's attack, and each part that started."""
        fate = self._fate
        if fate.cost and fate.address is not None:
            yield self._effect()
        if fate.attack:
            text = f"Its quickscan found something, and threw its first bomb in cycle {fate.attack.cycle:,}."
            yield StoryEvent("part", "Quickscan", "attacked", text, *fate.attack)
        yield from (self._part(each) for each in fate.parts if each.start)

    def notes(self) -> list[str]:
        idle = [each.part.name for each in self._fate.parts if not each.start]
        return [f"Not started: its {listed(idle)}."] if idle else []

    def _effect(self) -> StoryEvent:
        fate, ending, culprit = self._fate, self._fate.ending, self._whose(self._fate.culprit)
        span = "" if ending.state is None else " in the last eighth of the round"
        text = (
            f"From cycle {ending.cycle:,} on, less than half of its turns ran its own intact code. "
            f"{culprit} cost it {fate.cost:,} of its {counted(fate.turns, 'turn')}{span}."
        )
        lines = (fate.injury.line, fate.injury.by_line) if fate.injury else (None, None)
        summary = f"{fate.how} by {self._whose(fate.culprit, brief=True)}"
        if fate.striker:
            text += f" The wound that it ran in that cycle was from {self._whose(fate.striker)}."
            summary = f"hurt by {self._whose(fate.striker, brief=True)}"
        return StoryEvent(
            "effect", "Took effect", summary, text, ending.step, ending.cycle, *lines, fate.address
        )

    def _part(self, fate: PartFate) -> StoryEvent:
        assert fate.start and fate.end
        name, title = fate.part.name, fate.part.name.capitalize()
        if fate.is_running:
            text = f"Its {name} started in cycle {fate.start.cycle:,}, and is still running."
            return StoryEvent("part", title, "started, still running", text, *fate.start)
        text = f"Its {name} worked from cycle {fate.start.cycle:,} to cycle {fate.end.cycle:,}."
        if fate.stopper is None:
            return StoryEvent("part", title, "last worked", text, *fate.end)
        wound, line, by_line = fate.stopper.wound, fate.stopper.line, fate.stopper.by_line
        who = self._whose(fate.culprit) if fate.culprit else self._phrases.warrior(wound.by)
        target = f"its line {line.line}" if line else f"cell {self._phrases.address(wound.address)}"
        text += f" It ran into a wound: {who} {wound_action(wound)} {target} in cycle {wound.cycle:,}."
        summary = f"stopped by {self._whose(fate.culprit, brief=True) if fate.culprit else who}"
        return StoryEvent("part", title, summary, text, *fate.end[:2], line, by_line, wound.used_address)

    # Parts of sentences

    def _state(self) -> str:
        fate, ending = self._fate, self._fate.ending
        if ending.state is State.WORKING:
            return (
                f"{self._name}'s {self._left()} kept working"
                if self._left()
                else f"{self._name} kept running"
            )
        if ending.state is State.ONLY_IMPS:
            had_more = any(each.start and each.part.kind is not PartKind.IMP for each in fate.parts)
            return f"{self._name} {'was down to its' if had_more else 'had only'} imps"
        if fate.culprit is None:
            return f"{self._name} did no work after cycle {ending.cycle:,}"
        how = State.DISABLED if fate.how is How.KILLED else fate.how
        if fate.striker:
            return f"{self._name} was {self._jointly(how)}"
        since = "" if fate.address is None else f" from cycle {ending.cycle:,}"
        return f"{self._name} was {how} by {self._whose(fate.culprit)}{since}"

    def _jointly(self, how: str | None, aside: str = "") -> str:
        """For an ending that took effect on one part's wound, though another is to blame."""
        first, culprit = self._whose(self._fate.striker), self._whose(self._fate.culprit)
        return f"{how} by {culprit} ({first} turned the round in cycle {self._fate.ending.cycle:,}{aside})"

    def _deadlock(self, rival: "PartsNarrator") -> str:
        working = [each for each in (self, rival) if each._fate.ending.state is State.WORKING]
        if len(working) != 1:
            return "Neither could stop the other" if working else "Neither had enough left to kill"
        hunter, prey = (self, rival) if working == [self] else (rival, self)
        if prey._fate.ending.state is State.ONLY_IMPS:
            return f"Imps seldom kill, and {hunter._name} could not kill them"
        processes = counted(prey._fate.processes, "process", "processes")
        return f"{hunter._name} did not finish off its {processes}"

    def _left(self) -> str:
        names = [each.part.name for each in self._fate.parts if each.is_running]
        return listed(names) if names else ""

    def _whose(self, culprit: Culprit | None, brief: bool = False) -> str:
        """`Rave's scanner`, or if `brief` and there is only one enemy, `their scanner`."""
        assert culprit
        is_clear = brief and len(self._phrases.status.warriors) == 2
        owner = "their" if is_clear else f"{self._phrases.warrior(culprit.warrior)}'s"
        return f"{owner} {culprit.part.kind}"
