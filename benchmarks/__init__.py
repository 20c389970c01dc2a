"""neolex's speed, beside its peers and through each interface. `python -m benchmarks --help` says how to run it."""
