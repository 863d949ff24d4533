"""Tournaments: who meets whom, the standings, and exporting them."""
