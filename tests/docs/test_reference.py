"""The reference is made from the code, and covers it."""

import dataclasses
import inspect
import re
import runpy
from pathlib import Path
from pkgutil import resolve_name

import pytest

import neolex
from neolex.settings import Settings

ROOT = Path(__file__).parents[2]
PYTHON = (ROOT / "docs" / "reference" / "python.md").read_text("utf-8")
SHOWN = {
    path: re.findall(r"\w+", members)
    for path, members in re.findall(r"^::: (\S+)(?:\s+options:\s+members: \[([^]]*))?", PYTHON, re.MULTILINE)
}


def test_the_page_of_commands_is_up_to_date():
    script = runpy.run_path(str(ROOT / "scripts" / "write_commands.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"](), "run scripts/write_commands.py"


def test_the_python_page_has_every_public_name_method_and_setting():
    assert {f"neolex.{name}" for name in neolex.__all__ if name != "__version__"} <= SHOWN.keys()
    methods = {name for name, _ in inspect.getmembers(neolex.Model, inspect.isfunction) if not name.startswith("_")}
    assert methods <= set(SHOWN["neolex.Model"])
    assert SHOWN["neolex.settings.Settings"] == [field.name for field in dataclasses.fields(Settings)]


@pytest.mark.parametrize("path", SHOWN)
def test_all_that_is_shown_is_described_and_names_its_keywords(path):
    shown = resolve_name(path)
    members = [] if shown is Settings else [getattr(shown, name) for name in SHOWN[path]]
    for each in (shown, *members):
        assert each.__doc__, each
        assert not inspect.isfunction(each) or inspect.getfullargspec(inspect.unwrap(each)).varkw is None, each
