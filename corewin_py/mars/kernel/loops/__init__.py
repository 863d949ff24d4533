"""The loops that run turns, rounds and matches, and the kernel's entry points."""
