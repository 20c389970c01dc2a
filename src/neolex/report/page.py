"""report.html: the top of a lexicon in one file that needs no server and no network.

Every list in it has a fixed length, so its size doesn't follow the corpus's.
"""

from __future__ import annotations

import base64
import dataclasses
import hashlib
from pathlib import PureWindowsPath

from markupsafe import Markup
from msgspec.structs import replace

from neolex.change.rows import in_tables, why_empty
from neolex.collector import collector_paused
from neolex.lexicon.entry import Entry, find_related
from neolex.lexicon.listing import folded
from neolex.model import Model
from neolex.report.rendering import STATIC, Templates

WORDS = 200
COMMUNITIES = 12
_COMMUNITY_WORDS = 10
_FILES = 20
_POSTS_READ = 60  # of a dictionary word, for its slang sense's share; reading them all would take longer than the rest


@collector_paused()
def render_report(model: Model) -> str:
    listed = model.words()
    entries = [dataclasses.replace(entry, most_posts=_POSTS_READ) for entry in folded(listed)[:WORDS]]
    anchors = {entry.word: f"#word-{number}" for number, entry in enumerate(entries, 1)}
    style, script = ((STATIC / name).read_text("utf-8") for name in ("neolex.css", "neolex.js"))
    trends = in_tables(model.trends()) if model.change else []
    find_related(entries)
    return Templates(version=model.manifest.version, word_url=anchors.get).render(
        "report.html",
        model=model,
        entries=entries,
        listed=len(listed),
        categories=model.lexicon.category_sizes(),
        trends=trends,
        no_trends=why_empty(model.change) if model.change and not trends else None,
        shifts=in_tables(model.trends(senses=True)) if model.change else [],
        communities=_communities(model, listed),
        inputs=[replace(row, name=_without_folders(row.name)) for row in model.manifest.inputs[:_FILES]],
        skipped=[replace(row, file=_without_folders(row.file)) for row in model.manifest.skipped[:_FILES]],
        style=Markup(style),
        script=Markup(script),
        policy=f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}",
    )


def _communities(model: Model, listed: list[Entry]) -> dict[str, list[str]]:
    """The new words that are most characteristic of each of the largest communities."""
    if model.change is None or len(model.change.community_names) < 2:
        return {}
    new = {entry.word for entry in listed}
    found = {
        name: [usage.word for usage in model.change.characteristic(name) if usage.word in new][:_COMMUNITY_WORDS]
        for name in model.change.community_names[:COMMUNITIES]
    }
    return {name: words for name, words in found.items() if words}


def _without_folders(path: str) -> str:
    """Reports get passed on, and a path can name a person or a project. Windows paths know both kinds of slash."""
    return PureWindowsPath(path).name


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
