"""Text to `Warrior`, in stages that keep every token's line and column."""
