"""The Options dialog."""
