"""The sets of opponents that the user has named or used lately, which are kept in the settings."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from corewin_py.base.refusal import Refusal
from corewin_py.qt.state.settings import Settings
from corewin_py.redcode.rules import Rules
from corewin_py.tournament.entrants import bundled_folder
from corewin_py.tournament.plan import Plan
from corewin_py.tournament.schedule import Kind

MOST_RECENT = 8
_NAMED, _RECENT = "opponents/named", "opponents/recent"


class OpponentSet(NamedTuple):
    """Files, folders and archives, with the rules to meet them under. A recent set has no name."""

    opponents: tuple[Path, ...]
    rules: Rules
    name: str = ""


class OpponentSets:
    """`named` is in alphabetical order, and `recent` is latest first."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @property
    def named(self) -> list[OpponentSet]:
        return sorted(self._read(_NAMED), key=lambda each: each.name.casefold())

    @property
    def recent(self) -> list[OpponentSet]:
        return self._read(_RECENT)

    def name_of(self, opponents: tuple[Path, ...], rules: Rules) -> str:
        """The name of the set with these opponents and rules, or "" if there is none."""
        wanted = opponents, rules.replace(early_draw=True)
        return next((each.name for each in self.named if (each.opponents, each.rules) == wanted), "")

    def add(self, named: OpponentSet) -> None:
        """Keep a named set. The opponents of any that had its name become recent ones."""
        self.forget(named.name)
        self._write(_NAMED, [*self.named, named])

    def forget(self, name: str) -> None:
        self._settings.reread(_NAMED)
        for each in self.named:
            if each.name == name:
                self.note_used(each.opponents, each.rules)
        self._write(_NAMED, (each for each in self.named if each.name != name))

    def note_used(self, opponents: tuple[Path, ...], rules: Rules, scored: bool = False) -> None:
        """Put opponents first among the recent. Their rules change only when they are `scored`."""
        if opponents != (bundled_folder(),):
            recent = {each.opponents: each for each in self.recent}
            known = recent.pop(opponents, None)
            first = known if known and not scored else OpponentSet(opponents, rules)
            self._write(_RECENT, [first, *recent.values()][:MOST_RECENT])

    def _read(self, key: str) -> list[OpponentSet]:
        sets = []
        for table in self._settings.get(key, list[object]()):
            with suppress(Refusal):
                if isinstance(table, dict) and (plan := Plan.from_table(table)).opponents:
                    sets.append(OpponentSet(plan.opponents, plan.rules, str(table.get("name", ""))))
        return sets

    def _write(self, key: str, sets: Iterable[OpponentSet]) -> None:
        def table(opponents: tuple[Path, ...], rules: Rules, name: str) -> dict[str, object]:
            # An early draw changes no result, so it stays the user's choice.
            plan = Plan(Kind.CHALLENGE, (), opponents, rules.replace(early_draw=True)).to_table()
            sources = list(map(str, plan["opponents"]))
            return {"name": name, "kind": plan["kind"], "opponents": sources, "rules": plan["rules"]}

        self._settings.set(key, [table(*each) for each in sets])
