"""Files that appear whole, the model folder, staging and SQLite."""
