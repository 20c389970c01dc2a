"""How good a lexicon is, by people's judgment of random entries and random posts (Zalmout et al., section 5.2).

An audit is of the model before reviews, and changes no entry. Otherwise correcting the sampled words would make the
sample look better than the lexicon that it stands for.
"""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING, Generic

from neolex.corpus.query import every_token
from neolex.errors import InputError
from neolex.metrics.intervals import effective_size, wilson
from neolex.metrics.matching import relaxed
from neolex.reviews.decisions import checked_meaning, review_key
from neolex.reviews.logbook import Logbook, Step, identity, person
from neolex.reviews.sampling import AnEntry, digest, shuffled

if TYPE_CHECKING:
    from neolex.corpus.examples import Example

_ABOUT = {
    "precision": "random entries are new words",
    "meanings": "sure meanings of random entries are right",
    "recall": "new words in random posts are in the lexicon",
    "posts": "random posts hold a new word",
}


@dataclass(frozen=True)
class Estimate:
    """A share with its 95% interval. Before anything is judged, `value` is None and the interval is 0 to 1."""

    measure: str
    about: str
    hits: int
    total: int
    value: float | None
    low: float
    high: float
    summary: str
    note: str = ""  # why some answers don't count

    @classmethod
    def of(cls, measure: str, groups: Sequence[tuple[int, int]]) -> Estimate:
        """Each group is the hits and trials of one sampled thing."""
        hits, total, about = sum(hit for hit, _ in groups), sum(size for _, size in groups), _ABOUT[measure]
        if not total:
            return cls(measure, about, 0, 0, None, 0.0, 1.0, f"It isn't known yet how many {about}.")
        value = hits / total
        low, high = wilson(value, effective_size(groups))
        summary = f"{hits:,} of {total:,} {about}: {value:.0%} (95% interval {low:.0%} to {high:.0%})."
        return cls(measure, about, hits, total, value, low, high, summary)


class Audits(Generic[AnEntry]):
    """Judging a thing again replaces one's own earlier answer. Among reviewers the majority wins; a tie is a no."""

    def __init__(
        self,
        logbook: Logbook,
        listed: Callable[[], Sequence[AnEntry]],
        posts: Callable[[], Sequence[Example]],
        seed: int,
    ) -> None:
        """`listed` gives the lexicon before reviews, and `posts` the model's random posts."""
        self._logbook, self._listed, self._random_posts, self._seed = logbook, listed, posts, seed

    @cached_property
    def _entries(self) -> dict[str, AnEntry]:
        return {entry.word: entry for entry in shuffled(self._listed(), "audit", self._seed)}

    @cached_property
    def _posts(self) -> dict[str, Example]:
        return {_post_key(post.text): post for post in self._random_posts()}

    def next_entry(self) -> AnEntry | None:
        return next(self.unjudged_entries(), None)

    def unjudged_entries(self) -> Iterator[AnEntry]:
        judged = {word for (word,) in self._logbook.answers("audited_entries", "word")}
        return (entry for word, entry in self._entries.items() if word not in judged)

    def judge_entry(
        self,
        word: str,
        is_new: bool | None,
        meaning: str | None = None,
        is_right: bool | None = None,
        reviewer: str = "",
    ) -> None:
        """Whether it is a new word, and whether the meaning shown is right. None is "can't tell"."""
        if (key := review_key(word)) not in self._entries:
            raise InputError(f"{key!r} isn't in the lexicon that is being audited")
        shown = checked_meaning(key, meaning or "", offered=False) or None
        self._logbook.add("audited_entries", key, is_new, shown, is_right if shown else None, person(reviewer))

    def next_post(self) -> Example | None:
        """None when all are marked, or the model holds no posts."""
        return next(self.unmarked_posts(), None)

    def unmarked_posts(self) -> Iterator[Example]:
        marked = {post for (post,) in self._logbook.answers("audited_posts", "post")}
        return (post for key, post in self._posts.items() if key not in marked)

    def mark_post(self, text: str, words: Iterable[str], reviewer: str = "") -> None:
        """Name every new word or expression in a post. None at all is an answer too."""
        if (post := _post_key(text)) not in self._posts:
            raise InputError("this isn't one of the model's random posts; ask for the next one")
        whole, keys = f" {_keys(text)} ", []
        for word in [words] if isinstance(words, str) else words:
            if not (key := _keys(word)) or f" {key} " not in whole:
                raise InputError(f"{word[:40]!r} isn't a word of this post")
            keys.append(review_key(key))
        self._logbook.add("audited_posts", post, json.dumps(sorted(set(keys))), person(reviewer))

    def entry_steps(self, reviewer: str = "") -> list[Step]:
        """A reviewer's judgments of entries, newest first."""
        rows = self._logbook.answers_by(reviewer, "audited_entries", "id, word, is_new, meaning, is_right, time")
        return [Step(id, word, _said(new, meaning, right), time) for id, word, new, meaning, right, time in rows]

    def post_steps(self, reviewer: str = "") -> list[Step]:
        """A reviewer's marks in posts, newest first."""
        rows = self._logbook.answers_by(reviewer, "audited_posts", "id, words, time")
        return [
            Step(id, "", f"A post with {', '.join(json.loads(words)) or 'no new word'}", time)
            for id, words, time in rows
        ]

    def undo_entry(self, reviewer: str = "", id: int | None = None) -> None:
        """Take back one's own judgment, by default the latest."""
        self._logbook.withdraw("audited_entries", reviewer, id)

    def undo_post(self, reviewer: str = "", id: int | None = None) -> None:
        self._logbook.withdraw("audited_posts", reviewer, id)

    def results(self) -> list[Estimate]:
        """Precision, the share of right meanings, recall, and the share of posts with a new word."""
        marks = self._marks()
        found = [(sum(word in self._entries for word in words), len(words)) for words in marks if words]
        posts = [(int(bool(words)), 1) for words in marks]
        return [*self._of_entries(), Estimate.of("recall", found), Estimate.of("posts", posts)]

    def missed(self) -> list[str]:
        """The marked words that the model doesn't list."""
        return sorted({word for words in self._marks() for word in words} - self._entries.keys())

    def _of_entries(self) -> list[Estimate]:
        answers: dict[str, dict[str, tuple[int | None, str | None, int | None]]] = defaultdict(dict)
        columns = "word, reviewer, is_new, meaning, is_right"
        for word, reviewer, is_new, meaning, is_right in self._logbook.answers("audited_entries", columns):
            answers[word][identity(reviewer)] = is_new, meaning, is_right
        new, right = [], []
        # Only an unbroken run is a random sample: answers past a gap were chosen by hand, or by an earlier build.
        run = list(takewhile(answers.__contains__, self._entries))
        for word in run:
            given, best = answers[word].values(), self._entries[word].meaning
            new += _majority(is_new for is_new, _, _ in given)
            right += _majority(vote for _, text, vote in given if best and text and relaxed(text) == relaxed(best.text))
        precision = replace(Estimate.of("precision", new), note=self._uncounted(set(answers), len(run)))
        changed = sum(any(vote is not None for _, _, vote in answers[word].values()) for word in run) - len(right)
        note = f"Answers on meanings that the model no longer gives aren't counted: {changed:,}." if changed else ""
        return [precision, replace(Estimate.of("meanings", right), note=note)]

    def _uncounted(self, judged: set[str], counted: int) -> str:
        """Why the precision rests on fewer entries than were judged."""
        places = [place for place, word in enumerate(self._entries, 1) if word in judged]
        notes = []
        if waiting := len(places) - counted:
            notes.append(
                f"Answers that don't count yet: {waiting:,}. Only an unbroken run of the random order is a fair "
                "sample, and a rebuild, an undo or a colleague's open page has left gaps in it. "
                f"Entries to judge until all count: {places[-1] - len(places):,}."
            )
        if gone := len(judged) - len(places):
            notes.append(f"Answers on words that a rebuild took out of the lexicon aren't counted: {gone:,}.")
        return " ".join(notes)

    def _marks(self) -> list[list[str]]:
        """For each marked post, the words that most of its reviewers marked."""
        answers: dict[str, dict[str, set[str]]] = defaultdict(dict)
        for post, reviewer, words in self._logbook.answers("audited_posts", "post, reviewer, words"):
            answers[post][identity(reviewer)] = set(json.loads(words))
        return [
            [word for word in set().union(*given) if 2 * sum(word in marked for marked in given) > len(given)]
            for given in (list(by_reviewer.values()) for by_reviewer in answers.values())
        ]


def _said(is_new: int | None, meaning: str | None, is_right: int | None) -> str:
    if not is_new:
        return "can't tell" if is_new is None else "not a new word"
    return (
        "a new word" if is_right is None else f"a new word that {'means' if is_right else 'does not mean'} “{meaning}”"
    )


def _majority(votes: Iterable[int | None]) -> list[tuple[int, int]]:
    """One trial, or none if nobody could tell."""
    cast = [vote for vote in votes if vote is not None]
    return [(int(2 * sum(cast) > len(cast)), 1)] if cast else []


def _keys(text: str) -> str:
    return " ".join(key for _, _, key, _ in every_token(text) if key.strip())


def _post_key(text: str) -> str:
    """The same whatever a browser does to line ends."""
    return digest(" ".join(text.split()))
