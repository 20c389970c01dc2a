"""Informal text to standard text: lattices, decoding and edits."""
