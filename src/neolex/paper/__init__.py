"""Zalmout et al.'s filter, scores and decoding."""
