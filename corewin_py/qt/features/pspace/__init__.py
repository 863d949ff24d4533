"""The P-space dock: a warrior's cells, a cell's history, and the match round by round."""
