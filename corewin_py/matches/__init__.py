"""Playing many matches, on threads or a cluster, and the counts and intervals that come of them."""
