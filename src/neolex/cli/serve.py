"""`neolex serve`."""

from typing import Annotated

import typer

from neolex.cli.output import ModelArgument, NoGlossary, say
from neolex.errors import InputError


def serve(
    model: ModelArgument = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Other machines must give the token.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 takes any free one.")] = 8000,
    token: Annotated[
        str | None,
        typer.Option(envvar="NEOLEX_TOKEN", help="The secret that clients must give. Default: random, if needed."),
    ] = None,
    open: Annotated[bool, typer.Option("--open", help="Open the explorer in a browser.")] = False,
    no_glossary: NoGlossary = False,
    llm: Annotated[
        str | None, typer.Option(help="An OpenAI-compatible server, with which an entry's page can draft a definition.")
    ] = None,
    llm_model: Annotated[str | None, typer.Option(help="Which of that server's models to ask.")] = None,
) -> None:
    """Browse and review a lexicon in a browser, and answer its HTTP API."""
    import os
    import threading
    import webbrowser

    from neolex.web.guard import is_loopback
    from neolex.web.llm import Llm
    from neolex.web.server import run

    if llm_model and not llm:
        raise InputError("--llm-model names a model of the server at --llm; give that address too")
    drafter = Llm.at(llm, llm_model) if llm else None

    def ready(address: str) -> None:
        say(f"The explorer is at {address} (Ctrl+C stops it).")
        if not is_loopback(host):
            say("Anyone with this address can read the posts and change the reviews. Traffic is not encrypted.")
        if drafter:
            say(f"Whoever presses Draft on an entry's page sends excerpts of its posts to {drafter.address}.")
        if open:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    if token is None:
        token = os.environ.get("NEOLEX_TOKEN")  # Typer reads an empty variable as one that isn't set
    run(model, host, port, token, not no_glossary, ready, drafter)
