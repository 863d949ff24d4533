;redcode-94
;name Paper
;author CoreWin-py
;strategy A silk replicator: fills core with running copies of itself.
;assert CORESIZE >= 8000

; Eight processes run each line in turn, so one MOV copies eight cells. Silk's
; trick is to SPL to the new place first: a child runs each cell just after its
; parent has written it. Bombs cannot kill copies as fast as they are made, but
; a scanner can stun them.

HOP1    equ     2365
HOP2    equ     1870
HOP3    equ     -3077
SPRAY   equ     1143

start   spl     1                       ; 2 processes
        spl     1                       ; 4
        spl     1                       ; 8, one for each line below

head    spl     @0, HOP1                ; A is where to copy from, B where to
        mov.i   }head, >head            ; copy a cell and move both pointers on
middle  spl     @0, HOP2                ; again, for a copy that starts here
        mov.i   }middle, >middle
        mov.i   bomb, >SPRAY            ; eight bombs in a row
        mov.i   {middle, <tail          ; a third copy, last cell first...
tail    jmp     @0, HOP3                ; ...to which these processes move
bomb    dat     <2667, <5334            ; its decrements break three-point imp rings

        end     start
