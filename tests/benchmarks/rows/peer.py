"""Speed as a multiple of exhaust-ma's, a tuned C simulator, on the same rounds with early draw off."""

from contextlib import closing

import _exhaust_ma as peer
import exhaust_ma
from rows.python import debuggers
from rows.row import LARGE, row, seconds

from corewin_py import play


def _core(rules):
    return closing(
        exhaust_ma.Core(
            exhaust_ma.CoreSettings(
                rules.core_size, rules.max_processes, 2, rules.max_cycles, rules.pspace_size
            )
        )
    )


def _peer_seconds(pair, rules, setups):
    """Its time for rounds given as positions and a first mover, less that of calling it from Python."""
    lib, deaths = peer.lib, peer.ffi.new("unsigned int[]", 2)
    with _core(rules) as core:
        texts = ([line.text(rules.core_size) for line in warrior.instructions] for warrior in pair)
        loaded = [exhaust_ma.Warrior.from_lines(core.core_settings, lines) for lines in texts]
        codes = [(each.code_ptr, len(each)) for each in loaded]
        rounds = [
            (
                at,
                peer.ffi.new(
                    "field_t[]", [(at[w] + pair[w].start) % rules.core_size for w in (first, 1 - first)]
                ),
            )
            for at, first in setups
        ]

        def fight():
            for at, starts in rounds:
                lib.sim_clear_core()
                lib.sim_load_warrior(at[0], *codes[0])
                lib.sim_load_warrior(at[1], *codes[1])
                lib.sim_mw(2, starts, deaths)

        def only_call():
            nothing = codes[0][0], 0
            for at, _ in rounds:
                lib.sim_load_warrior(at[0], *nothing)
                lib.sim_load_warrior(at[1], *nothing)
                lib.sim_load_warrior(0, *nothing)

        lib.sim_reset_pspaces()
        return seconds(fight) - seconds(only_call)


@row("x peer", kinds=("plain", "nano"), sizes=LARGE)
def match(field):
    rules = field.rules.replace(early_draw=False)
    for pair in field.assembled():
        setups = [
            (each.positions, each.first_mover) for each in play(pair, rules, field.rounds, seed=1).rounds
        ]
        yield seconds(play, pair, rules, field.rounds, seed=1, threads=1), _peer_seconds(pair, rules, setups)


@row("x peer", kinds=("plain",), sizes=LARGE)
def tracking(field):
    for each in debuggers(field, tracks=True):
        yield seconds(each.run), _peer_seconds(each.warriors, field.rules, [(each.positions, 0)])
