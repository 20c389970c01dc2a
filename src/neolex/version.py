"""The version, which each model records."""

__version__ = "0.1.0"
