"""Nicknames, with whom they refer to: a pun on a name (*Killary*), or an epithet before it (*Crooked Hillary*)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein
from rapidfuzz.process import cdist

from neolex.corpus.posts import Posts
from neolex.corpus.search import Use, Uses
from neolex.corpus.store import LOWER, TITLE, Corpus
from neolex.english.function_words import function_words
from neolex.english.wordlists import NAME_LEVEL, ZIPF, wordlists
from neolex.english.wordnet import wordnet
from neolex.expressions.finding import Finding, sample, writers
from neolex.expressions.people import Person, find_people, is_capitalized
from neolex.labels import Kind
from neolex.meanings.meaning import Meaning
from neolex.text.case import case_of
from neolex.text.tokens import WORD, key_of
from neolex.vectors.space import Space

_FEWEST_PUNS = 3
_RARER = 20  # times; a pun is far rarer than the name
_KNOWN = 2.6  # Zipf frequency from which a word is somebody's own name
_ALIKE = 0.6  # of the longer spelling's letters are in both, in order
_NEAREST = 3  # people; a pun is used more like its referent than like all but so many
_LEAST_COSINE = 0.5
_OWN_NAME = 0.25  # of its uses
_FEWEST_EPITHETS = 4
_PART_OF_NAME = 0.5  # of the uses capitalize the epithet in mid-sentence
_ONLY_BEARER = 0.85
_THE_NAME_ITSELF = 5  # times as common as the full name; *Real Madrid* is no nickname for *Atletico Madrid*
_BEFORE_A_THING = ("the", "a", "an", "in")
_AS_THING = 0.3  # of its uses follow one of those, as "the Middle East" does and a person's name seldom does
_CHANCE = 0.8


def find_nicknames(corpus: Corpus, store: Posts, space: Space, seed: int) -> list[Finding]:
    if not (people := find_people(corpus, seed)):
        return []
    return [*_puns(corpus, store, space, people), *_epithets(corpus, store, people)]


def _nickname(term: str, person: Person, evidence: Sequence[str]) -> Finding:
    meaning = Meaning(person.name, _CHANCE, Kind.NICKNAME.value, tuple(evidence), pos="name", labels=("nickname",))
    return Finding(term, _CHANCE, f"A nickname for {person.name}: it {' and '.join(evidence)}.", meaning)


# Puns


def _puns(corpus: Corpus, store: Posts, space: Space, people: Sequence[Person]) -> Iterator[Finding]:
    vocabulary = corpus.vocabulary
    is_new = (vocabulary.types == WORD) & ~vocabulary.standard & (vocabulary.english >= _FEWEST_PUNS)
    words = [word for i in np.flatnonzero(is_new).tolist() if (word := vocabulary.words[i]).isalpha()]
    facts = wordlists().facts(words)
    is_unknown = (facts[:, NAME_LEVEL] == 0) & (facts[:, ZIPF] < _KNOWN) & (space.ids(words) >= 0)
    words = [word for word, unknown in zip(words, is_unknown.tolist(), strict=True) if unknown]
    people = [person for person in people if person.word in space.index]
    names = [person.word for person in people]
    vectors, found = space.rows(space.ids(names)), set()
    for row, column in np.argwhere(cdist(words, names, scorer=LCSseq.normalized_similarity) >= _ALIKE).tolist():
        word, person = words[row], people[column]
        if word in found or vocabulary.counts[person.id] < _RARER * vocabulary.count(word):
            continue
        if word.startswith(tuple(names)) or not _is_deliberate(word, person):
            continue
        cosines = vectors @ space.rows(space.index[word])
        is_near = cosines[column] >= _LEAST_COSINE and np.count_nonzero(cosines > cosines[column]) < _NEAREST
        uses = Uses.of(store, word)
        if is_near and writers(uses) >= _FEWEST_PUNS and not _has_own_full_name(uses, person):
            found.add(word)
            yield _nickname(word, person, [f'plays on "{person.word.title()}"', "is used like that name"])


def _has_own_full_name(uses: Uses, person: Person) -> bool:
    """Whether one other name often stands beside the word, which then belongs to another's name."""
    some = sample(uses)
    beside = Counter(
        word
        for use in some
        for word in (*use.text[: use.start].split(" ")[-2:-1], *use.text[use.end :].split(" ")[1:2])
        if word.isalpha() and word[0].isupper() and word.lower() not in (person.given, person.family)
    )
    names = [count for word, count in beside.items() if word.lower() not in function_words("empty")]
    return max(names, default=0) >= max(2, _OWN_NAME * len(some))


def _is_deliberate(word: str, person: Person) -> bool:
    """Whether the word is neither a slip for the name, nor the name with an ending or another word joined to it.

    People who misspell a name keep its first letter, and seldom make a word of it by chance.
    """
    name, standard = person.word, wordlists().standard
    if len(name) < 5 or name.startswith(word) or name.endswith(word):
        return False
    if word.endswith(name) and len(word) > len(name) + 1:
        return False
    if SequenceMatcher(None, word, name).find_longest_match().size < 3:
        return False
    spelt = (word[:stop] for stop in range(4, len(word) + 1))
    makes_word = any(part in standard and part not in name and wordlists().zipf(part) >= 3 for part in spelt)
    return makes_word and (word[0] != name[0] or Levenshtein.distance(word, name) > 1)


# Epithets


def _epithets(corpus: Corpus, store: Posts, people: Sequence[Person]) -> Iterator[Finding]:
    vocabulary, by_id = corpus.vocabulary, {person.id: person for person in people}
    capitalized = is_capitalized(corpus)
    is_person = np.zeros(len(vocabulary), bool)
    is_person[list(by_id)] = True
    pairs = [np.zeros((0, 2), np.int32)]
    for shard in corpus.shards:
        ids = shard.ids
        at = np.flatnonzero(is_person[ids[1:]])
        at = at[shard.case[at] == TITLE]
        pairs.append(np.column_stack([ids[at], ids[at + 1]]))
    distinct, counts = np.unique(np.concatenate(pairs), axis=0, return_counts=True)
    for first, name in distinct[counts >= _FEWEST_EPITHETS].tolist():
        epithet, person = vocabulary.words[first], by_id[name]
        is_name = capitalized[first] and wordlists().name_level(epithet) > 0
        if not is_name and _describes(epithet) and (found := _as_epithet(store, epithet, person)):
            yield found


def _describes(word: str) -> bool:
    """Whether it is an adjective or participle that says what someone is like, and no title, party or given name."""
    if word.endswith(("in", "in'")) and word not in wordlists().standard:
        return word.removesuffix("'") + "g" in wordlists().standard and not wordlists().name_level(word)
    if word in function_words("empty") or word in function_words("title") or word not in wordlists().standard:
        return False
    return any(wordnet().offset_id(synset).endswith("s") for synset in wordnet().synsets(word))


def _as_epithet(store: Posts, epithet: str, person: Person) -> Finding | None:
    uses = Uses.of(store, f"{epithet} {person.word}")
    some = sample(uses)
    if _is_established(f"{epithet} {person.word}", some):
        return None
    inner = [use for use in some if _is_mid_sentence(use.text[: use.start])]
    capitalized = sum(case_of(use.text[use.start : use.end].split()[0]) != LOWER for use in inner)
    if capitalized < max(_PART_OF_NAME * len(inner), 3) or _has_own_full_name(uses, person):
        return None
    if len(uses.firsts) >= _THE_NAME_ITSELF * len(Uses.of(store, person.name.lower()).firsts):
        return None
    other_half = person.given or person.family
    if person.share < _ONLY_BEARER and not any(other_half in use.text.lower() for use in some):
        return None  # Red Robin isn't Robin Williams
    evidence = [
        f'puts "{epithet}" before the name in {len(uses.firsts):,} posts',
        "is capitalized in mid-sentence as one name",
    ]
    [(written, _)] = Counter(key_of(use.text[use.start : use.end]) for use in some).most_common(1)
    return _nickname(
        written if written == f"{epithet}' {person.word}" else f"{epithet} {person.word}", person, evidence
    )


def _is_established(phrase: str, some: Sequence[Use]) -> bool:
    """Whether the dictionary has the phrase, or it is used as the name of a place, a team or a thing."""
    before = (word for use in some for word in use.text[: use.start].lower().split()[-1:])
    return bool(wordnet().synsets(phrase)) or sum(word in _BEFORE_A_THING for word in before) >= _AS_THING * len(some)


def _is_mid_sentence(before: str) -> bool:
    """Whether a lower-case word comes just before, as it doesn't in a headline."""
    last = before.split()[-1:]
    return bool(last) and last[0].rstrip(",").isalpha() and last[0].islower()
