;redcode-x16
;name Swapper
;author CoreWin-py
;strategy Bombs on two fronts with XCH, and lets FLP choose between SPL and DAT.
;assert CORESIZE > 4000

; This is the Commander X16 dialect: blanks separate the operands, and the first
; line that is not a DAT runs first.
;
; Only a B-field can be a pointer here, so XCH swaps the two in `aim` on every
; pass. The status byte climbs as instructions run and wraps at 256; FLP jumps
; while it is below 192, so about three throws in four are DATs.

aim     dat #2000 #100
bomb    dat #0 #0

loop    xch aim
        add #1237 aim
        slt #11 aim             ; throw only if the pointer is clear of our own code
        jmp loop
        flp kill #192
        mov stun @aim
        jmp loop
kill    mov bomb @aim
        jmp loop
stun    spl 0
