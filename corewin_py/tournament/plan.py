"""A plan, which is a tournament as the user asks for it, and assembling its warriors."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import terminal_text
from corewin_py.mars.match import MAX_ROUNDS, every_placement, new_seed
from corewin_py.redcode.assembler.assemble import assemble
from corewin_py.redcode.collection import Collection, Found, collect
from corewin_py.redcode.diagnostics import AssemblyError
from corewin_py.redcode.rules import Rules, RulesError
from corewin_py.redcode.warrior import Warrior
from corewin_py.tournament.entrants import Skipped, bundled_folder, name_entrants
from corewin_py.tournament.schedule import Kind, Tournament

DEFAULT_ROUNDS = 200
# A hill keeps its placements from one challenge to the next, or no stored match could be used again.
HILL_SEED = 1
# How a workspace names the bundled warriors, whose folder differs from one installation to another.
_BUNDLED = "bundled warriors"

T = TypeVar("T")


class TooFewError(Refusal):
    """The warriors that assemble do not make a tournament."""


class NoneAssembleError(TooFewError):
    """None of the opponents, or of the warriors, assembles. Under `preset` some or all of them would."""

    preset: str | None = None


@dataclass(frozen=True)
class Plan:
    """A tournament whose files have not been read yet. `warriors` and `opponents` are names for `collect`.

    With `permute`, rounds go through the placements without repeating one; with no `rounds`, through all.
    """

    kind: Kind
    warriors: tuple[Path, ...]
    opponents: tuple[Path, ...]
    rules: Rules
    rounds: int | None = DEFAULT_ROUNDS
    permute: bool = False
    seed: int = field(default_factory=new_seed)

    def __post_init__(self) -> None:
        if self.rounds is not None and not 1 <= self.rounds <= MAX_ROUNDS:
            raise RulesError("rounds", f"must be from 1 to {MAX_ROUNDS:,}")

    @property
    def match_rounds(self) -> int:
        return self.rounds or (every_placement(self.rules) if self.permute else DEFAULT_ROUNDS)

    def to_table(self) -> dict[str, Any]:
        """The plan as plain data for a workspace. Files and folders stay Paths."""

        def sources(paths: Sequence[Path]) -> list[Path | str]:
            return [_BUNDLED if path == bundled_folder() else path for path in paths]

        rules = {key: list(value) if key == "shape" else value for key, value in self.rules.given().items()}
        table = {
            "kind": self.kind.value,
            "warriors": sources(self.warriors),
            "opponents": sources(self.opponents),
        }
        rounds = {} if self.rounds is None else {"rounds": self.rounds}
        return {**table, **rounds, "every_placement": self.permute, "seed": self.seed, "rules": rules}

    @classmethod
    def from_table(cls, table: Mapping[str, Any]) -> "Plan":
        """The reverse of `to_table`. Raises Refusal for a table that is not valid."""

        def value(key: str, kind: type[T], default: Any) -> T:
            found: T = table.get(key, default)
            if found is not default and type(found) is not kind:
                raise Refusal(f"{key} is not valid")
            return found

        def sources(key: str) -> tuple[Path, ...]:
            return tuple(
                bundled_folder() if each == _BUNDLED else Path(each) for each in value(key, list, [])
            )

        try:
            kind, rules = Kind(value("kind", str, "")), Rules(**value("rules", dict, {}))
            rounds, permute = value("rounds", int, None), value("every_placement", bool, False)
            seed = value("seed", int, new_seed())
            return cls(kind, sources("warriors"), sources("opponents"), rules, rounds, permute, seed)
        except (TypeError, ValueError) as error:
            raise Refusal(str(error)) from error

    def collections(self) -> tuple[Collection, Collection]:
        """The warriors and the opponents. Raises OSError for a folder or an archive that cannot be read."""
        warriors = collect(self.warriors)
        # A benchmark's candidates must all meet the same field, even one that is part of it.
        besides = [each.path for each in warriors.sources if self.kind.has_challenger]
        return warriors, collect(self.opponents, besides)

    def is_optional(self, path: Path) -> bool:
        """Whether a file is left out silently if it does not assemble: bundled ones are for various rules."""
        named = (*self.warriors, *self.opponents)
        return path.parent == bundled_folder() and path.parent in named and path not in named

    def check_counts(self, warriors: int, opponents: int) -> None:
        """Raise TooFewError unless these numbers of warriors make a tournament of this kind."""
        if self.kind.has_challenger and warriors != 1:
            raise TooFewError(f"a {self.kind} needs exactly one challenger")
        if self.kind is Kind.BENCHMARK and not warriors:
            raise TooFewError("a benchmark needs at least one candidate")
        if self.kind.has_opponents and not opponents:
            raise TooFewError(f"a {self.kind} needs at least one opponent")
        if warriors + opponents < 2:
            raise TooFewError(f"a {self.kind} needs at least two warriors")


def make_tournament(
    plan: Plan,
    on_skip: Callable[[Skipped], None],
    texts: Mapping[Path, str] | None = None,
    on_file: Callable[[], None] = lambda: None,
    on_note: Callable[[str], None] = lambda note: None,
) -> Tournament:
    """Assemble a plan's warriors. `on_skip` is told of each file that does not assemble.

    `texts` are used in place of the files, by resolved path. `on_file` is called before each, and may raise.
    `on_note` is told what a folder or a file has that is not used, such as subfolders.
    """

    def assembled(sources: Sequence[Found], match_size: int) -> list[tuple[Path, Warrior]]:
        warriors = []
        for source in sources:
            on_file()
            path = source.path
            made = assemble_entrant(source, (texts or {}).get(path.resolve()), plan, match_size)
            if not isinstance(made, Skipped):
                warriors.append((path, made))
            elif not plan.is_optional(path):
                on_skip(made)
        return warriors

    sides = plan.collections()
    for note in dict.fromkeys(note for side in sides for note in side.notes):
        on_note(note)
    files, opponent_files = (side.sources for side in sides)
    melee = plan.kind is Kind.MELEE
    warriors = assembled(files, len(files) if melee else 2)
    # WARRIORS must count those that really fight.
    while melee and len(warriors) < len(files):
        fighting = {path for path, _ in warriors}
        files = [each for each in files if each.path in fighting]
        warriors = assembled(files, len(files))
    opponents = assembled(opponent_files, 2)
    nouns = "challenger" if plan.kind.has_challenger else "warrior", "opponent"
    for side, found, noun in zip(sides, (warriors, opponents), nouns, strict=True):
        if not found:
            check_any_assembles(side.sources, noun, plan, texts or {}, on_file)
    plan.check_counts(len(warriors), len(opponents))
    first = warriors[0][1]
    if plan.kind in (Kind.ROUND_ROBIN, Kind.HILL):  # Sorted, so that the order of naming changes nothing.
        warriors, opponents = (
            sorted(warriors + opponents, key=lambda each: (each[0].name, each[1].source)),
            [],
        )
    if plan.kind is Kind.BENCHMARK:  # The two sides are never listed together.
        entrants = name_entrants(warriors) + name_entrants(opponents)
    else:
        entrants = name_entrants(warriors + opponents)
    challenger = (
        [each.warrior is first for each in entrants].index(True) if plan.kind.has_challenger else None
    )
    tournament = Tournament(
        plan.kind, entrants, len(warriors), plan.rules, plan.match_rounds, plan.permute, plan.seed, challenger
    )
    tournament.check()
    return tournament


def check_any_assembles(
    sources: Sequence[Found], noun: str, plan: Plan, texts: Mapping[Path, str], on_file: Callable[[], None]
) -> None:
    """Raise NoneAssembleError if there are sources, but none assembles. `noun` is what to call one."""

    def assembled(rules: Rules) -> Iterator[Warrior | Skipped]:
        for source in sources:
            on_file()
            yield assemble_entrant(source, texts.get(source.path.resolve()), replace(plan, rules=rules), 2)

    presets = Counter[str]()
    for made in assembled(plan.rules):
        if not isinstance(made, Skipped):
            return
        presets.update([made.preset] if made.preset else [])
    if not sources:
        return
    one, name = len(sources) == 1, plan.rules.preset_name
    message = (
        f"the {noun} {sources[0].path.name} does not assemble"
        if one
        else f"none of the {len(sources):,} {noun}s assembles"
    ) + (f" under the {name} rules" if name else " under these rules")
    preset = max(presets, key=presets.__getitem__, default=None)
    if preset:
        count = sum(not isinstance(each, Skipped) for each in assembled(Rules.preset(preset)))
        who = "it" if one else "all" if count == len(sources) else f"{count:,}"
        message += f", but {who} would with the {preset} preset"
    error = NoneAssembleError(message)
    error.preset = preset
    raise error


def assemble_entrant(found: Found, text: str | None, plan: Plan, match_size: int) -> Warrior | Skipped:
    path = found.path
    try:
        source = found.read().text if text is None else text
        return assemble(source, plan.rules, match_size, plan.match_rounds, path=path)
    except AssemblyError as error:
        return Skipped(path, error.diagnostics[0].line, str(error), error.preset)
    except OSError as error:
        return Skipped(path, 0, terminal_text(f"{path}: error: {error.strerror}"))
