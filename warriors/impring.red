;redcode-94
;name Imp Ring
;author CoreWin-py
;strategy Three imps, a third of the core apart, each laying the next one's path.
;assert CORESIZE % 3 == 2

; Three hops of STEP come to the core size plus one. So the first process writes
; the cell that the second is about to run, the second does so for the third, and
; the third writes the cell after the first. Each instruction is laid just before
; it is needed, and a bomb has only a moment in which to land on it.

STEP    equ     ((CORESIZE + 1) / 3)

start   spl     late
        spl     second
        jmp     imp                     ; the three jumps run in this order
second  jmp     imp + STEP
late    nop     0                       ; wait a turn, so as to come third
        jmp     imp + 2 * STEP

imp     mov.i   0, STEP

        end     start
