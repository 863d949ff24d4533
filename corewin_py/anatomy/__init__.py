"""What a warrior is made of: its parts and its family, found by watching it run alone."""
