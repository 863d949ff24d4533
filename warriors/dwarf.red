;redcode-94
;name Dwarf
;author A. K. Dewdney
;strategy Stays where it is and drops a DAT on every fourth cell.
;assert CORESIZE % 4 == 0

; A process that runs a DAT dies. Dwarf is four cells long and 4 divides the
; core, so when the bombs come round they miss the three lines that it runs.

top     add     #4, bomb        ; aim four cells further on
        mov     bomb, @bomb     ; throw the bomb to where its own B-field points
        jmp     top
bomb    dat     #0, #0

        end     top
