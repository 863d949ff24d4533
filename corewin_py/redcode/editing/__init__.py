"""What the editor asks about a source, even one that does not assemble."""
