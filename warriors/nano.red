;redcode-nano
;name Nano
;author CoreWin-py
;strategy Five lines for the 80-cell core: sweeps both halves at once.
;assert CORESIZE == 80

; In so small a core there is no time to look before throwing. One cell holds
; two pointers, half the core apart. When the leading one comes round, the bomb
; lands on that cell and resets them both.

HALF    equ     42

gate    dat     after - gate, HALF
sweep   mov.i   bomb, }gate             ; through the A-field
        mov.i   bomb, >gate             ; through the B-field
        jmp     sweep
bomb    dat     #after - gate, #HALF
after

        end     sweep
