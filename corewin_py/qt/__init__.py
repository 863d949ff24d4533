"""The window. Views only: no rule of the game lives here."""
