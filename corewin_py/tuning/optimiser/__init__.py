"""The optimiser: finds better constants and instructions for a warrior, and scores them honestly.

`problem` says what to tune, `search` decides which candidates play (with `space` and `model`), `heats` plays
them, and `verdict` scores the winner on fresh placements, as `changes` to the source. `run` joins these, and
`journal` lets it resume. When instructions may change too, `edits` takes the place of `search`.
"""
