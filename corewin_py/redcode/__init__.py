"""Redcode: instructions, warriors, rules and the assembler. Pure Python, so that it is quick to import."""
