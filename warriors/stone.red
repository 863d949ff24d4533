;redcode-94
;name Stone
;author CoreWin-py
;strategy A small, tough bomber that leaves a false trail for scanners.
;assert CORESIZE % 5 == 0

; Dwarf, improved three ways. A long step covers the core coarsely at first and
; then fills the gaps, so big enemies are hit early. The SPL keeps sending new
; processes into the loop. And the jump back is a DJN, which for free decrements
; a stream of cells that a scanner will waste its time on.

STEP    equ     3365                    ; a multiple of 5, so bombs miss the four running lines
TRAIL   equ     -2500

motor   spl     #0, #0
throw   mov.i   bomb, @aim
aim     add.ab  #STEP, #bomb + STEP     ; the pointer lives in the ADD's own B-field
        djn.f   throw, <TRAIL
bomb    dat     #1, #1                  ; not zero, so that it distracts scanners too

        end     motor
