"""The Optimiser panel, and the editor action that marks a number for tuning."""
