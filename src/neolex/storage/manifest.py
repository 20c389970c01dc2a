"""manifest.json: what was built, from what, and which parts are current. docs/reference/models.md has the fields."""

from __future__ import annotations

from msgspec import Struct

from neolex.settings import Settings

FORMAT_VERSION = 2

Signatures = dict[str, tuple[int, int] | None]
"""Each file's size and checksum. None stands for a link or a device."""


class Input(Struct):
    """One file, or other source of posts. It is filled in as that is read."""

    name: str
    format: str = ""
    fields: dict[str, str] = {}
    posts: int = 0


class SkippedRow(Struct, frozen=True):
    file: str
    line: int | None
    cause: str


class PostsRead(Struct, frozen=True, kw_only=True):
    """The account of reading some inputs."""

    inputs: list[Input] = []
    posts: int = 0
    private_posts: int = 0
    left_out: dict[str, int] = {}
    skipped: list[SkippedRow] = []
    skipped_count: int = 0


class TuningSummary(Struct, frozen=True):
    """What `tune` learnt from."""

    posts: int
    word_pairs: int
    replacements: int
    refused: int
    score_weights: tuple[float, float, float] | None = None


class Manifest(PostsRead, frozen=True, kw_only=True):
    """Its account of reading covers all the model's posts. `Work.commit` fills in `parts` and `files`."""

    format: str = "neolex"
    format_version: int = FORMAT_VERSION
    version: str
    settings: Settings
    seed: int = 0
    tokens: int = 0
    trained_tokens: int = 0
    repeated_tokens: int = 0
    foreign_posts: int = 0
    min_count: int = 1
    seconds: dict[str, float] = {}
    resumed: list[str] = []
    min_confidence_given: bool = False  # then it is the bar for edits too, even if it equals the default
    last_update: PostsRead | None = None
    tuning: TuningSummary | None = None
    parts: str = ""
    files: Signatures = {}
