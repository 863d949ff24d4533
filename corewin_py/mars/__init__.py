"""The machine: the compiled kernel, placement, a round and a match. It runs forwards only."""
