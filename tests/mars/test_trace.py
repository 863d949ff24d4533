import pytest

from corewin_py import Debugger, Rules, assemble_file
from corewin_py.mars.trace import Tracer


@pytest.mark.parametrize(
    ("name", "preset"),
    [("hybrid", "94"), ("mite", "nano"), ("volume-turner", "volume"), ("x16-swapper", "x16")],
)
def test_a_trace_agrees_with_the_debugger_after_an_earlier_run(name, preset):
    rules = Rules.preset(preset)
    warrior = assemble_file(name, rules)
    tracer, debugger = Tracer(warrior, rules, 700), Debugger([warrior], rules, positions=[0])
    tracer.run(700, {50: warrior.instructions[0]})
    trace, queued_by = tracer.run(400), [-1]
    for cycle, turn in enumerate(trace.turns):
        before = debugger.processes(0)
        line = debugger.source_line(before[0])
        assert (turn["pc"], trace.parents[cycle]) == (before[0], queued_by[cycle])
        assert (warrior.lines[turn["origin"]] if turn["origin"] >= 0 else None) == (line and line.line)
        debugger.step()
        queued_by += [cycle] * (len(debugger.processes(0)) - len(before) + 1)
    assert trace.processes.tolist() == debugger.processes(0)
    assert all(tracer.instruction_at(each) == debugger.cell(each) for each in range(rules.core_size))
