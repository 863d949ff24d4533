"""The Help menu's windows: the list of keys and the Redcode reference."""
