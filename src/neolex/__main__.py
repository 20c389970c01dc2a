"""`python -m neolex`."""

from neolex.cli.app import main

main()
