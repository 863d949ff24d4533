;redcode-volume
;name Volume Paper
;author CoreWin-py
;strategy A silk paper whose copies hop along all three axes.
;assert SIZEX == 40 && SIZEY == 20 && SIZEZ == 10

; The silk of paper.red, with vectors for hops. One hop repeated comes home after
; at most 40 copies, so it takes three different ones to reach the whole volume.
; Each x is small enough that `>` and `<` never carry into the next row while
; they count along a copy.

HOP1    equ     [9, 3, 1]
HOP2    equ     [-13, 8, 3]
HOP3    equ     [4, -5, 4]
SPRAY   equ     [-7, 6, -2]

start   spl     1                       ; 2 processes
        spl     1                       ; 4
        spl     1                       ; 8, one for each line below

head    spl     @0, HOP1
        mov.i   }head, >head
middle  spl     @0, HOP2
        mov.i   }middle, >middle
        mov.i   bomb, >SPRAY
        mov.i   {middle, <tail
tail    jmp     @0, HOP3
bomb    dat     #0, #0

        end     start
