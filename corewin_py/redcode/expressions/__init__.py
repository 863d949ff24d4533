"""Tokens, and parsing and evaluating expressions."""
