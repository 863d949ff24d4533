"""The engine's thread, other background jobs, and delivery of their results to the UI thread."""
