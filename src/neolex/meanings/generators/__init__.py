"""The generators, each of which proposes one kind of candidate meaning."""
