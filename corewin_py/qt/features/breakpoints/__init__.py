"""The breakpoint manager, the Edit Breakpoint dialog, and the actions that set breakpoints."""
