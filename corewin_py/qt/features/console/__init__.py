"""The Console dock."""
