"""The debugger: breakpoints, the timeline, provenance and the console."""
