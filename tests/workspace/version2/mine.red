;name Mine
top     add     #4, bomb
        mov     bomb, @bomb
        jmp     top
bomb    dat     #0, #0
