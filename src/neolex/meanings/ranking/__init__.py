"""The features of candidate meanings, the trained ranker, and the reasons that it gives."""
