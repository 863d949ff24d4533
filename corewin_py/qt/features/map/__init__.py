"""The core map: every cell at once, as a sheet of glyphs or, in a volume, as a cloud."""
