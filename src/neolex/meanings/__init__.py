"""What a word means: candidate generators, one for each kind, under one ranker."""
