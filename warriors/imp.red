;redcode-94
;name Imp
;author A. K. Dewdney
;strategy Copies itself one cell ahead and steps onto the copy, for ever.
;assert CORESIZE > 1

; Addresses are relative: 0 is this cell and 1 is the next, which is also where
; the process goes afterwards. An imp is hard to hit but seldom wins, because a
; warrior that it runs over becomes an imp too, and lives.

imp     mov     0, 1

        end     imp
