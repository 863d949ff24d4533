;redcode-94
;name Switcher
;author CoreWin-py
;strategy Plays stone or paper, and changes to the other after a loss.
;assert CORESIZE == 8000 && PSPACESIZE > 1

; P-space is a warrior's private memory, kept from round to round. Cell 0 holds
; the last result: 0 after a loss. We keep our choice in cell 1: 0 for the stone,
; 1 for the paper.

RESULT  equ     0
CHOICE  equ     1

think   ldp.ab  #CHOICE, choice
        ldp.ab  #RESULT, result
result  jmn.b   choice, #0              ; not a loss: stay as we are
        add.ab  #1, choice
        mod.ab  #2, choice
        stp.b   choice, #CHOICE
choice  jmn.b   paper, #0

; The stone starts by copying itself away from all this code, which is easy to find.
AWAY    equ     3000

boot    mov.i   {from, <to
        djn.b   boot, #5
to      jmp     @0, AWAY
from    dat     bomb + 1, 0

motor   spl     #0, #0
throw   mov.i   bomb, @aim
aim     add.ab  #3365, #bomb + 3365
        djn.f   throw, <-2500
bomb    dat     #1, #1

; The paper: four processes and four lines.
paper   spl     1
        spl     1
silk    spl     @0, 1471
        mov.i   }silk, >silk
        mov.i   {silk, <hop
hop     jmp     @0, -2203

        end     think
