"""Posts as token ids on disk, with their vocabulary, phrases, pieces and examples."""
