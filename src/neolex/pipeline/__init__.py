"""Building and updating a model."""
