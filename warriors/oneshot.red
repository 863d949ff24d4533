;redcode-94
;name Oneshot
;author CoreWin-py
;strategy Boots away from a decoy, scans until it sees something, then clears from there.
;assert CORESIZE == 8000 && MAXLENGTH >= 86

; Most hill warriors boot: they copy their working lines away, and leave a long,
; useless body for enemy scanners to find. Here eleven lines are copied. The copy
; scans only once. From the first thing that it sees, it sweeps the core with SPL
; to stun the enemy, and later with DAT to kill it.
;
; The optimiser chose these values.

STEP    equ     42      ;tune 4..100
GAP     equ     20      ;tune 2..50
FIRST   equ     73      ;tune 20..600
BOOT    equ     839     ;tune 200..7800

gate    dat     FIRST + GAP, FIRST      ; the scan's two eyes; later the sweep's pointer
weapon  dat     1, 12                   ; points at the SPL, and in the end at itself
stun    spl     #20, 12                 ; landing on the gate, it starts the sweep afresh
sweep   mov.i   *weapon, >gate
        mov.i   *weapon, >gate
        djn.f   sweep, }stun            ; its decrements come round to change the weapon

scan    add.f   steps, gate
look    sne.i   *gate, @gate            ; two blank cells are equal
        djn.f   scan, <-300
        jmp     stun
steps   dat     STEP, STEP

boot    mov.i   }from, >to
        djn.b   boot, #11
        jmp     look + BOOT
from    dat     gate, 0
to      dat     0, gate + BOOT

        for     70                      ; the decoy
        spl     #1, 1
        rof

        end     boot
