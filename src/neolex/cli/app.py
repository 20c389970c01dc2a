"""The `neolex` program: its commands, and how it ends."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Annotated

import typer

import neolex
from neolex.cli.output import say
from neolex.collector import collector_slowed

# Each is a module here that holds a function, or a group of commands, of the same name.
_COMMANDS = (
    "build", "words", "explain", "define", "search", "normalize", "tune", "cluster", "trends", "compare", "expand",
    "export", "serve", "evaluate", "reviews",
)  # fmt: skip


def _version(
    version: Annotated[bool, typer.Option("--version", is_eager=True, help="Print the version.")] = False,
) -> None:
    """Find the words that no dictionary has, say what they mean and why, and normalize text with them."""
    if version:
        typer.echo(f"neolex {neolex.__version__}")
        raise typer.Exit


def make_app(only: str | None = None) -> typer.Typer:
    """With `only`, just that command is loaded, which starts sooner."""
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback(invoke_without_command=True)(_version)
    for name in [only] if only in _COMMANDS else _COMMANDS:
        command = getattr(import_module(f"neolex.cli.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


@contextmanager
def _unwinding_when_terminated() -> Iterator[None]:
    """By default these signals end the process on the spot, which would leave part files behind."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    numbers = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]  # nohup ignores SIGHUP
    for number in numbers:
        signal.signal(number, lambda received, frame: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    atexit.register(gc.freeze)  # spares the collection with which Python ends
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")  # or on Windows CSV gets \r\r\n
    try:
        try:
            with _unwinding_when_terminated(), collector_slowed():
                make_app(arguments[0] if arguments else None)(arguments, prog_name="neolex")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:  # the reader has all that it wanted, as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except KeyboardInterrupt:
        say("neolex: interrupted")
        sys.exit(130)
    except neolex.NeolexError as error:
        say(f"neolex: {error}")
        sys.exit(1)
    except OSError as error:
        say(f"neolex: {error.filename or 'output'}: {error.strerror or error}")
        sys.exit(1)
