import pytest

import neolex


@pytest.fixture(scope="session")
def model():
    """The built-in model, as users have it straight after install."""
    return neolex.load()
