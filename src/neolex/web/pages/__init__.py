"""The explorer, for people."""
