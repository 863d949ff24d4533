"""The Losses panel: why the warrior being tuned loses."""
