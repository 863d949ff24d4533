"""Checking a warrior alone, for bugs that need no enemy to show."""
