"""Gold normalizations, gathered as Zalmout et al. did: several people each give up to five for a word in context."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from neolex.errors import InputError
from neolex.labels import KINDS
from neolex.meanings.meaning import guess_kind
from neolex.metrics.matching import agreed
from neolex.reviews.decisions import checked_choice, checked_meaning, review_key
from neolex.reviews.logbook import Logbook, Step, identity, person
from neolex.reviews.sampling import Reviewable, shuffled
from neolex.text.tokens import key_of, tokenize

MOST = 5


class Item(NamedTuple):
    """A word in context, at text[start:end]."""

    word: str
    text: str
    start: int
    end: int


class _Answer(NamedTuple):
    kind: str | None
    normalizations: list[str]


class Annotations:
    """There is one item for a word. Answering again replaces one's own earlier answer."""

    def __init__(self, logbook: Logbook, listed: Callable[[], Sequence[Reviewable]], seed: int) -> None:
        """`listed` gives the lexicon before reviews."""
        self._logbook, self._listed, self._seed = logbook, listed, seed

    @cached_property
    def _entries(self) -> list[Reviewable]:
        return shuffled(self._listed(), "annotation", self._seed)

    def next(self, annotator: str) -> Item | None:
        """What others have answered comes first, even after a rebuild, so that all work on the same items."""
        name, items = identity(_named(annotator)), self._answers()
        if begun := next((item for item, answers in items.items() if name not in answers), None):
            return begun
        done = {item.word for item in items}
        uses = ((entry.word, use) for entry in self._entries if entry.word not in done for use in entry.uses(1))
        return next((Item(word, use.text, use.start, use.end) for word, use in uses), None)

    def add(self, item: Item, normalizations: Iterable[str], annotator: str, kind: str | None = None) -> None:
        """No normalization means "not sure"."""
        word, (_, text, start, end) = review_key(item.word), item
        used = text[start:end] if 0 <= start < end <= len(text) else ""
        if word not in (key_of(used), " ".join(token.key for token in tokenize(used))):
            raise InputError(f"{word!r} isn't at {start} to {end} in this text")
        texts = [normalizations] if isinstance(normalizations, str) else normalizations
        given = list(dict.fromkeys(filter(None, (checked_meaning(word, text, offered=False) for text in texts))))
        if len(given) > MOST:
            raise InputError(f"there are {len(given)} normalizations; give at most {MOST}")
        text = text.encode("utf-8", "replace").decode()
        kind = checked_choice("kind", kind, KINDS)
        self._logbook.add("annotations", word, text, start, end, kind, json.dumps(given), _named(annotator))

    def steps(self, annotator: str) -> list[Step]:
        """An annotator's answers, newest first."""
        rows = self._logbook.answers_by(annotator, "annotations", "id, word, normalizations, time")
        return [Step(id, word, ", ".join(json.loads(given)) or "not sure", time) for id, word, given, time in rows]

    def undo(self, annotator: str, id: int | None = None) -> None:
        """Take back one's own answer, by default the latest."""
        self._logbook.withdraw("annotations", _named(annotator), id)

    def progress(self) -> dict[str, int]:
        """How many items each annotator has answered, under the name as they first typed it."""
        names = {identity(name): name for (name,) in reversed(self._logbook.answers("annotations", "annotator"))}
        return dict(Counter(names[name] for answers in self._answers().values() for name in answers))

    def gold(self) -> list[dict[str, Any]]:
        """Rows for `neolex evaluate meanings`, without the annotators' names."""
        rows = []
        for item, by_name in self._answers().items():
            answers = [by_name[name] for name in sorted(by_name)]
            lists = [answer.normalizations for answer in answers]
            kinds = [kind for kind, _ in Counter(answer.kind for answer in answers if answer.kind).most_common()]
            kinds += [guess_kind(item.word, text) for text in agreed(lists, least=1)[:1]]
            rows.append(
                {"word": item.word, "kind": next(iter(kinds), "novel")} | item._asdict() | {"annotations": lists}
            )
        return rows

    def _answers(self) -> dict[Item, dict[str, _Answer]]:
        items: dict[Item, dict[str, _Answer]] = defaultdict(dict)
        columns = "word, text, start, stop, annotator, kind, normalizations"
        for *item, annotator, kind, given in self._logbook.answers("annotations", columns):
            items[Item(*item)][identity(annotator)] = _Answer(kind, json.loads(given))
        return dict(items)


def _named(annotator: str) -> str:
    if not annotator.strip():
        raise InputError("give your name: each annotator's answers are kept apart")
    return person(annotator)
