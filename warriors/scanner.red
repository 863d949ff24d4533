;redcode-94
;name Scanner
;author CoreWin-py
;strategy Looks for code, stuns it under a carpet of SPLs, then clears the core.
;assert CORESIZE >= 8000

; Killing a few copies of a paper achieves nothing. A process that runs SPL #0
; stays there and breeds, until nearly all of its warrior's turns are wasted.
; With the enemy stunned there is time to sweep every cell with DAT.

STEP    equ     23
LAPS    equ     20                      ; sightings of our own code before the sweep begins

eye     dat     0, 100                  ; the cell being looked at

wipe    mov.i   stun, >eye              ; cover what was found...
        jmn.f   wipe, @eye              ; ...as far as the next blank cell
scan    add.ab  #STEP, eye
        jmz.f   scan, @eye              ; blank: look further on
        slt.b   eye, #after - eye       ; have we come round to our own code?
        jmp     wipe
        djn.b   scan, #LAPS

        mov.b   bomb, eye
stun    spl     #0, #0                  ; its fields are zero, so the scan ignores the carpet
sweep   mov.i   bomb, >eye
        jmp     sweep
bomb    dat     #0, #after - eye       ; landing on the eye, it starts the sweep afresh
after

        end     scan
