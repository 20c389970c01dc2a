"""Grouping a word's uses into senses: by language, then by case, then by community and topic.

A false sense splits a word's counts and misdates it, so each step holds back unless two kinds of evidence agree. The
uses in other languages are a sense only if the word belongs to one. The capitalized uses are a name only if they are
also about something else than the rest. A topic is a sense only if it has its own meaning or its own substitutes.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from rapidfuzz.fuzz import ratio

from neolex.english.wordlists import wordlists
from neolex.labels import LISTED, Category
from neolex.meanings.meaning import Meaning
from neolex.metrics.matching import relaxed
from neolex.senses.store import GENERAL, LocalMeaning
from neolex.senses.topics import Topics
from neolex.senses.uses import NO_CASE, Uses
from neolex.text.case import LOWER, TITLE
from neolex.vectors.rows import unit

FEWEST_POSTS = 4
"""Fewer don't make a sense."""

_LEAST_SHARE = 0.02  # of a word's posts, for a name or a foreign sense
_LEAD_ABROAD = 1.0  # Zipf points by which it is commoner in another language; *lol* in a Spanish post is still *lol*
_COMMON_ABROAD = 3.7
_LISTED_POSTS = 10
_LISTED_SHARE = 0.15  # of the posts, for a name or a foreign word to be listed by its other sense
_LISTED_CHANCE = 0.1  # that the detector gave the word as a whole; the ratio of two tiny chances means nothing
_LISTED_CHANCE_IF_COMMON = 0.02  # the same for a foreign word of which a third of the uses are plainly English

# Log odds that a use is a name. Mid-sentence, a name has a capital seven times in ten, and slang six in a hundred.
_TITLE_ODDS, _LOWER_ODDS = float(np.log(0.7 / 0.06)), float(np.log(0.27 / 0.9))
_MOST_FROM_COMMUNITY, _MOST_FROM_TIME = 4.0, 2.0
_TOPIC_ODDS = 10.0
_NEIGHBOURS_IN_TIME = 6  # uses on each side
_NAME_APART = 0.17  # the squared distance between the mean topics of the name's uses and the others'
_SAME_NAME = 0.3  # the cosine of those topics from which a name in lower case is still the name

_ANCHOR = 0.55  # a community's confidence in a meaning, from which its uses found a sense
_NEAR = 0.45  # the cosine with a sense's topic from which a use joins it
_VERY_NEAR = 0.7
_ALLOWED = 0.15  # a community's confidence in a meaning
_SAME_TOPIC = 0.5  # the cosine of two senses' topics from which one without a meaning joins the other
_UNEXPLAINED_LETTERS = 3  # a longer word that has two topics seldom has two senses
_UNEXPLAINED_SHARE, _UNEXPLAINED_POSTS = 0.05, 15  # for a sense that has no meaning
_ALIKE_WORDING = 80  # percent of letters in common
_WORTH_KEEPING = 0.1
_MOST_MEANINGS = 3


@dataclass(frozen=True, eq=False)
class Word:
    """A word's uses, and what the earlier stages found of it as a whole."""

    text: str
    uses: Uses
    days: np.ndarray
    communities: np.ndarray  # each use's, or -1
    community_names: Sequence[str]
    category: str
    probabilities: Mapping[str, float]  # of each category
    meanings: Sequence[Meaning]
    local: Mapping[int, Sequence[LocalMeaning]]  # its meanings in the communities where it may be their own initialism
    substitutes: Sequence[np.ndarray]  # for each group of its contexts, the ids of words that could stand in for it
    topics: Topics
    community_topics: np.ndarray  # the last row, of zeros, is for a post without one

    @cached_property
    def contexts(self) -> np.ndarray:
        """A unit vector for each use: the topic of the words around it, and that of its community."""
        return unit(self.topics.of_runs(self.uses.windows) + self.community_topics[self.communities])


@dataclass(frozen=True, eq=False)
class Group:
    key: str  # names the sense from one build to the next: GENERAL, "name", "foreign", its meaning or a substitute
    members: np.ndarray  # whether each use belongs
    category: str
    probability: float  # that it is a coinage, variant or initialism
    meanings: tuple[Meaning, ...] | None  # None stands for the word's own


def group_uses(word: Word) -> list[Group]:
    """The word's senses. Every use is in exactly one."""
    listed = sum(word.probabilities[category] for category in LISTED)
    rest = Group(GENERAL, np.ones(len(word.uses), bool), word.category, listed, None)
    groups = []
    for category, find in ((Category.FOREIGN, _foreign_uses), (Category.NAME, _name_uses)):
        found = find(word, rest.members)
        if found is not None and (others := _without(word, rest, found, category)):
            groups.append(Group(category.value, found, category.value, 0.0, ()))
            rest = others
    return _by_topic(word, rest) + groups


def _without(word: Word, group: Group, taken: np.ndarray, category: str) -> Group | None:
    """What is left of a group without its uses of this category. None if either part isn't a sense of its own."""
    left = group.members & ~taken
    if taken.sum() < max(FEWEST_POSTS, _LEAST_SHARE * len(taken)) or left.sum() < FEWEST_POSTS:
        return None
    if group.category != category:
        return replace(group, members=left) if group.category in (*LISTED, Category.NAME) else None
    # The detector judged all the uses together. The others are whatever it found likeliest after this category.
    chance = group.probability / max(1 - word.probabilities[category], 1e-6)
    in_english = (left & word.uses.english).sum()
    least = _LISTED_CHANCE_IF_COMMON if category == Category.FOREIGN and in_english >= len(left) / 3 else _LISTED_CHANCE
    if group.probability < least or chance < 0.5 or in_english < max(_LISTED_POSTS, _LISTED_SHARE * len(left)):
        return None
    return Group(GENERAL, left, max(LISTED, key=word.probabilities.__getitem__), min(chance, 0.99), None)


# Language


def _foreign_uses(word: Word, among: np.ndarray) -> np.ndarray | None:
    lists, foreign = wordlists(), word.uses.foreign
    if (foreign & (word.uses.case == LOWER)).sum() < max(FEWEST_POSTS, foreign.sum() / 2):
        return None  # capitals are borrowed with their meaning, as in DM
    if lists.foreign_zipf(word.text) < max(lists.zipf(word.text) + _LEAD_ABROAD, _COMMON_ABROAD):
        return None
    # A post too short to show its language is in that of the word's other uses in its community.
    abroad = _in_community(word, foreign) > _in_community(word, word.uses.english)
    return among & (foreign | abroad & ~word.uses.english)


def _in_community(word: Word, values: np.ndarray) -> np.ndarray:
    """For each use, the sum of these values over the other uses in its community."""
    cells = np.unique(word.communities, return_inverse=True)[1]
    return np.where(word.communities >= 0, np.bincount(cells, values)[cells] - values, 0)


# Case


def _name_uses(word: Word, among: np.ndarray) -> np.ndarray | None:
    """The capitalized uses, and those like them in community, topic and time, whatever their case."""
    titled, lower = among & (word.uses.case == TITLE), among & (word.uses.case == LOWER)
    if titled.sum() < max(FEWEST_POSTS, _LEAST_SHARE * len(among)) or lower.sum() < FEWEST_POSTS:
        return None
    if word.category not in (*LISTED, Category.NAME, Category.FOREIGN) or not word.text.isalpha():
        return None
    own = _TITLE_ODDS * titled + _LOWER_ODDS * lower
    odds = own + _in_community(word, own).clip(-_MOST_FROM_COMMUNITY, _MOST_FROM_COMMUNITY)
    name, other = among & (odds > 0), among & (odds < 0)
    if min(name.sum(), other.sum()) < FEWEST_POSTS:
        return None
    if _apart(word.contexts[name], word.contexts[other]) < _NAME_APART + 1 / min(name.sum(), other.sum()):
        return None
    if word.category == Category.NAME and _cosine(word.contexts[name], word.contexts[other]) > _SAME_NAME:
        return None
    for _ in range(2):
        as_name, as_other = word.contexts[name].mean(axis=0), word.contexts[other].mean(axis=0)
        topic = (word.contexts - (as_name + as_other) / 2) @ (as_name - as_other)
        name = among & (odds + _TOPIC_ODDS * topic + _odds_at_the_time(word.days, name, other) > 0)
        other = among & ~name
        if not name.any() or not other.any():
            return None
    cased = word.uses.case != NO_CASE
    is_clear = (titled & name).sum() >= 0.4 * (cased & name).sum() and (titled & other).sum() <= (
        lower & other
    ).sum() / 2
    return name if is_clear else None


def _cosine(first: np.ndarray, second: np.ndarray) -> float:
    return float(unit(first.mean(axis=0)) @ unit(second.mean(axis=0)))


def _apart(first: np.ndarray, second: np.ndarray) -> float:
    """The squared distance between the means of two sets of vectors, less what chance gives sets so small."""
    distance = ((first.mean(axis=0) - second.mean(axis=0)) ** 2).sum()
    return float(distance - sum(vectors.var(axis=0, ddof=1).sum() / len(vectors) for vectors in (first, second)))


def _odds_at_the_time(days: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each use, the log odds of the first group against the second among the uses nearest in time."""
    order = np.argsort(days, kind="stable")
    window = np.ones(2 * _NEIGHBOURS_IN_TIME + 1)
    window[_NEIGHBOURS_IN_TIME] = 0
    middle = slice(_NEIGHBOURS_IN_TIME, -_NEIGHBOURS_IN_TIME)
    near_first, near_second = (np.convolve(group[order], window)[middle] + 0.5 for group in (first, second))
    odds = np.empty(len(days))
    odds[order] = np.log(near_first / near_second)
    return odds.clip(-_MOST_FROM_TIME, _MOST_FROM_TIME)


# Community and topic


def _by_topic(word: Word, whole: Group) -> list[Group]:
    if whole.category not in (*LISTED, Category.NAME) or not word.local:
        return [whole]
    anchored = _anchored(word, whole.members)
    seeds = dict(anchored)
    if len(word.text) <= _UNEXPLAINED_LETTERS:
        seeds |= _unexplained(word, whole.members, anchored)
    if not seeds:
        return [whole]
    centres = unit(np.array([word.contexts[members].mean(axis=0) for members in seeds.values()]))
    fits = word.contexts @ centres.T
    # A sense with a meaning spreads only to the communities that allow it, since one game is much like another.
    for number, text in enumerate(anchored):
        allowing = [community for community, meanings in word.local.items() if _allows(meanings, text)]
        unjudged = ~np.isin(word.communities, list(word.local)) & (fits[:, number] >= _VERY_NEAR)
        fits[:, number] *= np.isin(word.communities, allowing) | unjudged
    labels = np.where(fits.max(axis=1) >= _NEAR, fits.argmax(axis=1), -1)
    for number, members in enumerate(anchored.values()):
        labels[members] = number
    labels[~whole.members] = len(seeds)

    general = word.meanings[0].text if word.meanings else ""
    groups = []
    for number, key in enumerate(seeds):
        members = labels == number
        if _is_alike(key, general) or members.sum() < FEWEST_POSTS:
            labels[members] = -1
        else:
            groups.append(replace(whole, key=key, members=members, meanings=_meanings(word, members, seeds[key])))
    rest = labels == -1
    if groups and rest.sum() < FEWEST_POSTS:
        largest = max(groups, key=lambda group: group.members.sum())
        return [replace(group, members=group.members | rest) if group is largest else group for group in groups]
    return [replace(whole, members=rest), *groups]


def _allows(meanings: Sequence[LocalMeaning], text: str) -> bool:
    return bool(meanings) and meanings[0].text == text and meanings[0].confidence >= _ALLOWED


def _is_alike(text: str, other: str) -> bool:
    """Two wordings of one meaning, as "laugh out loud" and "laughing out loud"."""
    return ratio(relaxed(text), relaxed(other)) >= _ALIKE_WORDING


def _anchored(word: Word, among: np.ndarray) -> dict[str, np.ndarray]:
    """For each meaning that some communities are fairly sure of, their uses."""
    communities: dict[str, list[int]] = defaultdict(list)
    for community, meanings in word.local.items():
        if meanings and meanings[0].confidence >= _ANCHOR:
            text = meanings[0].text
            communities[next((known for known in communities if _is_alike(text, known)), text)].append(community)
    found = {text: among & np.isin(word.communities, numbers) for text, numbers in communities.items()}
    return {text: members for text, members in found.items() if members.sum() >= FEWEST_POSTS}


def _unexplained(word: Word, among: np.ndarray, anchored: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The uses near each group of substitutes whose topic no other sense has, if they leave a different rest."""
    found: dict[str, np.ndarray] = {}
    free = among.copy()
    for members in anchored.values():
        free &= ~members
    # The largest group's substitutes describe the general sense.
    taken = [word.topics.of_runs(ids[None])[0] for ids in word.substitutes[:1]]
    taken += [unit(word.contexts[members].mean(axis=0)) for members in anchored.values()]
    for ids in word.substitutes[1:]:
        members = free & (word.contexts @ word.topics.of_runs(ids[None])[0] >= _NEAR)
        if members.sum() < max(_UNEXPLAINED_POSTS, _UNEXPLAINED_SHARE * among.sum()):
            continue
        centre = unit(word.contexts[members].mean(axis=0))
        if max(centre @ other for other in taken) < _SAME_TOPIC and (free & ~members).sum() >= _UNEXPLAINED_POSTS:
            found[f"like {word.topics.words[ids[0]]}"] = members
            taken.append(centre)
            free &= ~members
    return found


def _meanings(word: Word, members: np.ndarray, founders: np.ndarray) -> tuple[Meaning, ...]:
    """Each meaning's confidence in the communities of a sense's founding uses, averaged over those uses."""
    numbers, counts = np.unique(word.communities[members & founders], return_counts=True)
    weights = {
        number: count for number, count in zip(numbers.tolist(), counts.tolist(), strict=True) if number in word.local
    }
    totals: dict[str, float] = defaultdict(float)
    best: dict[str, Meaning] = {}
    for number in sorted(weights, key=weights.__getitem__, reverse=True):
        for meaning in word.local[number]:
            totals[relaxed(meaning.text)] += meaning.confidence * weights[number] / sum(weights.values())
            best.setdefault(relaxed(meaning.text), meaning.meaning(word.community_names[number]))
    ranked = sorted(totals, key=totals.__getitem__, reverse=True)[:_MOST_MEANINGS]
    return tuple(
        replace(best[key], confidence=round(totals[key], 3)) for key in ranked if totals[key] >= _WORTH_KEEPING
    )
