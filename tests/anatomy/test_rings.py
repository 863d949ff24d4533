import pytest

from corewin_py import Debugger, Rules, assemble, assemble_file
from corewin_py.anatomy.graph import graph_of, loops
from corewin_py.anatomy.rings import find_rings

RULES = Rules()


def rings(debugger):
    return [(ring.name, ring.processes) for ring in find_rings(debugger.processes(0), debugger.cell, RULES)]


@pytest.mark.parametrize("cycle", [100, 101, 102])
def test_a_ring_is_found_whichever_of_its_processes_is_next(cycle):
    debugger = Debugger([assemble_file("impring", RULES)], RULES)
    debugger.seek(cycle)
    assert rings(debugger) == [("3-point imp ring", 3)]


def test_a_spiral_and_too_few_points():
    debugger = Debugger([assemble("mov.i #0, 2667", RULES)], RULES, positions=[0])
    debugger.add_process(0, 2667)
    assert rings(debugger) == []
    for address in (5334, 1, 2668):
        debugger.add_process(0, address)
    assert rings(debugger) == [("3-point imp spiral", 5)]


def test_loops_are_the_components_with_a_cycle():
    edges = [(0, 1), (1, 2), (2, 1), (2, 3), (3, 3), (3, 4), (0, 4), (4, 5), (5, 6), (6, 4), (6, 7)]
    assert sorted(map(sorted, loops(graph_of(edges)))) == [[1, 2], [3], [4, 5, 6]]
