import shutil

import pytest

import neolex

collect_ignore = ["edit_in_calc.py"]  # a script for the Python that has LibreOffice's bindings


@pytest.fixture
def model(demo_path, tmp_path):
    """A copy of the sample model, free to review."""
    return neolex.load(shutil.copytree(demo_path, tmp_path / "model"))
