import json
from pathlib import Path

import pytest

POSTS = Path(__file__).parents[2] / "examples" / "posts.jsonl"


@pytest.fixture(scope="session")
def rows():
    return [json.loads(line) for line in POSTS.read_text("utf-8").splitlines()]


@pytest.fixture(scope="session")
def halves(rows, tmp_path_factory):
    """The sample posts as two files."""
    folder, middle = tmp_path_factory.mktemp("halves"), len(rows) // 2
    for name, some in (("old", rows[:middle]), ("new", rows[middle:])):
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in some))
    return folder / "old.jsonl", folder / "new.jsonl"
