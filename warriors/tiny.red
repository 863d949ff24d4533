;redcode-tiny
;name Tiny
;author CoreWin-py
;strategy A one-shot scanner for the 800-cell core: finds, stuns, then kills.
;assert CORESIZE == 800

; It scans only until it sees something, and starts a sweep there. The gate's
; A-field chooses the weapon. When the sweep comes round, the stun lands on the
; gate, and its fields choose the DAT and start the next sweep after our code.

STEP    equ     -24
GAP     equ     12

gate    dat     -10, -10 - GAP          ; the scan's two eyes; later the sweep's pointers
kill    dat     #kill - gate, #after - gate

stun    spl     #kill - gate, #after - gate
sweep   mov.i   *gate, >gate
        mov.i   *gate, >gate
        jmp     sweep

steps   dat     #STEP, #STEP
scan    add.f   steps, gate
look    sne.i   *gate, @gate            ; two blank cells are equal
        djn.b   scan, #32               ; give up just short of our own code
        mov.a   #stun - gate, gate
        jmp     stun
after

        end     look
