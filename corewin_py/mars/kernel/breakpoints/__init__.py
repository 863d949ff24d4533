"""Breakpoints: where they are, what hits them, and their conditions."""
