;redcode-94
;name Vampire
;author CoreWin-py
;strategy Throws JMPs that lead enemy processes into a pit, then clears the core.
;assert CORESIZE == 8000

; Each fang is a jump to the pit. As the fang is thrown STEP further away, its
; A-field is made STEP shorter, so it points at the pit from wherever it lands.
; In the pit the captives breed until their warrior has no turns left for work.

STEP    equ     2936                    ; a multiple of 8: fangs miss the 7 cells each side of `fang`
FANGS   equ     999                     ; one more would land on `fang` itself

pit     spl     #0, #0
        jmp     pit

gate    dat     0, after - gate         ; the sweep's pointer
bomb    dat     #0, #after - gate       ; landing on the gate, it starts the sweep afresh
fang    jmp     pit, 0

bite    add.f   motor, fang
        mov.i   fang, @fang
        djn.b   bite, #FANGS

motor   spl     #-STEP, #STEP           ; its fields double as the two steps
sweep   mov.i   bomb, >gate             ; reaches the pit last of all
        jmp     sweep
after

        end     bite
