;redcode-94
;name Clear
;author CoreWin-py
;strategy Sweeps DAT over every cell but its own, again and again.
;assert CORESIZE >= 80

; Slow to arrive, but it misses nothing, which is why so many warriors end with
; one. The pointer stands in front of the code. When the sweep comes round, the
; bomb lands on the pointer and resets it to just past our last line.

gate    dat     0, after - gate
bomb    dat     #0, #after - gate

motor   spl     #0, #0                  ; keeps the loop going even if its JMP is hit
sweep   mov.i   bomb, >gate
        mov.i   bomb, >gate
        jmp     sweep
after

        end     motor
