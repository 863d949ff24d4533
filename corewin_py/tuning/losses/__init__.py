"""Why a warrior loses: its rounds grouped by cause, and split by what happened in them."""
