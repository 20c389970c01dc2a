"""A batch of texts as posts. It is read as one long text, in arrays, so a post with nothing to decide costs little."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from neolex.normalize.post import Post
from neolex.normalize.sites import SiteFinder
from neolex.text.language import are_foreign
from neolex.text.markup import mask


def posts_of(texts: Sequence[str], finder: SiteFinder, every: bool) -> dict[int, Post]:
    """By their numbers, the posts that may have a site, or `every` post. A foreign post has no open word or join."""
    running, known = finder.words.read(" ".join(map(mask, texts))), finder.words.known
    openings = np.array([0, *accumulate(len(text) + 1 for text in texts)])
    bounds = running.offsets.searchsorted(openings)
    owners = np.arange(len(texts)).repeat(bounds[1:] - bounds[:-1])
    foreign = are_foreign(running.votes, bounds)
    numbers, offsets, firsts = running.numbers.data, (running.offsets - openings[owners]).data, bounds.tolist()
    is_foreign = foreign.tolist()
    posts: dict[int, Post] = {}

    def make(number: int) -> Post:
        first, stop = firsts[number : number + 2]
        words = [known[word] for word in numbers[first:stop]]
        posts[number] = Post(texts[number], words, offsets[first:stop], is_foreign[number], [], [], [])
        return posts[number]

    def located(places: np.ndarray) -> Iterator[tuple[int, int]]:
        """Each place in an English post, with that post's number."""
        places = places[~foreign[owners[places]]]
        return zip(places.tolist(), owners[places].tolist(), strict=True)

    for number in range(len(texts)) if every else ():
        make(number)
    for at, number in located(running.open.nonzero()[0]):
        (posts.get(number) or make(number)).open.append(at - firsts[number])
    for at, number in located(finder.joinable.find(running.residues, running.factors)):
        if at + 1 < firsts[number + 1] and finder.may_join(known[numbers[at]].key, known[numbers[at + 1]].key):
            (posts.get(number) or make(number)).joins.append(at - firsts[number])
    return posts
