"""The step calculators."""
