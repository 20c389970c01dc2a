"""Asking a language model to draft senses, and checking what it says against the posts."""
