;redcode-volume
;name Volume Clear
;author CoreWin-py
;strategy Sweeps the volume backwards, first with SPL to stun and then with DAT.
;assert SIZEX >= 12

; Adding a vector wraps on each axis by itself, so a Dwarf here soon retraces its
; steps. But `<` counts on the plain number, which passes through every cell, row
; after row and layer after layer.
;
; The gate's A-field chooses the weapon. When the sweep comes round, the stun
; lands on the gate, and its fields choose the DAT and start the next sweep.

stun    spl     #kill - gate, #stun - gate
sweep   mov.i   *gate, <gate
        mov.i   *gate, <gate
        jmp     sweep
kill    dat     #kill - gate, #stun - gate
gate    dat     stun, stun

        end     stun
