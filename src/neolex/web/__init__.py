"""`neolex serve`: the explorer's pages and the HTTP API."""
