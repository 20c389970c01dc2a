"""Sheets that a real LibreOffice Calc has opened, edited and saved."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from neolex.export.formats import export
from neolex.export.sheets import import_sheet, write_sheet

pytestmark = pytest.mark.slow

AWKWARD = {"1e5": "1/2", "=1+1": "=2", "true": "TRUE story", "-ish": "+about", "007": "true", "né🔥": "fire 🔥"}


@pytest.fixture(scope="module")
def calc(program, tmp_path_factory):
    """Opens one file, types into it and saves it as another, in a LibreOffice with a profile of its own."""
    pipe, profile = f"neolex-{os.getpid()}", tmp_path_factory.mktemp("libreoffice")
    command = [program("soffice"), "--headless", f"-env:UserInstallation={profile.as_uri()}"]
    script = [program("/usr/bin/python3"), Path(__file__).with_name("edit_in_calc.py"), pipe]
    with subprocess.Popen([*command, f"--accept=pipe,name={pipe};urp;"], start_new_session=True) as office:
        yield lambda source, target, changes: subprocess.run(
            [*script, source, target, json.dumps(changes)], check=True, timeout=180
        )
        os.killpg(office.pid, signal.SIGKILL)


@pytest.mark.parametrize("write", [write_sheet, export])
@pytest.mark.parametrize(("opened", "saved"), [("xlsx", "xlsx"), ("xlsx", "csv"), ("csv", "csv"), ("csv", "xlsx")])
def test_only_what_was_typed_is_imported(model, calc, tmp_path, write, opened, saved):
    for word, meaning in AWKWARD.items():
        model.reviews.define(word, meaning, "novel", reviewer="ben")
    write(model, source := tmp_path / f"sheet.{opened}")
    changes = {"tmrw": {"meaning": "the day after — “mañana”"}, "rizz": {"category": "name"}}
    calc(source, target := tmp_path / f"edited.{saved}", changes)
    assert {(d.word, d.action, d.meaning or d.category) for d in import_sheet(model, target, "ana")} == {
        ("tmrw", "define", changes["tmrw"]["meaning"]),
        ("rizz", "recategorize", "name"),
    }
