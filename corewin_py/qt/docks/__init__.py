"""The docks that are one file each."""
