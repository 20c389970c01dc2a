"""Entries and people's reviews of them."""
