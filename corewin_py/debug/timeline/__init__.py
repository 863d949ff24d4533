"""Moving through time: checkpoints, replay, stepping and running, and going from round to round."""
