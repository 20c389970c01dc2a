"""Deciding a post's sites together, by their odds and the language model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from neolex.ngrams.model import END
from neolex.ngrams.walker import NO_CONTEXT, OPENING, State
from neolex.normalize.choices import Chooser
from neolex.normalize.lattice import Arc, decode, to_htk
from neolex.normalize.post import KEEP, Post, Site
from neolex.text.tokens import BREAK, tokenize

REACH = 2
"""Words of context. Sites with this many words between them can't affect each other under a trigram model."""

CONTEXT_WEIGHT = 0.8
"""Less than 1, because a trigram model of standard text is too sure of itself on posts."""


def decide(post: Post, chooser: Chooser) -> None:
    """Set each site's best option and chances. The result is that of decoding whole sentences, in less time."""
    weight = 1.0 if chooser.as_published else CONTEXT_WEIGHT
    for stretch in _stretches(post.sites):
        if all(map(_is_settled, stretch)):
            for site in stretch:
                site.best, site.chances = 0, (site.certainty or 0.0,)
            continue
        columns = []
        for site, following in zip(stretch, [*stretch[1:], None], strict=True):
            after = context(post, site.stop, following.first if following else site.stop + REACH)
            columns.append([(ids + after, score) for ids, score in _arcs(post, site, weight)])
        path, posteriors = decode(columns, chooser.walker, state_before(post, stretch[0].first, chooser), weight)
        for site, arc, shares in zip(stretch, path, posteriors, strict=True):
            options, certainty = len(site.choice.options), site.certainty
            site.best = arc if arc < options else KEEP
            site.chances = shares[:options] if certainty is None else [certainty * share for share in shares]


def _is_settled(site: Site) -> bool:
    return len(site.choice.options) == 1 and site.certainty is not None


def context(post: Post, first: int, stop: int) -> tuple[int, ...]:
    """The ids of these words as written, and END if the post stops short of `stop`."""
    ids: tuple[int, ...] = ()
    for word in post.words[first:stop]:
        ids += word.lexeme.ids
    return (*ids, END) if stop > len(post.words) else ids


def state_before(post: Post, at: int, chooser: Chooser) -> State:
    return chooser.walker.walk(OPENING if at < REACH else NO_CONTEXT, context(post, max(at - REACH, 0), at))[1]


def lattices(post: Post, chooser: Chooser) -> Iterator[str]:
    """Each sentence in HTK's format. Adding the language model's weighted scores to a path's gives what we rank by."""
    weight = 1.0 if chooser.as_published else CONTEXT_WEIGHT
    sites = {site.first: site for site in post.sites}
    columns: list[list[tuple[Sequence[str], float]]] = []
    at = 0
    while at < len(post.words):
        word, site = post.words[at], sites.get(at)
        if site:
            texts = [[token.key for token in tokenize(option.meaning.text)] for option in site.choice.options]
            texts.append([word.key for word in post.words[at : site.stop]])
            columns.append(
                [(text, arc[1]) for text, arc in zip(texts, _arcs(post, site, weight), strict=False) if text]
            )
        elif word.lexeme.type != BREAK:
            columns.append([([word.key], 0.0)])
        at = site.stop if site else at + 1
        if columns and (word.lexeme.ids[-1] == END or at == len(post.words)):
            yield to_htk(columns)
            columns = []


def _arcs(post: Post, site: Site, weight: float) -> list[Arc]:
    """The options, and last, if context has a say in that, the words as written."""
    arcs = [(option.ids, option.odds + site.shift - weight * option.commoner) for option in site.choice.options]
    return arcs if site.certainty is not None else [*arcs, (site.choice.own, 0.0)]


def _stretches(sites: Sequence[Site]) -> Iterator[list[Site]]:
    stretch: list[Site] = []
    for site in sites:
        if stretch and site.first - stretch[-1].stop >= REACH:
            yield stretch
            stretch = []
        stretch.append(site)
    if stretch:
        yield stretch
