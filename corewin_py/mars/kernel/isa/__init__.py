"""The instruction set: Redcode as ICWS'94 and its dialects define it, and nothing else."""
