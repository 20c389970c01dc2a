"""The files that put a cluster-splitting task on Mechanical Turk."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from neolex.clusters.judgments import Task
from neolex.storage.atomic import replacing
from neolex.storage.outputs import check_folder, refusal
from neolex.tables import write_csv

TEMPLATE = Path(__file__).with_name("turk_task.html")
_NAMES = re.compile(r"batch\d+\.csv|task\.html")


def write_batches(batches: Sequence[Sequence[Task]], folder: Path, replace: bool = False) -> list[Path]:
    """An input file for each batch, and the task's template."""
    earlier = check_folder(folder, _NAMES, replace)
    if earlier and not replace:
        raise refusal("this folder isn't empty, and its batches may be in use", folder)
    for path in earlier:
        path.unlink()
    paths = [folder / f"batch{tasks[0].batch}.csv" for tasks in batches]
    for path, tasks in zip(paths, batches, strict=True):
        rows = ({"index": t.cluster, "batch": t.batch, "words": " ".join(map(_escaped, t.words))} for t in tasks)
        with replacing(path, "w") as file:
            write_csv(rows, file)
    with replacing(folder / "task.html", "wb") as file:
        file.write(TEMPLATE.read_bytes())
    return [*paths, folder / "task.html"]


def _escaped(word: str) -> str:
    """Mechanical Turk pastes a cell into the page as HTML and rejects four-byte characters, so entities stand in."""
    return re.sub(r"[^A-Za-z0-9]", lambda match: f"&#{ord(match[0])};", word.replace(" ", "\N{NO-BREAK SPACE}"))
