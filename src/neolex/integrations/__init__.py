"""spaCy, scikit-learn and data frames."""
