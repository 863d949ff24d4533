"""What every layer uses and none owns: refusals, wording, replacing a file, and table formats."""
