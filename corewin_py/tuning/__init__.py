"""Understanding and improving a warrior: loss analysis, comparison of versions, and the optimiser."""
