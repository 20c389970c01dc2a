"""Records made from the store, for what the build didn't track: a long phrase, a rare word, or one sense of a word."""

from __future__ import annotations

from weakref import WeakKeyDictionary

import numpy as np

from neolex.change import rises
from neolex.change.communities import Reach, characteristic
from neolex.change.findings import TOO_LITTLE_DATA
from neolex.change.mix import Mix
from neolex.change.records import BURST, COUNT, FAIR_SHARES, FEW_POSTS, FEWEST_AUTHORS, NONE, TERM, Records, Tally
from neolex.corpus.posts import REPEATS, Posts
from neolex.corpus.search import Uses
from neolex.corpus.store import NO_DATE

# Each sense of each word asks for these, and neither may keep a store's files open.
_CELL_WORDS: WeakKeyDictionary[Posts, tuple[np.ndarray, np.ndarray]] = WeakKeyDictionary()
_REACH: WeakKeyDictionary[Posts, Reach] = WeakKeyDictionary()


def records_of(uses: Uses, mix: Mix, rise_bar: float, fall_bar: float) -> Records | None:
    """None if the term is never used. A change needs the evidence that the build asked of tracked terms."""
    store, calendar = uses.store, uses.store.calendar
    if not len(uses):
        return None
    tally = _tally(uses, mix)
    terms = np.zeros(1, TERM)
    terms["uses"], terms["posts"] = tally.total_uses, tally.total_posts
    terms["first_day"], terms["first_community"] = tally.first_days, tally.first_communities
    terms["communities"] = len(tally.local_posts)
    terms["dissemination"] = len(tally.local_posts) / _reach(store)(tally.local_posts.sum())
    terms["status"], terms["takeoff"] = TOO_LITTLE_DATA, NONE
    if rises.can_be_tested(tally.damped)[0]:
        judged, volumes = terms.copy(), mix.volumes(mix.leanings(tally))
        changes = rises.find_changes(tally.damped, volumes)
        rises.record(judged, tally.damped, volumes, calendar, changes, rise_bar, fall_bar)
        if not _is_one_persons_change(uses, mix, judged[0]):
            terms = judged
    counts = np.zeros((1, len(calendar)), COUNT)
    counts["uses"], counts["damped"] = tally.uses, tally.damped
    counts["communities"] = np.minimum(tally.communities, 0xFFFF)
    return Records(terms, counts, characteristic(tally, store.community_words))


def _is_one_persons_change(uses: Uses, mix: Mix, record: np.void) -> bool:
    store, posts = uses.store, uses.posts[uses.firsts]
    if not (store.has_authors and (record["rise"] or record["fall"])) or store.authors.max() + 1 < FEWEST_AUTHORS:
        return False
    posts = posts[store.periods(posts) >= record["takeoff"]]
    return mix.is_one_persons(store.authors[posts], store.communities[posts])


def _tally(uses: Uses, mix: Mix) -> Tally:
    store, periods = uses.store, len(uses.store.calendar)
    posts = uses.posts[uses.firsts]
    dated = posts[store.days[posts] != NO_DATE] if periods else posts[:0]
    days, communities = store.days[dated], store.communities[dated]
    first = np.lexsort((communities, days))[:1]
    placed = np.unique(_cells(store, dated[communities != NONE])) % max(periods, 1)
    local, local_posts = np.unique(store.communities[posts], return_counts=True)
    return Tally(
        first_term=0,
        total_uses=np.array([len(uses)]),
        total_posts=np.array([len(posts)]),
        first_days=np.append(days[first], NO_DATE)[:1],
        first_communities=np.append(communities[first], NONE)[:1],
        uses=np.bincount(store.periods(uses.posts[np.isin(uses.posts, dated)]), minlength=periods)[None],
        damped=_damped(store, mix, dated[store.flaws[dated] & REPEATS == 0])[None],
        communities=np.bincount(placed, minlength=periods)[None],
        local_terms=np.zeros(np.count_nonzero(local != NONE), np.int64),
        local_communities=local[local != NONE],
        local_posts=local_posts[local != NONE],
    )


def _cells(store: Posts, posts: np.ndarray) -> np.ndarray:
    """Each dated post's community and period as one number."""
    return (store.communities[posts].astype(np.int64) + 1) * len(store.calendar) + store.periods(posts)


def _cell_words(store: Posts) -> tuple[np.ndarray, np.ndarray]:
    """The cells that have posts, and the words written in each."""
    if store not in _CELL_WORDS:
        dated = np.flatnonzero(store.days != NO_DATE)
        posts = np.sort(_cells(store, dated) << 32 | store.sizes[dated])  # several times as fast as np.unique
        firsts = np.flatnonzero(np.diff(posts >> 32, prepend=-1))
        _CELL_WORDS[store] = posts[firsts] >> 32, np.add.reduceat(posts & 0xFFFFFFFF, firsts)
    return _CELL_WORDS[store]


def _reach(store: Posts) -> Reach:
    if store not in _REACH:
        _REACH[store] = Reach(store.community_words)
    return _REACH[store]


def _damped(store: Posts, mix: Mix, posts: np.ndarray) -> np.ndarray:
    """These dated posts by period, with each community's bursts capped as `tally` caps them."""
    calendar = store.calendar
    if not len(posts):
        return np.zeros(len(calendar), np.float32)
    cells, counts = np.unique(_cells(store, posts), return_counts=True)
    communities, periods = np.divmod(cells, len(calendar))
    damped = counts.astype(np.float64)
    if (busy := (counts > 1) & (communities > 0) & ~np.isin(communities - 1, mix.communities)).any():
        known, words = _cell_words(store)
        shares = words[known.searchsorted(cells[busy])] / calendar.words[periods[busy]]
        in_period, ever = (
            np.bincount(periods, counts)[periods[busy]],
            np.bincount(communities, counts)[communities[busy]],
        )
        caps = np.maximum(1, FAIR_SHARES * shares * np.maximum(in_period, FEW_POSTS))
        is_burst = (counts[busy] >= BURST * caps) & (2 * counts[busy] > ever)
        damped[busy] = np.where(is_burst, 0, np.minimum(counts[busy], caps))
    return np.bincount(periods, damped, len(calendar)).astype(np.float32)
