import pytest

from corewin_py import Rules, assemble
from corewin_py.redcode.editing.formatter import format_source
from corewin_py.redcode.library import bundled_paths

RULES = Rules()
UNTIDY = """\
   Some words   before the marker
;redcode
  ;name   Untidy
 step equ   4 ;tune 1..9
 both equ dat 1,2
  equ dat 3,4

   top: add.ab #  step ,bomb ; aim
\tmov . i bomb,@bomb;fire
     alone
  jmp top
both
 i for 2
  b&i dat#i
rof
  for 0
     some   prose, for people
   nop   0,0
      rof
 bomb dat 1+\\
   2
 end top
   more   words
"""
TIDY = """\
   Some words   before the marker
;redcode
  ;name   Untidy
step    equ     4       ;tune 1..9
both    equ     dat 1,2
        equ     dat 3,4

top:    add.ab  #step,  bomb   ; aim
        mov.i   bomb,   @bomb  ;fire
alone
        jmp     top
        both
i       for     2
b&i     dat     #i
        rof
        for     0
     some   prose, for people
        nop     0,      0
        rof
 bomb dat 1+\\
   2
        end     top
   more   words
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_code_is_aligned_and_everything_else_is_kept(newline):
    assert format_source(UNTIDY.replace("\n", newline), RULES) == TIDY.replace("\n", newline)


def test_a_source_with_errors_is_formatted_where_it_can_be_read():
    assert format_source(" a1 jmp nowhere\n  mvo 1,  2\n", RULES) == "a1      jmp     nowhere\n  mvo 1,  2\n"


def test_blanks_that_separate_operands_are_kept():
    assert format_source("mov  1   -2", Rules.preset("x16")) == "        mov     1 -2"


def test_a_label_is_not_moved_to_where_it_would_be_a_mail_header():
    text = " Subject: dat 1\n jmp 0\n"
    assert format_source(text, RULES) == text


@pytest.mark.parametrize("name", ["hybrid", "paper", "dwarf"])
def test_formatting_keeps_the_code_and_is_idempotent(name):
    text = bundled_paths()[name].read_text()
    formatted = format_source("\n".join(" ".join(line.split()) for line in text.splitlines()), RULES)
    assert assemble(formatted, RULES).instructions == assemble(text, RULES).instructions
    assert "\n        " in formatted
    assert format_source(formatted, RULES) == formatted
