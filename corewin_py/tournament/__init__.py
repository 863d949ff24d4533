"""Tournaments: who meets whom, playing the matches on threads or a cluster, and the standings."""
