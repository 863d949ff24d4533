"""Turns what is typed in the Options dialog into a set-up, or into an error for each field.

This only reads the text. `Rules` and `Match` decide which values are valid.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

from corewin_py.base.refusal import Refusal
from corewin_py.mars.memory import check_memory, machine_bytes
from corewin_py.qt.state.setup import MatchBuilder, Setup
from corewin_py.qt.widgets.field import read_number
from corewin_py.redcode.diagnostics import AssemblyError
from corewin_py.redcode.expressions.evaluation import evaluate_text
from corewin_py.redcode.rules import Rules, RulesError
from corewin_py.redcode.shape import format_address, format_shape, parse_shape, split_commas

# Each field's text or tick, by the field's name.
Entries = Mapping[str, Any]

AUTOMATIC = ("max_length", "min_distance", "pspace_size")
LIMITS = ("read_limit", "write_limit")
_NUMBERS = ("core_size", "max_cycles", "max_processes")
_AS_THEY_ARE = ("limit_style", "early_draw", "dialect", "score_formula")
_SHARE = re.compile(r"(\d{1,9})\s*/\s*(\d{1,9})|(\d{1,9}(?:\.\d{1,9})?)\s*%")


@dataclass
class Draft:
    """What the dialog's fields add up to. `rules` and `setup` are None unless they are valid.

    `misfits` are the warriors that do not assemble under the rules.
    """

    errors: dict[str, str] = field(default_factory=dict)
    rules: Rules | None = None
    setup: Setup | None = None
    misfits: dict[Path, Refusal] = field(default_factory=dict)

    def read(self, name: str, reader: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return reader(*arguments)
        except ValueError as error:
            self.errors[name] = str(error)
            return None

    def add_rules_error(self, error: RulesError, entries: Entries) -> None:
        name = "shape" if error.field == "core_size" and entries["shape"].strip() else error.field
        # Reasons are written to follow the field's name: "must be ...", "of 100 leaves room for ...".
        self.errors[name] = error.reason.removeprefix("of ") if name in entries else f"The number of {error}."


def rule_entries(rules: Rules) -> dict[str, Any]:
    given = rules.given()
    return {
        **{name: str(getattr(rules, name)) for name in _NUMBERS},
        **{name: str(given.get(name, "")) for name in (*AUTOMATIC, *LIMITS, "min_core_size")},
        **{name: getattr(rules, name) for name in _AS_THEY_ARE},
        "shape": format_shape(rules.shape) if rules.shape else "",
    }


def match_entries(setup: Setup) -> dict[str, Any]:
    rules = setup.rules
    spread = [index * rules.core_size // len(setup.paths) for index in range(len(setup.paths))]
    positions = setup.positions or spread
    return {
        "rounds": str(setup.rounds),
        "seed": "" if setup.seed is None else str(setup.seed),
        "fixed": setup.positions is not None,
        "positions": ", ".join(format_address(each, rules.core_size, rules.shape) for each in positions),
    }


def read_draft(entries: Entries, present: Setup) -> Draft:
    """Read the fields. This is quick, since it leaves the warriors to `check_warriors`."""
    draft = Draft()
    rules = draft.rules = _read_rules(draft, entries)
    rounds = draft.read("rounds", _rounds, entries["rounds"])
    seed, positions = present.seed, None
    if not entries["fixed"]:
        seed = draft.read("seed", _optional, entries["seed"])
    elif rules is not None:
        positions = draft.read("positions", _positions, entries["positions"], rules)
    if not draft.errors:
        draft.setup = present.changed(rules=rules, rounds=rounds, seed=seed, positions=positions)
    return draft


def check_warriors(entries: Entries, present: Setup, builder: MatchBuilder, drop_misfits: bool) -> Draft:
    """Read fields that are valid by themselves, and assemble the warriors under them."""
    draft = read_draft(entries, present)
    setup, draft.setup = draft.setup, None
    assert setup
    try:
        setup.rules.check_room(len(setup.paths))
        # Memory that is in use already does not count as free, so only a larger machine is checked.
        if machine_bytes(setup.rules, len(setup.paths)) > machine_bytes(present.rules, len(present.paths)):
            check_memory(setup.rules, len(setup.paths), debugging=True)
        draft.misfits = builder.errors(setup)
        if drop_misfits and draft.misfits:
            setup = setup.without(draft.misfits)
        builder.match(setup)
        draft.setup = setup
    except RulesError as error:
        draft.add_rules_error(error, entries)
    except Refusal as error:
        draft.errors["warriors"] = _describe(error)
    return draft


def _describe(error: Refusal) -> str:
    if isinstance(error, AssemblyError) and error.path:
        first = error.diagnostics[0]
        return f"{error.path.name} does not assemble under these rules. Line {first.line}: {first.message}."
    return str(error)


def _read_rules(draft: Draft, entries: Entries) -> Rules | None:
    values = {name: entries[name] for name in _AS_THEY_ARE}
    values |= {name: draft.read(name, read_number, entries[name]) for name in ("max_cycles", "max_processes")}
    values |= {name: draft.read(name, _optional, entries[name]) for name in AUTOMATIC}
    if entries["shape"].strip():
        values["shape"] = draft.read("shape", parse_shape, entries["shape"])
    else:
        values["core_size"] = draft.read("core_size", read_number, entries["core_size"])
        values["min_core_size"] = draft.read("min_core_size", _optional, entries["min_core_size"])
    smallest = values.get("min_core_size") or values.get("core_size") or 0
    values |= {name: draft.read(name, _limit, entries[name], smallest) for name in LIMITS}
    if draft.errors:
        return None
    try:
        return Rules(**values)
    except RulesError as error:
        draft.add_rules_error(error, entries)
        return None


def _optional(text: str) -> int | None:
    return read_number(text) if text.strip() else None


def _rounds(text: str) -> int:
    if (rounds := read_number(text)) < 1:
        raise Refusal("must be 1 or more")
    return rounds


def _limit(text: str, core_size: int) -> int | None:
    """A number of cells, or a share of the core such as `1/10` or `5%`."""
    if not (share := _SHARE.fullmatch(text.strip())):
        return _optional(text)
    if share[2] and not int(share[2]):
        raise Refusal("divides by zero")
    return int(core_size * (Fraction(share[3]) / 100 if share[3] else Fraction(int(share[1]), int(share[2]))))


def _positions(text: str, rules: Rules) -> tuple[int, ...]:
    parts = split_commas(text) if "," in text else text.split()
    return tuple(evaluate_text(part, rules.constants(), rules.shape) for part in parts)
