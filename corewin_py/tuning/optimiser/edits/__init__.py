"""Searching for edits to a warrior's instructions, along with the values of its constants.

`moves` lists the edits worth trying, `screening` skips those that need no opponent to judge them, `evidence`
estimates their gains, and `search` decides which play next and which are kept.
"""
