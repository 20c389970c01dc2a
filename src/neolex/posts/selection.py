"""Choosing posts by community and date."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from neolex.errors import InputError
from neolex.posts.communities import community_key
from neolex.posts.dates import boundary
from neolex.posts.layout import SURROGATE, as_text
from neolex.posts.report import ReadReport
from neolex.settings import Settings
from neolex.text.scrubbing import holds_contact

PRIVATE = "private"
PERSONAL = "personal"
"""Stands for any community that is named after a person."""

_PROFILE = re.compile(r"/?(r/)?u[/_]|/?user/")  # Reddit's, in a table of any layout
_COMMUNITY_CHARACTERS = 100


class Selection:
    """What the inputs share: the filters, and one spelling for each community."""

    def __init__(self, settings: Settings, report: ReadReport) -> None:
        self.settings, self.report = settings, report
        self.since = boundary(settings.since, "--since") if settings.since else None
        self.until = boundary(settings.until, "--until", last=True) if settings.until else None
        self.wanted = {community_key(name): name for name in settings.communities}
        self.spellings: dict[str, str] = {}
        self.community = cache(self._community)

    def _community(self, value: object) -> str | None:
        name = SURROGATE.sub("\ufffd", unicodedata.normalize("NFC", " ".join((as_text(value) or "").split())))
        name = PERSONAL if _PROFILE.match(name) or holds_contact(name) else name[:_COMMUNITY_CHARACTERS]
        return self.spellings.setdefault(community_key(name), name) if name else None

    def apply(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        if self.wanted:
            names = pa.array([self.spellings[key] for key in self.wanted if key in self.spellings], pa.string())
            batch = self.keep(batch, pc.is_in(batch["community"], names), "in other communities")
        for limit, test, why in (
            (self.since, "greater_equal", "before --since"),
            (self.until, "less_equal", "after --until"),
        ):
            if limit is not None:
                batch = self.keep(batch, batch["day"].is_valid(), "without a date to filter by")
                batch = self.keep(batch, pc.call_function(test, [batch["day"], pa.scalar(limit, pa.date32())]), why)
        return batch

    def keep(self, batch: pa.RecordBatch, mask: pa.Array, why: str) -> pa.RecordBatch:
        if not mask.false_count:
            return batch
        self.report.left_out[why] += mask.false_count
        return batch.filter(mask)

    def finish(self) -> None:
        if (private := self.report.left_out[PRIVATE]) and not self.report.posts:
            is_filtered = self.wanted or self.since is not None or self.until is not None
            cause = "every post is private or outside the filters" if is_filtered else "every post is private"
            raise InputError(f"{cause}; add --private to read the private posts ({private:,})")
        if missing := [name for key, name in self.wanted.items() if key not in self.spellings]:
            known = ", ".join(list(self.spellings.values())[:10])
            hint = f"the communities include {known}" if known else "name their column with --community-field"
            raise InputError(f"no post is from the community {missing[0]!r}; {hint}")
