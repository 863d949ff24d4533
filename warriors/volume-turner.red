;redcode-volume
;name Volume Turner
;author CoreWin-py
;strategy Builds a core clear across the rows, turns a corner, and runs along it.
;assert SIZEX >= 24 && SIZEY >= 12

; A process moves on in the direction that it faces: +x at first. TRN changes
; that, so code can stand along any axis. The clear is written with offsets along
; y, and copied to the five cells beside the corner. Its sweep then wipes out the
; row that built it, and everything else but the rows next to the column.

ROW     equ     [0, 1, 0]

build
line    for     5
        mov.i   plan + line - 1, corner + line * ROW
        rof
corner  trn     ROW                     ; face +y, and move on that way

plan    spl     #0, #0                  ; its children face +y too
        mov.i   2 * ROW, <3 * ROW       ; throw the bomb through the gate
        jmp     -ROW
        dat     #0, #-4 * ROW           ; the bomb: landing on the gate, it resets it
        dat     #0, #-4 * ROW           ; the gate

        end     build
