"""An account of reading: every row is a post, left out for a stated reason, or listed as unreadable."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from msgspec.structs import replace

from neolex.errors import InputError
from neolex.storage.manifest import Input, PostsRead, SkippedRow

LISTED_ROWS = 1000  # the manifest is read by every command, so it lists this many and counts the rest
LISTED_INPUTS = 200
HIDDEN_NAME = "a personal file"
GIVEN_NAME = "the posts given"
_SAID = 5
_VERDICT_ROWS = 5000  # so many bad rows are enough to judge a file by, without reading the rest


@dataclass
class ReadReport:
    """Filled in while posts are read. No cause quotes a post, so the report is as fit to share as the model."""

    inputs: list[Input] = field(default_factory=list)
    skipped: list[SkippedRow] = field(default_factory=list)
    skipped_count: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    private_posts: int = 0  # those that were read because the user asked for them

    @property
    def posts(self) -> int:
        return sum(entry.posts for entry in self.inputs)

    def skip(self, file: str, line: int | None, cause: str) -> None:
        self.skipped_count += 1
        if len(self.skipped) < LISTED_ROWS:
            self.skipped.append(SkippedRow(file, line, cause))

    def hide_name(self, entry: Input, first_note: int) -> None:
        """Forget the name of a file that is private or may be named after a person, in its notes too."""
        entry.name = HIDDEN_NAME
        self.skipped[first_note:] = [replace(row, file=HIDDEN_NAME) for row in self.skipped[first_note:]]

    def account(self) -> PostsRead:
        """What a manifest keeps of this."""
        skipped = self.skipped
        if any(entry.name == HIDDEN_NAME for entry in self.inputs):  # the files passed over may be its attachments
            skipped = [row if row.line else replace(row, file="another file") for row in skipped]
        inputs, rest = self.inputs[:LISTED_INPUTS], self.inputs[LISTED_INPUTS:]
        if rest:
            inputs.append(Input(f"{len(rest):,} more files", posts=sum(entry.posts for entry in rest)))
        return PostsRead(
            inputs=inputs,
            posts=self.posts,
            left_out=dict(+self.left_out),
            private_posts=self.private_posts,
            skipped=skipped,
            skipped_count=self.skipped_count,
        )


def describe(account: PostsRead, where: str = '; see "skipped" in manifest.json') -> list[str]:
    """A few lines for the user. `where` says where the rest of the skipped rows are listed."""
    alike: dict[str, list[Input]] = {}
    for entry in account.inputs:
        fields = ", ".join(f"{part} from {name}" for part, name in entry.fields.items())
        alike.setdefault("; ".join(filter(None, [entry.format, fields])), []).append(entry)
    lines = []
    for how, entries in alike.items():
        names = entries[0].name if len(entries) == 1 else f"{len(entries):,} files"
        posts = sum(entry.posts for entry in entries)
        noun = "post" if posts == 1 else "posts"
        lines.append(f"Read {posts:,} {noun} from {names}" + (f" ({how})." if how else "."))
    if account.private_posts:
        lines.append(f"Private posts among them: {account.private_posts:,}.")
    if account.left_out:
        lines.append("Left out: " + ", ".join(f"{why} ({n:,})" for why, n in account.left_out.items()) + ".")
    return lines + describe_skipped(account, "Skipped", where)


def describe_skipped(account: PostsRead, verb: str, where: str = "") -> list[str]:
    lines = [f"{verb} {InputError(row.cause, row.file, row.line)}." for row in account.skipped[:_SAID]]
    if account.skipped_count > _SAID:
        lines.append(f"{verb} {account.skipped_count - _SAID:,} more{where}.")
    return lines


class Tally:
    """The good and bad rows of one file. A few bad ones are skipped; a file of mostly bad ones is an error."""

    def __init__(self, file: str, noun: str, advice: str = "") -> None:
        self.file, self.noun, self.advice = file, noun, advice
        self.good = self.bad = 0
        self.first: tuple[int, str] | None = None

    def add_bad(self, line: int, cause: str) -> None:
        self.bad += 1
        self.first = min(self.first or (line, cause), (line, cause))

    def judge(self, finished: bool = True) -> None:
        if self.first and self.bad > self.good and (finished or self.bad > _VERDICT_ROWS):
            line, cause = self.first
            count = f"; {self.bad:,} of {self.good + self.bad:,} {self.noun} can't be read" if self.bad > 1 else ""
            raise InputError(cause + count + self.advice, self.file, line)
