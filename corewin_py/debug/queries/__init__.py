"""Questions about a round. Each answer is immutable or a copy, and asking changes nothing."""
