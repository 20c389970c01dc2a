"""Tokens with spans, word lists, and the similarity of spellings and sounds."""
