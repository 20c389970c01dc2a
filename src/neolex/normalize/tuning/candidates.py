"""The candidates that a user's conventions add to the reader's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import msgspec

from neolex.english.offensive import allowed
from neolex.english.wordlists import wordlists
from neolex.labels import INFORMAL, KINDS, PARAPHRASES
from neolex.meanings.glossary import glossary
from neolex.meanings.meaning import Meaning, guess_kind
from neolex.ngrams.model import LanguageModel
from neolex.normalize.tuning.conventions import rule_name
from neolex.normalize.tuning.rules import LEAST_SUPPORT, Rewriter, Rule
from neolex.normalize.tuning.store import Tuning
from neolex.senses.candidates import Candidate, Term
from neolex.senses.reader import Sources
from neolex.spelling.speller import speller
from neolex.spelling.stretching import unstretched

_LEAST_PRECISION = 0.08  # of a rule, for its rewrites to be worth reading
_UNTRIED = 0.02  # the confidence, before the user's counts are weighed, in a candidate that the model didn't propose
_SETTLED = 3  # uses that the user left as written, after which nothing more is proposed for a word
_PRESUMED = 5  # words of each kind that are taken to be replaced, before the user's data is counted
_REMEMBERED = 1 << 16


def rewriter(rules: Sequence[Rule], model: LanguageModel) -> Rewriter:
    standard, index = wordlists().standard, model.index
    return Rewriter(rules, lambda word: word in standard or len(word) > 3 and word in index)


class TunedCandidates:
    def __init__(self, tuning: Tuning, model: LanguageModel) -> None:
        self._word_list, self.conventions = tuning.word_list, tuning.conventions
        ratings = {
            name: rating for name in self.conventions.rules if (rating := self._rating(name))[0] >= _LEAST_PRECISION
        }
        self._rules = {}  # for dictionary words and for others: the rules that are worth trying, and their ratings
        for is_standard in False, True:
            useful = [number for number in range(len(tuning.rules)) if rule_name(number, is_standard) in ratings]
            its_ratings = [ratings[rule_name(number, is_standard)] for number in useful]
            self._rules[is_standard] = rewriter([tuning.rules[number] for number in useful], model), its_ratings
        self.by_rule = lru_cache(_REMEMBERED)(self._by_rule)

    @cached_property
    def followed(self) -> dict[str, float]:
        """For each kind, the share of the glossary's words of that kind that the user's data replaces at all."""
        replaced, met = Counter[str](), Counter[str]()
        for word in self.conventions.normals.keys() & glossary().keys():
            sense = glossary()[word][0]
            if sense.usage == "always" and sense.category in INFORMAL and word not in wordlists().standard:
                met[sense.kind] += 1
                replaced[sense.kind] += self.conventions.usual(word) != word
        return {kind: (replaced[kind] + _PRESUMED) / (met[kind] + _PRESUMED) for kind in KINDS}

    def added_to(self, sources: Sources) -> Sources:
        def terms(words: Sequence[str]) -> list[Term | None]:
            found = dict(zip(words, sources.terms(words), strict=True))
            standard, normals = wordlists().standard, self.conventions.normals
            unseen = [word for word in words if found[word] is None and word in normals and word not in standard]
            found |= dict(zip(unseen, sources.guess(unseen), strict=True)) if unseen else {}
            is_settled = {word: word in standard or word in self._word_list for word in words}
            return [self._tuned(word, term) if term or is_settled[word] else None for word, term in found.items()]

        def guess(words: Sequence[str]) -> list[Term | None]:
            return list(map(self._tuned, words, sources.guess(words)))

        phrases = {word for word in (*self._word_list, *self.conventions.normals) if " " in word.strip()}
        return sources._replace(terms=terms, guess=guess, phrases=sorted(phrases.union(sources.phrases)))

    def _tuned(self, word: str, term: Term | None) -> Term | None:
        """A person's review comes before all tuning."""
        if term and term.reviewed:
            return term
        known = term or Term(word, "standard", 0.0)
        if word in self._word_list:
            return self._listed(known)
        ours = {candidate.meaning.text.lower(): candidate for candidate in known.candidates[::-1]}
        counts = self.conventions.normals.get(word, {})
        replacing = [text for text, candidate in ours.items() if candidate.can_replace]
        texts = [*counts, *self.by_rule(word)]
        if word not in wordlists().standard and counts.get(word, 0) < _SETTLED:
            texts += self._passed_over(known)
        # The user may have a convention for a candidate itself.
        texts += [usual for text in (*texts, *replacing) if (usual := self.usual(text)) != text]
        wanted = [text for text in dict.fromkeys(texts) if text != word and allowed(word, text)]
        changed = {text: self._candidate(known, text, ours.get(text)) for text in wanted if text in counts}
        added = [self._candidate(known, text, None) for text in wanted if text not in counts and text not in replacing]
        if not changed and not added:
            return term
        kept = [changed.pop(candidate.meaning.text.lower(), candidate) for candidate in known.candidates]
        return msgspec.structs.replace(known, candidates=(*kept, *changed.values(), *added))

    def _passed_over(self, term: Term) -> list[str]:
        """What the untuned reader never writes for a word, but a user's conventions may want."""
        word, standard = term.word, wordlists().standard
        texts = [
            candidate.meaning.text.lower() for candidate in term.candidates if "established" in candidate.meaning.labels
        ]
        texts += [form for form in unstretched(word) if form in standard or form in self.conventions.normals]
        if all(halves := speller().halves(word)):
            texts.append(" ".join(halves))
        return texts

    def usual(self, text: str) -> str:
        return " ".join(map(self.conventions.usual, text.split()))

    def _candidate(self, term: Term, text: str, ours: Candidate | None) -> Candidate:
        """A convention is the user's own wording, so it is never held back as a paraphrase or an established word."""
        counts = self.conventions.normals.get(term.word, {})
        if text in counts:
            evidence = f"the tuning data has this for {counts[text]} of {sum(counts.values())} uses"
        else:
            evidence = "like changes in the tuning data"
        kind = guess_kind(term.word, text, paraphrases=False)
        if ours is None:
            return Candidate(Meaning(text, _UNTRIED, kind, (evidence,), "tuned"), "variant")
        meaning = replace(
            ours.meaning,
            kind=kind if ours.meaning.kind in PARAPHRASES else ours.meaning.kind,
            evidence=(evidence, *ours.meaning.evidence),
            source="tuned",
            labels=tuple(label for label in ours.meaning.labels if label not in ("established", "noise")),
        )
        return msgspec.structs.replace(ours, meaning=meaning, category="variant" if ours.is_rival else ours.category)

    def _listed(self, term: Term) -> Term:
        """Pairs without context act as reviews do. Context still guards an ordinary word with informal senses."""
        counts = self._word_list[term.word]
        meanings = [
            Meaning(text, count / sum(counts.values()), kind, ("in the tuning word list",), "tuned")
            for text, count in counts.items()
            for kind in [guess_kind(term.word, text, paraphrases=False)]
        ]
        is_ambiguous = term.is_ordinary and any(candidate.can_replace for candidate in term.candidates)
        return term.decided(meanings, term.category if term.category in INFORMAL else "variant", not is_ambiguous)

    def _by_rule(self, word: str) -> dict[str, tuple[float, int]]:
        """What the rules make of a word, each with the precision and support of the best rule that does."""
        rules, ratings = self._rules[word in wordlists().standard]
        return {text: max(ratings[number] for number in numbers) for text, numbers in rules.rewrites(word).items()}

    def _rating(self, name: str) -> tuple[float, int]:
        right, applied = self.conventions.rules.get(name, (0, 0))
        return (right / (applied + 1), right) if right >= LEAST_SUPPORT else (0.0, 0)
