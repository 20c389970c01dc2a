"""Word vectors: training, mapping into a given space, files and neighbours."""
