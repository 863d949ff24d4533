"""Observers of the instruction set: provenance, wounds, live copies, counters and the map."""
