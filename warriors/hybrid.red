;redcode-94
;name Hybrid
;author CoreWin-py
;strategy A quickscan for an early kill, then a stone and a paper side by side.
;assert CORESIZE == 8000 && MAXLENGTH >= 100

; A quickscan is a scan with no loop: written out in full, it looks at two cells
; a cycle, and catches a long enemy before that has started. Found or not, we
; then launch a stone to kill scanners and a paper to outlast stones.

GAP     equ     96                      ; between the cells looked at
AWAY    equ     2600                    ; where the stone goes

; Each test looks at four cells, and notes the first of them if any differs.
SPOT    equ     (found + 200 + GAP * (20 * (group - 1) + 4 * (test - 1)))

look
group   for     4
test    for     5
        sne.i   SPOT, SPOT + GAP
        seq.i   SPOT + 2 * GAP, SPOT + 3 * GAP
        mov.ab  #SPOT - found, found
        rof
        jmn.b   narrow, found
        rof
found   jmp     launch, 0

; Which of the four was it? Bomb every fourth cell around that one.
narrow  jmn.f   strike, @found
        add.ab  #GAP, found
        djn.b   narrow, #3
strike  add.ab  #48, found
volley  mov.i   rock, @found
        sub.ab  #4, found
        djn.b   volley, #24

; Copy the stone away from this long, visible body, last line first, and start it.
launch  mov.i   {from, <to
        mov.i   {from, <to
        mov.i   {from, <to
        mov.i   {from, <to
        mov.i   {from, <to
to      spl     @0, AWAY

; The paper: see paper.red.
        spl     1
        spl     1
        spl     1
head    spl     @0, 2365
        mov.i   }head, >head
middle  spl     @0, 1870
        mov.i   }middle, >middle
        mov.i   bomb, >1143
        mov.i   {middle, <tail
tail    jmp     @0, -3077
bomb    dat     <2667, <5334

; The stone: see stone.red.
motor   spl     #0, #0
throw   mov.i   rock, @aim
aim     add.ab  #3365, #rock + 3365
        djn.f   throw, <-2500
rock    dat     #1, #1
from    dat     rock + 1, 0

        end     look
