"""Answers for any string: the stored entry or a fresh inference, then the glossary, then people's reviews."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from neolex.english.interjections import is_interjection
from neolex.english.wordlists import wordlists
from neolex.labels import LISTED
from neolex.lexicon import prior
from neolex.lexicon.entry import Entry
from neolex.lexicon.headwords import bases
from neolex.lexicon.parts import Parts
from neolex.lexicon.store import Record, pack
from neolex.meanings.chains import followed
from neolex.meanings.contexts import in_context
from neolex.meanings.glossary import Term, glossary
from neolex.meanings.meaning import Meaning
from neolex.meanings.reading import Reading
from neolex.reviews.decisions import Review
from neolex.reviews.reviews import Reviews
from neolex.spelling.stretching import is_stretched, unstretched
from neolex.text.tokens import BREAK, HYPHENATED, LONGEST_WORD, PUNCT, WORDLIKE, key_of, tokenize, type_of


class Lexicon:
    def __init__(self, parts: Parts, reviews: Reviews, use_glossary: bool, background: Parts | None) -> None:
        """`background` is the built-in model, which speaks for words that this one has no entry for."""
        self.parts, self.reviews, self.background = parts, reviews, background
        self.terms: Mapping[str, Term] = glossary() if use_glossary else {}

    def entry(self, word: str, context: str | None = None) -> Entry:
        tokens = [token for token in tokenize(word[: 8 * LONGEST_WORD]) if token.type != BREAK]
        key = " ".join(key_of(word.encode("utf-8", "replace").decode()).split())
        if tokens and key not in self.terms and key not in self.reviews.current() and len(word) <= 8 * LONGEST_WORD:
            inner = " ".join(token.key for token in tokens if token.type != PUNCT)
            key = inner if inner and inner in key else key  # without quotation marks or a full stop around it
        around = tuple(token.key for token in tokenize(context or "") if token.type != BREAK)
        record = self._records([key], {key: around} if around else {})[key]
        [entry] = self._entries([record], self.reviews.current(), around)
        if (
            key in around
            and len(entry.meanings) > 1
            and not entry.reviewed
            and self.parts.settings.ranking == "trained"
        ):
            return replace(entry, meanings=in_context(entry.meanings, key, around, self.parts.language_model))
        return entry

    def entries(self) -> list[Entry]:
        """Every word of the corpus that has an entry of any category, in no order."""
        reviews = self.reviews.current()
        changed = self._entries(self._records(reviews).values(), reviews)
        return [entry for entry in self._unreviewed if entry.word not in reviews] + changed

    def meanings(self, word: str) -> tuple[Meaning, ...]:
        """The meanings of exactly this key."""
        entry = self.entry(word)
        return entry.meanings if entry.word == word else ()

    def listed(self) -> list[Entry]:
        return [entry for entry in self.entries() if entry.listed]

    @cached_property
    def _unreviewed(self) -> list[Entry]:
        return self._entries(self.parts.store.all(), {})

    def readings(self, keys: Sequence[str], infer: bool = True) -> list[Reading | None]:
        """What the normalizer needs to know of each key. Without `infer`, None for a word that has no entry."""
        reviews, standard = self.reviews.current(), wordlists().standard
        wanted = [word for word in keys if word not in standard or word in self.terms or word in reviews]
        if infer:
            records = self._records(wanted)
        else:
            records = self.background.store.records(wanted) if self.background else {}
            records |= self.parts.store.records(wanted)
            unlisted = [w for w in wanted if w not in records and (w in self.terms or w in reviews)]
            records |= {word: Record(word, 0, "standard", "", 0.0, 0.0, word, 0.0) for word in unlisted}
        found = self._settle(records.values(), reviews, for_normalizer=True)
        readings = {}
        for record, meanings in found:
            term, reviewed = self._term(record.word), bool(meanings) and meanings[0].source == "reviewed"
            ambiguous = term.ambiguous if term else len(record.word) == 1 or record.word in standard
            stay = not reviewed and (term.stay if term else is_interjection(record.word))
            readings[record.word] = Reading(record.category, record.informal, meanings, ambiguous, stay, reviewed)
        return list(map(readings.get, keys))

    def _entries(
        self, records: Iterable[Record], reviews: Mapping[str, Review], context: tuple[str, ...] = ()
    ) -> list[Entry]:
        return [
            Entry(
                r.word,
                r.category,
                r.uses or self.parts.count(r.word),
                r.headword,
                r.reason,
                meanings,
                round(r.listed, 3),
                round(r.keyness, 3),
                r.word in reviews,
                self.parts,
                self.reviews,
                context,
            )
            for r, meanings in self._settle(records, reviews, for_normalizer=False)
        ]

    def _settle(
        self, records: Iterable[Record], reviews: Mapping[str, Review], for_normalizer: bool
    ) -> list[tuple[Record, tuple[Meaning, ...]]]:
        """Apply the glossary, then reviews. The normalizer weighs ambiguous terms itself, in context."""
        records = list(records)
        counts = self.parts.store.counts(record.word for record in records if record.category == "foreign")
        settled = []
        for record in records:
            meanings = record.meanings
            if term := self._term(record.word):
                overruled = prior.overruled(term, record, counts.get(record.word, (0, 0))[1])
                trust = prior.TRUST if for_normalizer else prior.trust_in(term, record)
                meanings = prior.with_meanings(term, meanings, prior.DOUBT if overruled else trust)
                record = record if overruled else prior.with_category(term, record)
            elif meanings and meanings[0].text in self.terms:
                meanings = followed(record.word, meanings, self._defined)
            if review := reviews.get(record.word):
                category, meanings = review.apply(record.category, meanings)
                if review.settled:
                    listed = float(category in LISTED)
                    informal = float(listed or category == "typo")
                    record = record._replace(category=category, reason=review.reason, listed=listed, informal=informal)
            settled.append((record, meanings))
        return settled

    def _term(self, word: str) -> Term | None:
        """A stretched word (lmaooo) takes its plain form's term, unless it may be a dictionary word stretched."""
        if word in self.terms or not is_stretched(word):
            return self.terms.get(word)
        forms = unstretched(word)
        if any(form in wordlists().standard and form not in self.terms for form in forms):
            return None
        return next((term for form in forms if (term := self.terms.get(form)) and not term.ambiguous), None)

    def _defined(self, word: str) -> tuple[Meaning, ...]:
        term = self.terms.get(word)
        return prior.with_meanings(term, ()) if term and not term.ambiguous and not term.stay else ()

    def _records(self, words: Iterable[str], contexts: Mapping[str, Sequence[str]] = {}) -> dict[str, Record]:
        words = list(dict.fromkeys(words))
        records = self.parts.store.records(words)
        if not (missing := [word for word in words if word not in records]):
            return records
        counts = self.parts.store.counts(missing)
        known = self.background.store.records(missing) if self.background else {}
        plain = {word: record for word in missing if word not in known and (record := _plain(word))}
        fresh = self._infer([word for word in missing if word not in known and word not in plain], contexts)
        for word, record in (known | plain | fresh).items():
            reason = f"From the built-in model: {record.reason}" if word in known else record.reason
            records[word] = record._replace(uses=counts.get(word, (0, 0))[0], keyness=0.0, reason=reason)
        return records

    def _infer(self, words: Sequence[str], contexts: Mapping[str, Sequence[str]]) -> dict[str, Record]:
        if not words:
            return {}
        meanings = self.parts.interpreter.meanings(words, contexts)
        verdicts = self.parts.detector.judge(words, meanings)
        entries = self.parts.store.records(base for word in words for base in bases(word))
        records = {}
        for word, verdict in zip(words, verdicts, strict=True):
            heads = [entries[base].headword for base in bases(word) if base in entries] if verdict.listed > 0.5 else []
            found = (verdict.category, verdict.reason, verdict.listed, verdict.informal, next(iter(heads), word))
            records[word] = Record(word, 0, *found, 0.0, pack(meanings.get(word, ())))
        return records


def _plain(word: str) -> Record | None:
    """The record of a string that needs no inference."""
    parts = word.replace("-", " ").split()
    if parts and all(map(wordlists().is_standard, parts)):
        reason = "It is in the dictionary." if len(parts) == 1 else "Its words are in the dictionary."
        return Record(word, 0, "standard", reason, 0.0, 0.0, word, 0.0)
    if type_of(word) not in (*WORDLIKE, HYPHENATED):
        reason = "It isn't one word; explain its words one by one." if len(parts) > 1 else "It isn't a word."
        return Record(word, 0, "junk", reason, 0.0, 0.0, word, 0.0)
    return None
