"""The Watch panel: cells and expressions that stay in sight while the battle runs."""
