"""People's work on a model, and the log that keeps it."""
