"""The three panes of the Inspector dock."""
