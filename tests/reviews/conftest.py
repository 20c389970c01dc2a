import shutil

import pytest

import neolex


@pytest.fixture
def model(demo_path, tmp_path):
    """A copy of the sample model, free to review."""
    return neolex.load(shutil.copytree(demo_path, tmp_path / "model"))
