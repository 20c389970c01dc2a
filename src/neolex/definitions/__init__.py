"""Composing a definition, a part of speech and labels offline, when an entry is read."""
