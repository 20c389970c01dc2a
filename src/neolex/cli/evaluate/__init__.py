"""`neolex evaluate`."""
