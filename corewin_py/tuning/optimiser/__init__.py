"""The optimiser: finds good values for a warrior's constants, and scores them honestly.

`problem` says what to tune, `search` decides which candidates play (with `space` and `model`), `heats` plays
them, and `verdict` scores the winner on fresh placements. `run` joins these, and `journal` lets it resume.
"""
