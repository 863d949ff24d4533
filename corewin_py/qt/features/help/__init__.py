"""Help: the keys, and the Redcode reference that the editor's hover shares."""
