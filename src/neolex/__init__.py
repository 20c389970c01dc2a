"""neolex."""
