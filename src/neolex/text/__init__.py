"""Tokens with spans, markup, letter case and language."""
