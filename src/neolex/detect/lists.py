"""The detector's own small word lists."""

from functools import cache
from pathlib import Path

DATA = Path(__file__).parent / "data"


@cache
def classes(name: str) -> dict[str, tuple[str, ...]]:
    """The members of each class in data/<name>.tsv."""
    rows = (line.split("\t") for line in (DATA / f"{name}.tsv").read_text("utf-8").splitlines()[1:])
    return {label: tuple(members.split()) for label, members in rows}
