"""Writes docs/reference/commands.md from the command line's own help. `make docs` runs it."""

import html
import re
from pathlib import Path

import typer
from typer.core import TyperArgument, TyperOption

from neolex.cli.app import make_app

PAGE = Path(__file__).parent.parent / "docs" / "reference" / "commands.md"
OPENING = """<!-- Written by scripts/write_commands.py from the help texts in src/neolex/cli. -->

# Commands

`neolex COMMAND --help` prints each command's part of this page. Results go to standard output, and messages to
standard error.
"""
_NAMED = {
    "N": "workers seed min_count top_per_community limit k bits count size id sheet",
    "PATH": "out output exclude vectors reference terms words from_paths paths missing chart figure conceptnet batch",
    "DATE": "since until",
    "TEXT": "context meaning definition wrong note",
    "URL": "llm",
    "NAME": "llm_model reviewer community against sort",
    "FORMAT": "to",
    "GROUP": "by",
    "SECONDS": "timeout",
}
_VALUES = {option: value for value, options in _NAMED.items() for option in options.split()}
# An option or a variable in a help text, which is set as code.
_CODE = re.compile(r"`[^`]*`|(?<![\w-])--[a-z][a-z-]*|\bNEOLEX_\w+|\bhttp://[\w:/]+")


def page() -> str:
    program = typer.main.get_command(make_app())
    context = typer.Context(program, info_name="neolex")
    commands = list(_commands(context))
    rows = [(f"[`{its.command_path}`](#{its.command_path.replace(' ', '-')})", _about(its)) for its in commands]
    overview = _table("Command", [row for row, its in zip(rows, commands, strict=True) if its.parent is context])
    return "\n".join([OPENING, overview, *_parameters(context), *map(_section, commands)])


def _commands(group: typer.Context):
    for name, command in getattr(group.command, "commands", {}).items():
        context = typer.Context(command, parent=group, info_name=name)
        yield context
        yield from _commands(context)


def _section(context: typer.Context) -> str:
    heading = f"{'#' * len(context.command_path.split())} {context.command_path}\n"
    usage = [context.command_path]
    if hasattr(context.command, "commands"):
        usage.append("COMMAND")
    arguments = [each for each in context.command.params if isinstance(each, TyperArgument)]
    options = [each for each in context.command.params if isinstance(each, TyperOption)]
    usage += [_name(argument) if argument.required else f"[{_name(argument)}]" for argument in arguments]
    usage += [f"{option.opts[0]} {_value(option)}" for option in options if option.required]
    synopsis = f"```sh\n{' '.join(usage)} [OPTIONS]\n```\n"
    return "\n".join([heading, _about(context) + "\n", synopsis, *_parameters(context)])


def _parameters(context: typer.Context) -> list[str]:
    """A table of the arguments, and one for each panel of options."""
    panels: dict[str, list[tuple[str, str]]] = {"Argument": [], "Option": []}
    for parameter in context.command.params:
        about = parameter.help
        if parameter.default and "default" not in about.lower():
            about += f" Default: {'on' if parameter.default is True else f'`{parameter.default}`'}."
        if parameter.envvar:
            about += f" The variable {parameter.envvar} sets it too."
        panel = parameter.rich_help_panel or parameter.param_type_name.capitalize()
        panels.setdefault(panel, []).append((f"`{_name(parameter)}`", _prose(about)))
    return [_table(title, rows) for title, rows in panels.items() if rows]


def _name(parameter: TyperArgument | TyperOption) -> str:
    if isinstance(parameter, TyperArgument):
        return parameter.name.upper() + ("..." if parameter.nargs == -1 else "")
    names = ", ".join([*sorted(parameter.opts, key=len), *parameter.secondary_opts])
    return names if parameter.is_flag else f"{names} {_value(parameter)}"


def _value(option: TyperOption) -> str:
    """What stands for an option's value, as FIELD does in --text-field FIELD."""
    return option.metavar or _VALUES.get(option.name, option.name.rpartition("_")[2].upper())


def _about(context: typer.Context) -> str:
    return _prose(context.command.help)


def _prose(help: str) -> str:
    marked = _CODE.sub(lambda found: f"`{found[0].strip('`')}`", " ".join(help.split()))
    pieces = marked.split("`")
    pieces[::2] = [html.escape(piece, quote=False).replace("*", r"\*") for piece in pieces[::2]]
    return "`".join(pieces)


def _table(title: str, rows: list[tuple[str, str]]) -> str:
    return "".join(f"| {name} | {about} |\n" for name, about in [(title, "Description"), ("---", "---"), *rows])


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
