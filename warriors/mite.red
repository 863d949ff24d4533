;redcode-nano
;name Mite
;author CoreWin-py
;strategy Five lines that all attack, with every number chosen by the optimiser.
;assert CORESIZE == 80

; There is no room for a bomb, so each MOV copies a cell that is probably empty.
; The SPL keeps new processes coming, and its spare fields are put to work: one
; is the pointer of a backward sweep, and the other decrements a cell. The middle
; MOV and the DJN use cells out in the core as their pointers.
;
; Nobody could reason out these numbers. Change one, and see what it costs.

SWEEP   equ     73      ;tune
NICK    equ     53      ;tune
BLANK1  equ     26      ;tune
BLANK2  equ     57      ;tune
BLANK3  equ     24      ;tune
POINTER equ     25      ;tune
TRAIL   equ     35      ;tune

motor   spl     #SWEEP, <NICK
sweep   mov.i   BLANK1, {motor
        mov.i   BLANK2, {POINTER
        mov.i   BLANK3, {motor
        djn.f   sweep, <TRAIL

        end     motor
