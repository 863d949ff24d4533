"""Addresses, watches and search patterns as users type them."""

import pytest
from support.scenes import scene

from corewin_py.base.refusal import Refusal
from corewin_py.debug.views import Watch

MINE = "BOOT equ 1000 | SUM equ 1+2 | gate equ top-5 | "
MINE += "top mov bomb, @ptr | jmp top | ptr dat 1, -2 | bomb dat 7, 9"
OTHER = "BOOT equ 50 | far equ top+BOOT | nop 0 | top jmp 0 | gate dat 0"


@pytest.mark.parametrize(
    ("text", "options", "value"),
    [
        ("ptr+BOOT", {}, 1002),
        ("SUM*3", {}, 7),
        ("far", {}, 4051),
        ("BOOT", {"cursor": 4000}, 50),
        ("top", {"warrior": 1}, 4001),
        ("gate", {}, 4002),
        ("gate+BOOT", {"warrior": 0}, 995),
        ("line(6)", {}, 2),
        ("line(5) + 1", {"warrior": 1}, 4003),
        ("A*100 + b", {"cursor": 3}, 709),
        ("CYCLE*10 + ROUND", {}, 21),
        ("pc", {"warrior": 1}, 4001),
        ("$10 + . + CORESIZE", {"cursor": 3}, 8019),
    ],
)
def test_what_an_expression_can_name(text, options, value):
    debugger = scene(MINE, OTHER)
    debugger.step(4)
    debugger.set_cell(3, "dat 7, 9")
    assert debugger.evaluate(text, **options) == value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("bmob", "bomb"),
        ("line(1)", "no instruction"),
        ("live(top", "closing"),
        ("live(live(top))", "inside"),
        ("", ""),
    ],
)
def test_a_bad_expression_is_refused(text, message):
    with pytest.raises(Refusal, match=message or None):
        scene(MINE).evaluate(text)


def test_a_label_keeps_its_name_from_the_debugger():
    assert scene("nop 0 | nop 0 | B jmp 0 | cycle dat 0").evaluate("B*10 + cycle") == 23


def test_a_watch_shows_where_each_field_points():
    debugger = scene(MINE)
    watch = debugger.watch("ptr")
    assert (watch.address, watch.instruction, watch.source.line) == (2, debugger.cell(2), 6)
    assert (watch.a.address, watch.a.instruction, watch.a.source.line) == (3, debugger.cell(3), 7)
    assert (watch.b.value, watch.b.address) == (7998, 0)
    assert debugger.watch("ptr") == watch
    debugger.step()
    assert debugger.watch("ptr") != watch


def test_a_watch_on_a_plain_value_has_no_cell():
    debugger = scene(MINE)
    assert (debugger.watch("BOOT/2"), debugger.watch("CYCLE")) == (Watch(500), Watch(0))
    assert [debugger.watch(text).address for text in ("-1", "gate", "pc")] == [7999, 7995, 0]


def test_a_field_points_along_each_axis_in_a_volume():
    debugger = scene("ptr dat [-1,0,0], [9,1,0]", shape=(20, 20, 20), positions=[5], max_length=5)
    assert debugger.watch("ptr").b.address == debugger.address_of("[14,1,0]")


def test_every_cell_has_an_expression():
    debugger = scene("top nop 0 | for 2 | nop 1 | rof")
    texts = [debugger.expression_for(address, live=False) for address in range(4)]
    assert texts == ["top", "line(3)", "line(3)+1", "3"]
    assert [debugger.address_of(text) for text in texts] == [0, 1, 2, 3]
    assert debugger.expression_for_line(0, 1) == "live(top)"


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("mov*", 1), ("MOV.I*", 2), ("mov.*", 1), ("j*", 3), ("jm?", 3), ("*#4", 1), ("mov*<5", 2),
        ("mov*,<5", 2), ("mov #*", 1), ("*dat.f*12,*3", 4), ("spl*", None), ("mov *", 2), ("mov *2*3", 2),
        ("mov*6,5", 2), ("djn $*, $-1", 0),
    ],
)  # fmt: skip
def test_search_takes_cdbs_wildcards(pattern, found):
    debugger = scene("djn 0, -1 | mov #4, 1 | mov *6, <5 | jmp 0 | dat 12, 3", core_size=800)
    assert debugger.search(pattern) == found
