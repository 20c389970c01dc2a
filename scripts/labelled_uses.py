"""The labelled uses in training/, with their posts. The files refer to posts by corpus and line, and hold no post."""

import csv
import io
import json
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import zstandard

from neolex.senses.labelled import answer_for
from neolex.text.tokens import key_of

TRAINING = Path(__file__).parent.parent / "training"
AS_WRITTEN = ("name", "standard", "foreign")


class Label(NamedTuple):
    text: str
    start: int
    end: int
    community: str | None
    word: str
    label: str  # informal, established, or one of AS_WRITTEN
    right: tuple[str, ...]
    wrong: tuple[str, ...]  # the other meanings that were on offer when it was labelled
    corpus: str

    @property
    def is_lower(self):
        return self.text[self.start : self.end] == self.text[self.start : self.end].lower()

    @property
    def answers(self):
        return [f"<{self.label}>", *self.right] if self.label in AS_WRITTEN else list(self.right)

    def verdict(self, candidate):
        """Whether the candidate is right here. None for a meaning that wasn't on offer, and may be as good as any."""
        text = candidate.meaning.text.lower()
        if answer_for(candidate) in self.answers or _plain(text) in map(_plain, self.right):
            return True
        if self.label in AS_WRITTEN or text in self.wrong or candidate.is_rival:
            return False
        return False if self.right and candidate.can_replace and not candidate.usage else None


def _plain(text):
    return text.replace("-", " ").replace(":", "").replace(",", "")


def _rows(name):
    with open(TRAINING / name, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def _texts(cell):
    return tuple(cell.lower().split("|")) if cell else ()


def real_uses(name, corpora):
    labels = []
    for corpus, rows in groupby(_rows(name), lambda row: row["corpus"]):
        with open(corpora / f"{corpus}.jsonl.zst", "rb") as file:
            lines = list(io.TextIOWrapper(zstandard.ZstdDecompressor().stream_reader(file), "utf-8", newline="\n"))
        for row in rows:
            post, span = json.loads(lines[int(row["line"]) - 1]), (int(row["start"]), int(row["end"]))
            answers = row["label"], _texts(row["right"]), _texts(row["wrong"])
            labels.append(Label(post["text"], *span, post.get("community"), row["word"], *answers, corpus))
    return labels


def written_uses():
    labels = []
    for row in _rows("uses_written.tsv"):
        before, rest = row["text"].split("«")
        word, after = rest.split("»")
        span, answers = (len(before), len(before) + len(word)), (row["label"], _texts(row["right"]), ())
        labels.append(Label(before + word + after, *span, None, key_of(word), *answers, "written"))
    return labels
