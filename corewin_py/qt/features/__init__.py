"""The window's features, one folder or file each. None imports another."""
