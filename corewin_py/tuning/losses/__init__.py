"""Why a warrior loses: its rounds grouped by decisive wound, and split by what happened in them."""
