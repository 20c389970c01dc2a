"""Answers for any string: the stored entry or a fresh inference, then the glossary, then people's reviews."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from statistics import fmean
from typing import TYPE_CHECKING

from neolex.collector import collector_paused
from neolex.definitions.composer import Composer
from neolex.english.interjections import is_interjection
from neolex.english.wordlists import wordlists
from neolex.expressions.second_senses import SecondSense
from neolex.labels import INFORMAL, LISTED
from neolex.lexicon.entry import Entry
from neolex.lexicon.headwords import bases
from neolex.lexicon.own_forms import headword_senses
from neolex.lexicon.parts import Parts
from neolex.lexicon.regrouping import senses_in_force
from neolex.lexicon.senses import reviewed_senses
from neolex.lexicon.store import Record, pack
from neolex.lexicon.terms import (
    Glossary,
    glossary_senses,
    may_be_listed,
    meanings_of,
    settle,
    with_general_review,
    worth_reading,
)
from neolex.lexicon.uses import uses_to_read
from neolex.meanings.drafts import Drafts
from neolex.meanings.glossary import glossary
from neolex.meanings.meaning import Meaning
from neolex.meanings.sighting import Sighting
from neolex.meanings.user_terms import TERMS, Merged
from neolex.posts.communities import community_key
from neolex.reviews.decisions import Review
from neolex.reviews.reviews import Reviews
from neolex.senses.candidates import Term
from neolex.senses.disguised import reason_for
from neolex.senses.drafted import with_draft
from neolex.senses.proposals import in_community, with_senses
from neolex.senses.store import GENERAL, StoredSense
from neolex.text.tokens import BREAK, EMOJI, HYPHENATED, LONGEST_WORD, PUNCT, WORDLIKE, key_of, tokenize, type_of

if TYPE_CHECKING:
    from neolex.corpus.examples import Example
    from neolex.senses.reader import Reader, Reading, Sources

_LIKELY = 0.5
_DROPPED_G = re.compile(r"(?<=\w\w)in'?(?= |$)")


class Lexicon:
    def __init__(
        self,
        parts: Parts,
        reviews: Reviews,
        use_glossary: bool,
        background: Parts | None,
        drafts: Drafts | None = None,
        use_terms: bool = True,
    ) -> None:
        """`background` is the built-in model, which speaks for words that this one has no entry for."""
        self.parts, self.reviews, self.background = parts, reviews, background
        self.drafts = drafts or Drafts(None)
        self._uses_glossary = use_glossary
        self.glossary: Glossary = glossary() if use_glossary else {}
        self._sources = {"inferred", "glossary"} if use_glossary else {"inferred"}
        if use_terms and parts.terms:
            self.glossary = Merged(self.glossary, parts.terms, headword_senses(parts.terms, parts.store, self.glossary))
            self._sources.add(TERMS)
        self._composer = Composer(parts, self.glossary)
        self._reader: tuple[object, Reader] | None = None
        self._stored: tuple[object, bool, list[Entry]] | None = None
        self._ranked: dict[str, Record | None] = {}  # for reviewed words, which every listing and text asks about

    def inferred_only(self) -> Lexicon:
        """The same entries without the drafts, the glossary, the user's terms and the reviews."""
        return Lexicon(self.parts, Reviews(None), False, self.background, use_terms=False)

    def stamp(self) -> object:
        """Equal to an earlier one unless the reviews or the drafts have changed since."""
        return self.reviews.current(), self.reviews.of_senses(), self.reviews.regroupings(), self.drafts.current()

    def entry(self, word: str, context: str | None = None, community: str | None = None) -> Entry:
        tokens = [token for token in tokenize(word[: 8 * LONGEST_WORD]) if token.type != BREAK]
        key = " ".join(key_of(word.encode("utf-8", "replace").decode()).split())
        if tokens and key not in self.glossary and key not in self.reviews.current() and len(word) <= 8 * LONGEST_WORD:
            inner = " ".join(token.key for token in tokens if token.type != PUNCT)
            if inner and inner in key and not reason_for(key):  # the marks in a disguise (f***) are part of it
                key = inner  # without quotation marks or a full stop around it
        key = self._with_listed_apostrophe(key)
        around = tuple(token.key for token in tokenize(context or "") if token.type != BREAK)
        record = self._records([key], {key: Sighting(word, context or "")})[key]
        ranked = self._ranked_now(record)
        [entry] = self._entries([ranked or record], self.reviews.current(), around)
        entry = _after_sense_reviews(entry) if key in self.reviews.of_senses() else entry
        is_known_to_reader = not ranked or key in self.glossary or key in self.reviews.current()
        if self._reads_uses and is_known_to_reader and (context or community):
            return self._in_use(entry, record, context, community)
        return entry if context else self._with_second_sense(entry)

    def _ranked_now(self, record: Record) -> Record | None:
        """A large build doesn't rank plain names and jargon, so their meanings are worked out from their posts now."""
        word, parts = record.word, self.parts
        if record.category not in ("name", "standard") or record.meanings or parts.settings.all_meanings:
            return None
        if not (self._reads_uses and parts.posts and parts.examples and parts.store.records([word])):
            return None
        meanings = parts.interpreter.meanings([word], {word: Sighting(word, "\n".join(parts.examples.of(word)))})
        [verdict] = parts.detector.judge([word], {})
        return record._replace(packed_meanings=pack(verdict.weigh(meanings[word])))

    def _ranked_if_reviewed(self, records: Mapping[str, Record]) -> dict[str, Record]:
        """A review may bring a word that wasn't ranked into the lexicon, where it needs its meanings."""
        reviews, records = self.reviews.current(), dict(records)
        for word in records.keys() & reviews.keys():
            if reviews[word].category in (None, *INFORMAL):
                if word not in self._ranked:
                    self._ranked[word] = self._ranked_now(records[word])
                records[word] = self._ranked[word] or records[word]
        return records

    def _with_listed_apostrophe(self, key: str) -> str:
        """A dropped g is marked or not, so "lyin ted" finds the entry "lyin' ted" if it has none of its own."""
        if " " not in key or not _DROPPED_G.search(key):
            return key
        spellings = [key, _DROPPED_G.sub("in'", key), _DROPPED_G.sub("in", key)]
        stored, reviews = self.parts.store.records(spellings), self.reviews.current()
        return next((form for form in spellings if form in stored or form in self.glossary or form in reviews), key)

    @cached_property
    def _second_senses(self) -> dict[str, SecondSense]:
        """The first that the build found for each term."""
        found = reversed(self.parts.second_senses)
        return {sense.term: sense for sense in found if sense.meaning.source in self._sources}

    def _with_second_sense(self, entry: Entry) -> Entry:
        """An ordinary word or phrase is listed for a new sense, until a reviewer or a use of it says otherwise."""
        sense = self._second_senses.get(entry.word)
        if sense is None or entry.listed and self.parts.store.records([entry.word]):
            return entry
        category, meanings, reason, chance = sense.category, self._meanings_in(sense), sense.reason, sense.chance
        if entry.reviewed:
            review = self.reviews.current().get(entry.word)
            if review is None or review.unlists:
                return entry
            category, meanings = (
                (entry.category, entry.proposed) if review.meaning else review.apply(category, meanings)
            )
            if review.settled:
                reason, chance = entry.reason, entry.probability
            elif not meanings and sense.meaning.source != "inferred":  # the rejected meaning was why it was listed
                return entry
        headed = entry.headed_by(category, meanings, reason)
        return replace(headed, reason=reason, probability=chance, keyness=sense.keyness, cited=sense.posts)

    def _meanings_in(self, sense: SecondSense) -> tuple[Meaning, ...]:
        """A draft is weighed against a guess from the word's contexts, but not against a dictionary's sense."""
        draft = self.drafts.current().get(sense.term)
        if draft is None or sense.meaning.source != "inferred":
            return (sense.meaning,)
        return with_draft(Term.of(sense.term, sense.category, sense.chance, 0, [sense.meaning]), draft).meanings

    def _in_use(self, entry: Entry, record: Record, context: str | None, community: str | None) -> Entry:
        """The entry for its term's first use in a post, or without one for its uses in a community.

        A word that has no stored entry was already judged by that post.
        """
        from neolex.senses.reader import Reader

        [term] = self.terms([entry.word])
        if term and term.reviewed:
            return entry
        local = self._in_community(term or settle(record, self.glossary, None)[1], community) if community else None
        if not (term := local or term) or not term.candidates:
            return entry
        opinions: list[Sequence[float]] = []
        if uses := uses_to_read(self.parts.posts, entry.word, context, community):
            reader = self.reader
            if local:
                sources = self.sources(explains=True)._replace(terms=partial(self._terms_with, local))
                reader = Reader(sources, self.parts.language_model, self.parts.space)
            if readings := [reading for reading in reader.read(uses) if reading]:
                term = readings[0].term
                opinions.append(_means([reading.chances for reading in readings]))
        if local:  # the reader doubts short words that it has no label for, which the community's model was fitted on
            opinions.append([candidate.meaning.confidence for candidate in local.candidates])
        reason = "The given context has this sense of it." if context else f"That is its usual sense in {community}."
        return _with_chances(entry, term, _means(opinions), reason) if opinions else entry

    def _in_community(self, term: Term, community: str) -> Term | None:
        """None if the community isn't known to use the term in its own way."""
        key, meanings = community_key(community), None
        for parts in (self.parts, self.background):
            if parts and parts.senses and meanings is None:
                meanings = parts.senses.local([term.word]).get(term.word, {}).get(key)
        if meanings is None and not any(key in candidate.communities for candidate in term.candidates):
            return None
        return in_community(term, meanings, community, key)

    def _terms_with(self, term: Term, words: Sequence[str]) -> list[Term | None]:
        return [term if word == term.word else found for word, found in zip(words, self.terms(words), strict=True)]

    def _read(self, examples: Sequence[Example]) -> list[Reading | None]:
        from neolex.senses.reader import Use

        return self.reader.read([Use(use.text, use.start, use.end, use.community) for use in examples])

    @property
    def reader(self) -> Reader:
        """The untuned reader of every sense. It is made afresh when the reviews or the drafts change."""
        from neolex.senses.reader import Reader

        stamp = self.stamp()
        if self._reader is None or self._reader[0] != stamp:
            self._reader = stamp, Reader(self.sources(explains=True), self.parts.language_model, self.parts.space)
        return self._reader[1]

    def sources(self, explains: bool) -> Sources:
        """Where a reader gets its candidates. One that `explains` also has the ranker work out unseen words."""
        from neolex.senses.labelled import labelled_signals
        from neolex.senses.reader import Sources
        from neolex.senses.unseen import guess_terms

        phrases = [word for word in (*self.glossary, *self.reviews.current()) if " " in word]
        labelled = labelled_signals if self._uses_glossary else partial(labelled_signals, tallies={})
        return Sources(self.terms, self._work_out if explains else guess_terms, phrases, labelled)

    def _work_out(self, words: Sequence[str]) -> list[Term]:
        """A likely typo is corrected just as without paraphrases."""
        from neolex.senses.unseen import guess_terms

        terms = {term.word: term for term in guess_terms(words)}
        rest = [w for w, term in terms.items() if not any(m.confidence >= _LIKELY for m in term.meanings)]
        for word, record in self._records(word for word in rest if not is_interjection(word)).items():
            terms[word] = worth_reading(settle(record, self.glossary, None, self.drafts.current().get(word))[1])
        return list(terms.values())

    def entries_in(self, texts: Sequence[str]) -> list[dict[tuple[int, int], Entry]]:
        """For each text, by span: the entry of each word outside the dictionary, with its meanings in that use."""
        tokens = [[t for t in tokenize(text) if t.type in (*WORDLIKE, HYPHENATED)] for text in texts]
        words = sorted({t.key for its in tokens for t in its if len(t.key) > 1 and not wordlists().is_standard(t.key)})
        records = self._ranked_if_reviewed(self._records(words))
        entries = {entry.word: entry for entry in self._entries(records.values(), self.reviews.current())}
        found = [{(t.start, t.end): entries[t.key] for t in its if t.key in entries} for its in tokens]
        for reading in self.reader.read_posts(texts, any_language=True) if self._reads_uses else ():
            span, term = (reading.start, reading.end), reading.term
            if span in found[reading.post] and not term.reviewed and (term.uses or term.word in self.glossary):
                found[reading.post][span] = _as_read(found[reading.post][span], reading)
        return found

    @property
    def _reads_uses(self) -> bool:
        """The paper's scores aren't chances, so the reader can't start from them."""
        return self.parts.settings.ranking == "trained"

    def entries(self) -> list[Entry]:
        """Every word of the corpus that has an entry of any category, in no order."""
        return self._with_reviews(self._unreviewed(every_category=True))

    def listed(self) -> list[Entry]:
        return [entry for entry in self._with_reviews(self._unreviewed(every_category=False)) if entry.listed]

    def category_sizes(self) -> Counter[str]:
        """How many of `entries` each category has."""
        settled = {entry.word: entry.category for entry in self._with_reviews(self._unreviewed(every_category=False))}
        return Counter((self.parts.store.categories() | settled).values())

    def _with_reviews(self, entries: list[Entry]) -> list[Entry]:
        reviews = self.reviews.current()
        of_senses = {word for word in self.reviews.of_senses() if self._senses(word)}
        words = dict.fromkeys([*reviews, *sorted(of_senses)])
        changed = self._entries(self._ranked_if_reviewed(self._records(words)).values(), reviews)
        changed = [_after_sense_reviews(entry) if entry.word in of_senses else entry for entry in changed]
        changed = list(map(self._with_second_sense, changed))
        return [entry for entry in entries if entry.word not in words] + changed

    def meanings(self, word: str) -> tuple[Meaning, ...]:
        """The meanings of exactly this key."""
        entry = self.entry(word)
        return entry.proposed if entry.word == word else ()

    def _senses(self, word: str) -> tuple[StoredSense, ...]:
        return senses_in_force(self.parts, self.reviews, word)

    def sense_keys(self, word: str) -> list[str]:
        """The senses that a review can name."""
        return [sense.key for sense in self._senses(word)]

    def categories(self, words: Sequence[str]) -> dict[str, str]:
        """The category of each of these words that has an entry, as `entry` gives it."""
        wanted = set(words)
        records = self.parts.store.records(wanted).values()
        found = {entry.word: entry.category for entry in self._entries(records, self.reviews.current())}
        found |= {
            word: self._second_senses[word].category
            for word in wanted & self._second_senses.keys()
            if found.get(word) not in LISTED
        }
        reviewed = wanted & {*self.reviews.current(), *self.reviews.of_senses()}
        return found | {word: self.entry(word).category for word in reviewed}

    @collector_paused()
    def _unreviewed(self, every_category: bool) -> list[Entry]:
        """Without `every_category`, it may leave out the entries that aren't listed, which are most."""
        drafts, kept = self.drafts.current(), self._stored  # another thread may replace it meanwhile
        if kept is None or kept[0] is not drafts or every_category and not kept[1]:
            stored = (r for r in self.parts.store.all() if every_category or self._may_be_listed(r))
            records = {record.word: record for record in stored} | self._records(self._second_senses)
            entries = list(map(self._with_second_sense, self._entries(records.values(), {})))
            self._stored = kept = drafts, every_category, entries
        return kept[2]

    def _may_be_listed(self, record: Record) -> bool:
        return record.word in self._second_senses or may_be_listed(record, self.glossary)

    def terms(self, words: Sequence[str]) -> list[Term | None]:
        """Each word's candidates. None for a word that no entry, glossary row or review speaks of."""
        reviews, drafts, records = self.reviews.current(), self.drafts.current(), self.stored_records(words)
        found = {w: settle(record, self.glossary, reviews.get(w), drafts.get(w))[1] for w, record in records.items()}
        local = self.parts.senses.local(found) if self.parts.senses and self._reads_uses else {}
        of_senses = self.reviews.of_senses()
        for word, term in found.items():
            senses = reviewed_senses(self._senses(word), of_senses.get(word, {}))
            found[word] = worth_reading(term)
            if (senses or word in local) and not term.reviewed:
                found[word] = with_senses(
                    with_general_review(found[word], of_senses.get(word, {}).get(GENERAL)), senses, local.get(word)
                )
        return [found.get(word) for word in words]

    def stored_records(self, words: Sequence[str]) -> dict[str, Record]:
        reviews, standard = self.reviews.current(), wordlists().standard
        wanted = [word for word in words if word not in standard or word in self.glossary or word in reviews]
        records = self.parts.store.records(wanted)
        if self.background:
            records |= self.background.store.records([word for word in wanted if word not in records])
        for word in wanted:
            if word not in records and (word in reviews or glossary_senses(word, self.glossary)):
                records[word] = Record(word, 0, "standard", "", 0.0, 0.0, word, 0.0)
        return self._ranked_if_reviewed(records)

    def _entries(
        self, records: Iterable[Record], reviews: Mapping[str, Review], context: tuple[str, ...] = ()
    ) -> list[Entry]:
        drafts, read = self.drafts.current(), self._read if self._reads_uses else None
        return [
            Entry(
                r.word,
                r.category,
                r.uses or self.parts.count(r.word),
                r.headword if r.category in LISTED else r.word,  # typos of one word are no forms of each other
                r.reason,
                meanings_of(term),
                round(r.listed, 3),
                round(r.keyness, 3),
                r.word in reviews,
                self.parts,
                self.reviews,
                self._composer,
                context,
                read,
            )
            for r, term in (
                settle(each, self.glossary, reviews.get(each.word), drafts.get(each.word)) for each in records
            )
        ]

    def _records(self, words: Iterable[str], sightings: Mapping[str, Sighting] = {}) -> dict[str, Record]:
        words = list(dict.fromkeys(words))
        records = self.parts.store.records(words)
        if not (missing := [word for word in words if word not in records]):
            return records
        counts = self.parts.store.counts(missing)
        known = self.background.store.records(missing) if self.background else {}
        plain = {word: record for word in missing if word not in known and (record := _plain(word))}
        fresh = self._infer([word for word in missing if word not in known and word not in plain], sightings)
        for word, record in (known | plain | fresh).items():
            reason = f"From the built-in model: {record.reason}" if word in known else record.reason
            records[word] = record._replace(uses=counts.get(word, (0, 0))[0], keyness=0.0, reason=reason)
        return records

    def _infer(self, words: Sequence[str], sightings: Mapping[str, Sighting]) -> dict[str, Record]:
        if not words:
            return {}
        meanings = self.parts.interpreter.meanings(words, sightings)
        verdicts = self.parts.detector.judge(words, meanings, sightings)
        entries = self.parts.store.records(base for word in words for base in bases(word))
        records = {}
        for word, verdict in zip(words, verdicts, strict=True):
            heads = [entries[base].headword for base in bases(word) if base in entries] if verdict.listed > 0.5 else []
            found = (verdict.category, verdict.reason, verdict.listed, verdict.informal, next(iter(heads), word))
            records[word] = Record(word, 0, *found, 0.0, pack(verdict.weigh(meanings.get(word, ()))))
        return records


def _as_read(entry: Entry, reading: Reading) -> Entry:
    return _with_chances(entry, reading.term, reading.chances, "The given context has this sense of it.")


def _means(rows: Sequence[Sequence[float]]) -> list[float]:
    return [fmean(column) for column in zip(*rows, strict=True)]


def _with_chances(entry: Entry, term: Term, chances: Sequence[float], reason: str) -> Entry:
    """The entry with these chances of the term's candidates, and the category of the sense that is likely."""
    ranked = sorted(zip(term.candidates, chances, strict=True), key=lambda pair: -pair[1])
    meanings = tuple(
        replace(c.meaning, confidence=round(chance, 3)) for c, chance in ranked if c.meaning in term.meanings
    )
    best, chance = ranked[0]
    return entry.headed_by(best.category if chance >= _LIKELY else entry.category, meanings, reason)


def _after_sense_reviews(entry: Entry) -> Entry:
    """A word is listed for as long as one of its senses is. A review of the whole word overrides those."""
    first = entry.senses[0]
    if entry.reviewed or not any(sense.reviewed for sense in entry.senses):
        return entry
    headed = entry.headed_by(first.category, first.meanings, "A reviewer decided on one of its senses.")
    return replace(headed, reviewed=first.reviewed)


def _plain(word: str) -> Record | None:
    """The record of a string that needs no inference."""
    parts = word.replace("-", " ").split()
    if parts and all(map(wordlists().is_standard, parts)):
        reason = "It is in the dictionary." if len(parts) == 1 else "Its words are in the dictionary."
        return Record(word, 0, "standard", reason, 0.0, 0.0, word, 0.0)
    if type_of(word) in (*WORDLIKE, HYPHENATED):
        return None
    types = {token.type for token in tokenize(word)}
    category, reason = "junk", "It isn't a word."
    if types == {EMOJI}:
        category, reason = "standard", "It is an emoji."
    elif len(parts) > 1 and not types.isdisjoint(WORDLIKE):
        names = [part for part in parts if not wordlists().is_standard(part) and wordlists().name_level(part)]
        category = "name" if names else "standard"
        reason = (
            f'It holds the name "{names[0].title()}".'
            if names
            else "It is no set phrase; explain its words one by one."
        )
    return Record(word, 0, category, reason, 0.0, 0.0, word, 0.0)
