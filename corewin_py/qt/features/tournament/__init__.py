"""Tournaments in the window: the set-up dialog and the Results dock."""
