"""The command line. Each command is one function, in a module of its own."""
