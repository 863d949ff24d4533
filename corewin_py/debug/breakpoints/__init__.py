"""Breakpoints: their settings, where they belong, and the table of those in a round."""
