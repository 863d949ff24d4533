"""The Redcode editor, and all that keeps its text from being lost."""
