"""Assembling a set-up, and finding the nearest one that works if it does not. A job can do all of it."""

from dataclasses import dataclass
from pathlib import Path

from corewin_py.base.refusal import Refusal
from corewin_py.mars.match import Match
from corewin_py.qt.state.setup import MatchBuilder, Setup
from corewin_py.redcode.assembler.advice import preset_advice
from corewin_py.redcode.diagnostics import AssemblyError
from corewin_py.redcode.rules import Rules


@dataclass(frozen=True)
class Attempt:
    """A set-up's match, or None if it was refused, and what to tell the user.

    `offer` is a button's label and another set-up. `error` is one that the editor should show, and
    `broken` the source that does not assemble.
    """

    setup: Setup
    match: Match | None
    warning: str = ""
    offer: tuple[str, Setup] | None = None
    error: AssemblyError | None = None
    broken: Path | None = None


def attempt(builder: MatchBuilder, setup: Setup, present: Setup) -> Attempt:
    """Assemble a set-up that is to replace the `present` one."""
    try:
        match = builder.match(setup)
    except AssemblyError as error:
        return _explain(builder, setup, present, error)
    except Refusal as error:
        offer = ("Place at Random", setup.changed(positions=None)) if _is_misplaced(builder, setup) else None
        return Attempt(setup, None, f"The battle is unchanged. {error}", offer)
    # A new warrior may assemble, but be plainly meant for other rules.
    for path, warrior in zip(setup.paths, match.warriors, strict=True):
        for advice in () if path in present.paths else preset_advice(warrior, setup.rules):
            if advice.preset:
                warning = f"{path.name}, line {advice.line}: {advice.message}."
                return Attempt(setup, match, warning, _offer_preset(builder, advice.preset, setup))
    if present.positions and setup.paths and not setup.positions and setup.rules != present.rules:
        return Attempt(
            setup, match, "Under these rules the warriors are placed at random, not where you had fixed."
        )
    return Attempt(setup, match)


def _is_misplaced(builder: MatchBuilder, setup: Setup) -> bool:
    """Whether a refused set-up would work without its fixed positions."""
    try:
        builder.match(setup.changed(positions=None))
    except Refusal:
        return False
    return True


def _explain(builder: MatchBuilder, setup: Setup, present: Setup, error: AssemblyError) -> Attempt:
    assert error.path
    first, offer = error.diagnostics[0], None
    warning = f"{error.path.name} does not assemble, so the battle is unchanged. "
    warning += f"Line {first.line}: {first.message}."
    is_new, same_rules = error.path not in present.paths, setup.rules == present.rules
    if error.preset and (is_new or same_rules):
        offer = _offer_preset(builder, error.preset, setup)
    elif not same_rules:
        offer = _offer(builder, "Switch", setup)
    elif is_new and len(setup.without(builder.errors(setup)).paths) > len(present.paths):
        offer = _offer(builder, "Go on", setup)
    return Attempt(
        setup,
        None,
        warning,
        offer,
        error if same_rules and not (is_new and error.preset) else None,
        error.path,
    )


def _offer_preset(builder: MatchBuilder, name: str, setup: Setup) -> tuple[str, Setup]:
    rules = Rules.preset(name, early_draw=setup.rules.early_draw)
    return _offer(builder, f"Switch to {name}", setup.changed(rules=rules))


def _offer(builder: MatchBuilder, label: str, setup: Setup) -> tuple[str, Setup]:
    errors = builder.errors(setup)
    if errors:
        names = [path.stem for path in errors]
        label += f" without {' and '.join(names) if len(names) < 3 else f'{len(names)} warriors'}"
    return label, setup.without(errors)
