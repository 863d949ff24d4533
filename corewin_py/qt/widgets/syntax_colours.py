"""The colours of Redcode in the editor and the reference."""

# Each kind of span in the light theme and in the dark one. None is red, which means "next to run".
COLOURS = {
    "opcode": ("#0b4fc4", "#79b8ff"),
    "modifier": ("#3a6ea8", "#8fb4d9"),
    "mode": ("#a34a00", "#ffb454"),
    "number": ("#0a6e62", "#6fd6c3"),
    "pseudo_op": ("#7c35c9", "#cba6f7"),
    "constant": ("#7c35c9", "#cba6f7"),
    "directive": ("#7c35c9", "#cba6f7"),
    "comment": ("#66707b", "#8f99a5"),
}
