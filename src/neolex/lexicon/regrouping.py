"""Senses as reviewers have merged and split them, and the citations that they have moved."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from neolex.errors import InputError
from neolex.labels import Category
from neolex.lexicon.parts import Parts
from neolex.reviews.decisions import Decision
from neolex.reviews.reviews import Reviews
from neolex.reviews.selections import Cited, Selection, digest_of
from neolex.senses.store import GENERAL, StoredSense

if TYPE_CHECKING:
    import numpy as np

    from neolex.corpus.search import Uses

_EXAMPLES = 5


def senses_in_force(parts: Parts, reviews: Reviews, word: str) -> tuple[StoredSense, ...]:
    """The build's senses after the reviewers' regroupings. Empty if neither has divided the word's uses."""
    stored, decisions = parts.senses_of(word), reviews.regroupings().get(word)
    return _regrouped(parts, word, stored, decisions) if decisions and can_regroup(parts, word) else stored


def can_regroup(parts: Parts, word: str) -> bool:
    return parts.posts is not None and all(sense.members for sense in parts.senses_of(word))


def merge(
    parts: Parts, reviews: Reviews, word: str, sense: str, into: str, reviewer: str = "", seen: int | None = None
) -> Decision:
    """Give all of one sense's uses to another, which keeps its meaning. `seen` is as in `Reviews.regroup`."""
    _check(parts, reviews, word, sense, into)
    if sense == into:
        raise InputError("a sense can't be merged into itself; choose another")
    return reviews.regroup(word, Selection(sense=sense), into, reviewer=reviewer, seen=seen)


def move(
    parts: Parts,
    reviews: Reviews,
    word: str,
    *,
    posts: Sequence[int] = (),
    sense: str = GENERAL,
    community: str = "",
    to: str = "",
    meaning: str = "",
    reviewer: str = "",
    seen: int | None = None,
) -> Decision:
    """Give some posts, or a `sense`'s uses in a `community`, to the sense `to` or to a new one with this `meaning`."""
    from neolex.corpus.search import Uses

    if bool(posts) == bool(community):
        raise InputError("say which uses to move: either tick some citations, or name a community")
    if bool(to) == bool(meaning.strip()):
        raise InputError("say where they go: either choose a sense, or write what the new one means")
    _check(parts, reviews, word, *filter(None, (community and sense, to)))
    if (key := " ".join(meaning.lower().split())) in _keys(parts, reviews, word):
        raise InputError(f"{word!r} already has the sense {key!r}; choose it, or give the new one another meaning")
    assert parts.posts is not None
    store, uses = parts.posts, Uses.of(parts.posts, word)
    if community:
        number = store.named.number(community)
        own = next((s for s in senses_in_force(parts, reviews, word) if s.key == sense), None)
        if number not in (uses_of(uses, own) if own else uses).communities:
            raise InputError(f"this sense of {word!r} has no uses in {store.named.names[number]}")
        selection = Selection(sense=sense, community=store.named.names[number])
    else:
        posts = sorted(set(posts))
        if not set(posts) <= set(uses.posts.tolist()):
            raise InputError(f"not all of those posts use {word!r}; the model may have been rebuilt, so choose again")
        texts = store.texts(posts)
        cited = (Cited(post, int(store.days[post]), digest_of(text)) for post, text in zip(posts, texts, strict=True))
        selection = Selection(tuple(cited))
    return reviews.regroup(word, selection, to, meaning, reviewer, seen)


def uses_of(every: Uses, *senses: StoredSense) -> Uses:
    """Of all a word's uses, those that have one of these senses."""
    import numpy as np

    from neolex.senses.members import unpack_posts

    return every.only(np.isin(every.posts, np.concatenate([unpack_posts(sense.members) for sense in senses])))


def _keys(parts: Parts, reviews: Reviews, word: str) -> list[str]:
    return [sense.key for sense in senses_in_force(parts, reviews, word)] or [GENERAL]


def _check(parts: Parts, reviews: Reviews, word: str, *keys: str) -> None:
    if not can_regroup(parts, word):
        raise InputError(f"this model doesn't know which posts have each sense of {word!r}; build it again")
    known = _keys(parts, reviews, word)
    for key in keys:
        if key not in known:
            raise InputError(f"{word!r} has no sense {key[:40]!r} now; choose one of {', '.join(known)}")


def _regrouped(
    parts: Parts, word: str, stored: Sequence[StoredSense], decisions: Sequence[Decision]
) -> tuple[StoredSense, ...]:
    """A sense that is left with no use is gone. A decision about one that a rebuild no longer finds does nothing."""
    import numpy as np

    from neolex.corpus.search import Uses
    from neolex.senses.members import unpack_posts

    assert parts.posts is not None
    every = Uses.of(parts.posts, word)
    senses = {sense.key: sense for sense in stored} or {GENERAL: StoredSense(GENERAL, Category.STANDARD.value, 0.0, 0)}
    numbers = {key: number for number, key in enumerate(senses)}
    labels = np.zeros(len(every), np.int64)
    for sense in stored:
        labels[np.isin(every.posts, unpack_posts(sense.members))] = numbers[sense.key]
    before = labels.copy()
    for decision in decisions:
        if decision.meaning and decision.sense not in senses:
            numbers[decision.sense] = len(senses)
            senses[decision.sense] = StoredSense(decision.sense, Category.STANDARD.value, 1.0, 0, meanings=())
        if decision.sense not in senses:
            continue
        selection = Selection.read(decision.uses)
        if selection.posts:
            chosen = np.isin(every.posts, _found(every, selection.posts))
        else:
            chosen = labels == numbers.get(selection.sense, -1)
            if selection.community:
                named = parts.posts.named
                chosen &= selection.community in named and every.communities == named.number(selection.community)
        labels[chosen] = numbers[decision.sense]
    kept = []
    for number, sense in enumerate(senses.values()):
        members = labels == number
        if members.any():
            is_untouched = sense.members and (members == (before == number)).all()
            kept.append(sense if is_untouched else _recounted(parts, sense, every.only(members)))
    return tuple(sorted(kept, key=lambda sense: -sense.count))


def _found(every: Uses, cited: Sequence[Cited]) -> np.ndarray:
    """The numbers that these posts have now."""
    import numpy as np

    def matching(posts: np.ndarray) -> np.ndarray:
        return posts[np.array([digest_of(text) in digests for text in every.store.texts(posts)], bool)]

    digests = {each.digest for each in cited}
    found = matching(np.intersect1d(every.posts, [each.post for each in cited]))
    if len(found) == len(cited):
        return found
    return matching(np.unique(every.posts[np.isin(every.days, [each.day for each in cited])]))


def _recounted(parts: Parts, sense: StoredSense, uses: Uses) -> StoredSense:
    from neolex.senses.members import pack_posts

    own = set(uses.posts.tolist())
    examples = [post for post in sense.posts if post in own] + uses.posts[uses.best(_EXAMPLES)].tolist()
    return replace(
        sense,
        count=len(uses),
        first_post=int(uses.posts[uses.by_time()[0]]),
        posts=tuple(dict.fromkeys(examples))[:_EXAMPLES],
        history=parts.change.history_of(uses) if parts.change else b"",
        members=pack_posts(uses.posts),
    )
