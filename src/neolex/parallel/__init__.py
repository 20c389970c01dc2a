"""Threads, processes, Dask and compiling."""
