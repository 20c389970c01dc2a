"""Groups of related words."""
